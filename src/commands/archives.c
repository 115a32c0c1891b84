// dllwhy check, given wheels or zips.
#include "base/path.h"
#include "commands/commands.h"
#include "machine/overlay.h"
#include "wheels/audit.h"
#include "wheels/shipping.h"

typedef struct Archives {
    Bundles all, wheels, zips;
} Archives;

bool names_archives(const Options *options) {
    EACH (argument, options->arguments)
        if (bundle_is_named(*argument))
            return true;
    return false;
}

// Completes "the wheel ...", or is NULL for one that can be checked.
static const char *why_not_ours(Arena *arena, const Bundle *wheel) {
    if (!wheel->tags.is_for_windows)
        return str_format(arena, "is not for Windows: its tags are %s", wheel->tags.text);
    if (!wheel->tags.is_for_cpython_3)
        return str_format(arena, "is tagged %s, and dllwhy knows only CPython 3", wheel->tags.text);
    return NULL;
}

// A wheel for another system is passed over, so that `dllwhy check dist/*.whl` works.
static bool open_archives(Job *job, Machine *machine, Archives *archives) {
    Arena *arena = job->arena;
    StrList passed_over = {0};
    EACH (argument, job->options->arguments) {
        if (!bundle_is_named(*argument))
            return job_refuse(job, "%s is not a wheel or a zip: check archives and other files separately",
                              *argument);
        const Bundle *bundle = bundle_open(machine, *argument);
        if (bundle->fault)
            return job_refuse(job, "%s %s", *argument, bundle->fault);
        const char *reason = bundle->is_wheel ? why_not_ours(arena, bundle) : NULL;
        if (reason) {
            PUSH(arena, passed_over, str_format(arena, "%s %s", path_name(*argument), reason));
            continue;
        }
        if (!bundle->is_wheel && !bundle->binaries.count)
            return job_refuse(job, "%s holds no programs or DLLs", *argument);
        PUSH(arena, archives->all, bundle);
        if (bundle->is_wheel)
            PUSH(arena, archives->wheels, bundle);
        else
            PUSH(arena, archives->zips, bundle);
    }
    if (!archives->all.count)
        return job_refuse(job, "%s", strings_at(passed_over, 0));
    EACH (line, passed_over)
        PUSH(arena, job->report->context, (Evidence){"Not checked", *line});
    return true;
}

// What the archives' users have: the --root, and never the computer that dllwhy happens to run on.
static Machine *machine_of_users(Job *job) {
    return job->machine->profile.kind == MACHINE_LIVE && !option_is_set(job->options, OPTION_PYTHON)
               ? machine_open_clean(job->arena)
               : job->machine;
}

static bool lay_over(Job *job, Machine *base) {
    job->machine = job->report->machine = overlay_create(base);
    return job_start_diagnosis(job);
}

// The interpreter that --python names, or NULL. False after a refusal.
static bool open_chosen_python(Job *job, Hosts *hosts, const Python **python) {
    const char *error = NULL;
    *python = hosts->choice.python ? python_open(hosts, hosts->choice.python, &error) : NULL;
    return !hosts->choice.python || *python || job_refuse(job, "%s", error);
}

static void audit(Job *job, Installation *installation) {
    Arena *arena = job->arena;
    if (!open_chosen_python(job, job->diagnosis->hosts, &installation->python))
        return;
    if (!installation->python)
        installation->python = installation_assume_python(job->diagnosis->hosts, installation);
    PUSH(
        arena, job->report->context,
        (Evidence){"Python", str_format(arena, "%s; laid out in memory as pip would, under %s",
                                        python_describe(arena, installation->python), installation->prefix)});
    audit_installation(job->diagnosis, installation);
}

static const char *zip_folder(Arena *arena, size_t index) {
    return index ? str_format(arena, "C:\\archive%zu\\unpacked", index + 1) : "C:\\archive\\unpacked";
}

static void audit_zip(Job *job, const Bundle *zip, const char *folder) {
    Diagnosis *diagnosis = job->diagnosis;
    size_t first_examined = diagnosis->examined.count;
    size_t first_finding = diagnosis->findings.count;
    PUSH(job->arena, job->report->context,
         (Evidence){"Archive", str_format(job->arena, "%s, laid out in memory under %s",
                                          path_name(zip->argument), folder)});
    if (examine_folder(job, folder))
        shipping_review(diagnosis, (Shipment){.folder = folder}, first_examined, first_finding);
}

// Damage that the audit met, or that lies in a file which it had no need to read, voids its findings.
static bool are_whole(Job *job, Bundles bundles) {
    EACH (bundle, bundles) {
        const char *fault = bundle_verify(job->machine, *bundle);
        if (fault) {
            job->report->refusal = NULL;
            return job_refuse(job, "%s %s", (*bundle)->argument, fault);
        }
    }
    return !job->report->refusal;
}

static void conclude(Job *job, Bundles bundles) {
    const Bundle *first = bundles.items[0];
    job_conclude(job, bundles.count > 1 ? str_format(job->arena, "this set of %zu archives", bundles.count)
                                        : path_name(first->argument));
    if (!job->diagnosis->examined.count && !job->diagnosis->findings.count)
        job->report->headline =
            str_format(job->arena, "%s holds no native code that could fail to load", job->report->subject);
}

void check_archives(Job *job) {
    job->is_audit = true;
    if (option_is_set(job->options, OPTION_FIX)) {
        job_refuse(job, "--fix cannot change an archive: mend the build that makes it");
        return;
    }
    Machine *base = machine_of_users(job);
    Archives archives = {0};
    const Python *chosen = NULL;
    if (!open_chosen_python(job, job->diagnosis->hosts, &chosen) || !open_archives(job, base, &archives) ||
        !lay_over(job, base))
        return;
    Installations installations = installations_plan(job->arena, archives.wheels);
    if (chosen && installations.count > 1) {
        job_refuse(
            job,
            "these wheels cannot be installed side by side: leave out --python, or check them one by one");
        return;
    }
    EACH (installation, installations) {
        installation->prefix = chosen ? chosen->prefix : installation->prefix;
        EACH (wheel, installation->wheels)
            bundle_install(*wheel, job->machine, installation->prefix);
    }
    for (size_t i = 0; i < archives.zips.count; i++)
        bundle_unpack(archives.zips.items[i], job->machine, zip_folder(job->arena, i));

    EACH (installation, installations)
        audit(job, installation);
    for (size_t i = 0; i < archives.zips.count; i++)
        audit_zip(job, archives.zips.items[i], zip_folder(job->arena, i));
    if (are_whole(job, archives.all))
        conclude(job, archives.all);
}
