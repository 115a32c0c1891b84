// dllwhy which: every place searched for one name, and every copy found.
#include "base/path.h"
#include "commands/commands.h"
#include "diagnose/copies.h"

void run_which(Job *job) {
    Arena *arena = job->arena;
    const char *name = job->options->arguments.items[0];
    if (!*name || strpbrk(name, "*?") || path_has_separator(name)) {
        job_refuse(job, "which needs the bare name of a DLL, such as zlib1.dll, not \"%s\"", name);
        return;
    }
    Attempt attempt;
    const char *error = hosts_attempt_for_name(job->diagnosis->hosts, name, &attempt);
    if (error) {
        job_refuse(job, "%s", error);
        return;
    }
    attempt.request.flags |= LOAD_WITHOUT_IMPORTS;
    const Dependency *root = diagnose_attempt(job->diagnosis, &attempt)->root;
    NameSearch *search = NEW(arena, NameSearch);
    *search = (NameSearch){root, copies_find(job->diagnosis, &attempt, root)};
    job_conclude(job, root->name);

    Report *report = job->report;
    report->search = search;
    if (root->module)
        report->headline = str_format(arena, "%s is %s", root->name, root->module->path);
    else if (report->findings.count)
        report->headline = report->findings.items[0]->message;
}
