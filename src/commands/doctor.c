// dllwhy doctor: is this machine ready for a GPU stack or a toolchain?
#include "commands/choice.h"
#include "commands/commands.h"
#include "doctor/checkup.h"
#include "hosts/python.h"

static const CheckLine *first_doubt(const Checkup *checkup) {
    EACH (line, checkup->lines)
        if (line->leaves_doubt || (line->finding && line->finding->leaves_doubt))
            return line;
    return NULL;
}

static const char *write_headline(Arena *arena, const Report *report) {
    const Checkup *checkup = report->checkup;
    const char *goal = checkup->topic ? str_format(arena, " for %s", checkup->title) : "";
    if (report->verdict == VERDICT_FAILS)
        return str_format(arena, "not ready%s: %s", goal, report->findings.items[0]->message);
    const CheckLine *doubt = first_doubt(checkup);
    if (doubt)
        return str_format(arena, "cannot tell whether this machine is ready%s: %s: %s", goal, doubt->title,
                          doubt->detail);
    size_t warnings = 0;
    EACH (line, checkup->lines)
        warnings += line->status == CHECK_WARNING;
    const char *ready = checkup->topic ? str_format(arena, "ready%s", goal) : "what is installed is in order";
    return warnings ? str_format(arena, "%s, with %s", ready, str_count(arena, warnings, "warning")) : ready;
}

void run_doctor(Job *job) {
    Arena *arena = job->arena;
    StrList arguments = job->options->arguments;
    const char *topic = arguments.count ? checkup_find_topic(job->machine, arguments.items[0]) : NULL;
    if (arguments.count && !topic) {
        job_refuse(job, "\"%s\" is not a topic of doctor; the topics are %s", arguments.items[0],
                   str_enumerate(arena, checkup_topics(job->machine), SIZE_MAX));
        return;
    }
    const char *note = NULL;
    Survey survey = survey_of_terminal(job->diagnosis);
    if (!read_probe_settings(job, &survey.probes))
        return;
    survey.runs_tools = machine_runs_programs(job->machine) && !survey.probes.is_forbidden;
    survey.python = python_choose(job->diagnosis->hosts, &note);
    if (!survey.python && option_is_set(job->options, OPTION_PYTHON)) {
        job_refuse(job, "%s", note);
        return;
    }
    Checkup *checkup = checkup_run(&survey, topic);
    job_conclude(job, topic ? str_format(arena, "doctor %s", topic) : "doctor");

    Report *report = job->report;
    checkup_finish(arena, checkup, report->findings);
    report->checkup = checkup;
    if (report->verdict != VERDICT_FAILS)
        report_set_verdict(report, first_doubt(checkup) ? VERDICT_UNKNOWN : VERDICT_LOADS);
    report->headline = write_headline(arena, report);
}
