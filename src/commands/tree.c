// dllwhy tree: the diagnosis of one file, with its whole graph.
#include "base/path.h"
#include "commands/commands.h"

void run_tree(Job *job) {
    const char *path = machine_resolve_argument(job->machine, job->options->arguments.items[0]);
    if (!examine_named_file(job, path))
        return;
    job_conclude(job, path_name(path));
    job->report->shows_tree = true;
}
