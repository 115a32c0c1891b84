// What every diagnosing command does once all is examined.
#include "commands/commands.h"
#include "commands/fix.h"
#include "diagnose/companions.h"
#include "diagnose/python_packages.h"
#include "doctor/causes.h"

static size_t count_modules(const Diagnosis *diagnosis) {
    Map paths = {0};
    EACH (examined, diagnosis->examined)
        EACH (module, examined->load->modules)
            map_add(diagnosis->arena, &paths, (*module)->path);
    return paths.entries.count;
}

static const char *write_headline(const Job *job) {
    Arena *arena = job->arena;
    const Report *report = job->report;
    size_t warnings = 0;
    EACH (finding, report->findings) {
        if (report->verdict == VERDICT_FAILS)
            return str_format(arena, "%s fails: %s", report->subject, (*finding)->message);
        if ((*finding)->leaves_doubt)
            return str_format(arena, "cannot tell whether %s loads: %s", report->subject,
                              (*finding)->message);
        warnings += (*finding)->severity == SEVERITY_WARNING;
    }
    if (warnings)
        return str_format(arena, "%s loads, with %s", report->subject, str_count(arena, warnings, "warning"));
    size_t modules = count_modules(job->diagnosis);
    if (modules < 2 || report->findings.count)
        return str_format(arena, "%s loads", report->subject);
    return str_format(arena, "%s loads: all %zu modules resolve", report->subject, modules);
}

static void describe_machine(Job *job) {
    Arena *arena = job->arena;
    Report *report = job->report;
    const MachineProfile *profile = &job->machine->profile;
    if (profile->kind == MACHINE_CLEAN)
        PUSH(arena, report->assumptions,
             "Checked against a clean Windows 10 with no redistributables or drivers; --root examines a real "
             "one.");
    strings_extend(arena, &report->assumptions, profile->assumptions);
    strings_extend(arena, &report->assumptions, loader_assumptions(job->diagnosis->loader));
}

// People expect an added folder to work like PATH.
static void mention_unused_folders(Job *job) {
    if (!job->diagnosis->hosts->choice.added_folders.count || !job->diagnosis->examined.count)
        return;
    EACH (examined, job->diagnosis->examined)
        EACH (folder, examined->load->root->order)
            if (folder->place == PLACE_ADDED_FOLDER)
                return;
    PUSH(job->arena, job->report->assumptions,
         "--dll-dir changed nothing: this kind of load ignores added folders. To extend PATH, use --env "
         "PATH=...");
}

// Causes that lie in the machine. An archive's users each have their own.
static void look_deeper(Diagnosis *diagnosis) {
    companions_check(diagnosis);
    causes_below_missing_dlls(diagnosis);
    causes_in_gpu_fit(diagnosis);
    causes_in_variables(diagnosis);
    owners_name(diagnosis);
}

static void mention_broken_host(Job *job) {
    Hosts *hosts = job->diagnosis->hosts;
    if (!hosts->choice.program)
        return;
    Attempt start = hosts_program_start(hosts, hosts->choice.program);
    if (load_error(loader_load(hosts->loader, &start.process, start.request)))
        PUSH(job->arena, job->report->assumptions,
             str_format(job->arena, "%s was taken to be running, but would not start: check it too.",
                        hosts->choice.program));
}

void job_conclude(Job *job, const char *subject) {
    Report *report = job->report;
    Diagnosis *diagnosis = job->diagnosis;
    report->subject = subject;

    if (!job->is_audit)
        look_deeper(diagnosis);
    apply_strictness(job);
    findings_sort(job->arena, &diagnosis->findings);
    if (!job->is_audit)
        report->plan = remedy_plan(diagnosis, fix_invocation(job));
    report->findings = diagnosis->findings;
    report->examined = diagnosis->examined;
    report_set_verdict(report, diagnosis_verdict(diagnosis));
    report->headline = write_headline(job);
    describe_machine(job);
    mention_unused_folders(job);
    mention_broken_host(job);
}
