// dllwhy import: Python modules, observed where that is possible and else predicted.
#include "commands/choice.h"
#include "commands/commands.h"
#include "diagnose/python_import.h"
#include "hosts/python/prediction.h"
#include "trace/python_probe.h"

enum { DEFAULT_TIME_LIMIT_MS = 60000 };

static bool check_names(Job *job) {
    EACH (name, job->options->arguments) {
        if (python_is_module_name(*name))
            continue;
        const char *hint = strpbrk(*name, "\\/:") ? "; for a file, use dllwhy check"
                           : strchr(*name, '-')
                               ? "; give the name that follows `import`, not the one that pip installs"
                               : ", such as numpy or PyQt5.QtCore";
        return job_refuse(job, "`%s` is not the name of a module%s", *name, hint);
    }
    return true;
}

static bool read_observation(Job *job, const char *file, Rows *record) {
    *record = python_probe_read(job->machine, file).rows;
    StrList heading = rows_find(*record, "dllwhy-probe");
    if (rows_find(*record, "unreadable").count)
        return job_refuse(job, "--observation %s: the file cannot be read", file);
    if (!heading.count)
        return job_refuse(job, "--observation %s: this is not the record of an import", file);
    if (!str_equal(strings_at(heading, 1), "1"))
        return job_refuse(job, "--observation %s: the record is of format %s, which needs a newer dllwhy",
                          file, strings_at(heading, 1));
    return true;
}

// NULL after a refusal.
static const Python *choose_python(Job *job, Rows record) {
    Hosts *hosts = job->diagnosis->hosts;
    const char *recorded = strings_at(rows_find(record, "dllwhy-probe"), 2), *note = "from the record";
    const Python *python = *recorded && !hosts->choice.python
                               ? python_open(hosts, machine_resolve_argument(job->machine, recorded), &note)
                               : python_choose(hosts, &note);
    if (!python) {
        job_refuse(job, "%s", note);
        return NULL;
    }
    const char *how =
        hosts->choice.python ? "" : str_format(job->arena, "; %s", note ? note : "from the record");
    PUSH(job->arena, job->report->context,
         (Evidence){"Python", str_format(job->arena, "%s  (%s%s)", python->executable,
                                         python_describe(job->arena, python), how)});
    return python;
}

void run_import(Job *job) {
    StrList names = job->options->arguments;
    const char *file = option_value(job->options, OPTION_OBSERVATION);
    bool is_static = option_is_set(job->options, OPTION_STATIC);
    uint32_t time_limit = DEFAULT_TIME_LIMIT_MS;
    Rows record = {0};
    if (!check_names(job) || !read_time_limit(job, &time_limit) ||
        (file && !read_observation(job, file, &record)))
        return;
    if (job->diagnosis->hosts->choice.program) {
        job_refuse(job, "--host does not go with import; name the interpreter with --python");
        return;
    }
    const Python *python = choose_python(job, record);
    if (!python)
        return;
    if (!file && !is_static && machine_runs_programs(job->machine))
        record = python_probe_run(job->diagnosis->hosts, python, names, time_limit).rows;
    if (record.count && !is_static) {
        job->report->basis = BASIS_OBSERVED;
        diagnose_observed_import(job->diagnosis, python, names, record);
    } else {
        diagnose_import(job->diagnosis, python, names);
    }
    job_conclude(job, str_format(job->arena, "import %s", str_join(job->arena, names, ", ")));
}
