// From options to a report.
#include "commands/job.h"

#include "commands/choice.h"
#include "commands/commands.h"
#include "commands/fix.h"
#include "diagnose/wording.h"

bool job_refuse(Job *job, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *line = str_vformat(job->arena, pattern, arguments);
    va_end(arguments);
    if (!job->report->refusal)
        job->report->refusal = line;
    job->report->status = STATUS_UNUSABLE;
    return false;
}

StrList job_paths_of(Job *job, const char *argument) {
    const char *path = machine_resolve_argument(job->machine, argument);
    bool is_pattern = strpbrk(path, "*?") && machine_file(job->machine, path).kind == FILE_ABSENT;
    StrList matches = is_pattern ? machine_glob(job->machine, path) : (StrList){0};
    return matches.count ? matches : STRINGS(job->arena, path);
}

const char *job_path_of(Job *job, const char *argument) {
    StrList paths = job_paths_of(job, argument);
    if (paths.count > 1)
        job_refuse(job, "%s fits %zu files, and %s takes one", argument, paths.count, job->options->command);
    return paths.count == 1 ? paths.items[0] : NULL;
}

const PeImage *job_open_target(Job *job, const char *path) {
    bool is_absent = machine_file(job->machine, path).kind == FILE_ABSENT;
    const PeImage *image = is_absent ? NULL : machine_sound_image(job->machine, path);
    if (image)
        return image;
    if (is_absent && machine_image(job->machine, path).access != ACCESS_DENIED)
        job_refuse(job, "%s: there is no such file", path);
    else
        job_refuse(job, "%s is %s", path, describe_file_fault(job->machine, (Step){.path = path}));
    return NULL;
}

static Job *job_create(Arena *arena, const Options *options, Callbacks callbacks) {
    Job *job = NEW(arena, Job);
    *job = (Job){.arena = arena, .options = options, .callbacks = callbacks, .report = NEW(arena, Report)};
    job->report->command = options->command;
    return job;
}

static bool check_usage(Job *job) {
    const Options *options = job->options;
    const Command *command = command_find(options->command);
    if (!command)
        return job_refuse(job, "%s is not a command; see dllwhy --help", options->command);
    if (options->arguments.count < command->min_arguments ||
        options->arguments.count > command->max_arguments)
        return job_refuse(job, "%s needs %s; see dllwhy %s --help", command->name, command->needs,
                          command->name);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const OptionSpec *spec = option_spec(id);
        StrList values = options->values[id];
        if (values.count && !option_goes_with(id, command->name))
            return job_refuse(job, "--%s does not go with %s", spec->name, command->name);
        if (spec->takes_value && values.count > 1 && !spec->repeats)
            return job_refuse(job, "--%s can be given only once", spec->name);
        if (spec->takes_value && strings_contain(values, ""))
            return job_refuse(job, "--%s needs a value", spec->name);
    }
    return true;
}

Machine *job_open_machine(Job *job, Arena *arena) {
    const char *root = option_value(job->options, OPTION_ROOT);
    if (!root)
        return platform_is_windows() ? machine_open_live(arena) : machine_open_clean(arena);
    const char *error = NULL;
    Machine *machine = machine_open_root(arena, root, &error);
    if (!machine)
        job_refuse(job, "%s", error);
    return machine;
}

bool job_start_diagnosis(Job *job) {
    HostChoice choice = {0};
    StrList search_folders = {0};
    if (!read_host_choice(job, &choice) || !read_folders(job, OPTION_SEARCH, &search_folders))
        return false;
    job->diagnosis = diagnosis_create(job->machine, choice, search_folders);
    job->diagnosis->follows_fix = job->options->follows_fix;
    return true;
}

Job *job_run_on(Machine *machine, const Options *options, Callbacks callbacks) {
    Job *job = job_create(machine->arena, options, callbacks);
    job->machine = machine;
    job->report->machine = machine;
    machine->probe_program = callbacks.probe_program;
    if (check_usage(job) && job_start_diagnosis(job))
        command_find(options->command)->run(job);
    if (job->report->refusal)
        job->report->status = STATUS_UNUSABLE;
    return job;
}

const Report *job_execute(Arena *arena, const Options *options, Callbacks callbacks) {
    Job *job = job_create(arena, options, callbacks);
    if (!check_usage(job))
        return job->report;
    // Its machine is in the file that it is given.
    if (command_find(options->command)->run == run_replay) {
        run_replay(job);
        return job->report;
    }
    if (option_is_set(options, OPTION_FIX))
        return job_run_with_fix(job)->report;
    Machine *machine = job_open_machine(job, arena);
    job = machine ? job_run_on(machine, options, callbacks) : job;
    save_snapshot(job);
    return job->report;
}
