#include "remedy/bystanders.h"

#include "base/path.h"
#include "hosts/python.h"

static bool breaks(Trial *trial, const Attempt *attempt) {
    Trial today = {trial->base, .arena = trial->arena};
    const Load *before = trial_load(&today, attempt);
    if (load_error(before))
        return false;
    const Load *after = trial_load(trial, attempt);
    if (load_error(after) || after->faults.count > before->faults.count)
        return true;
    // A runtime that is too old is no fault to the loader, so where another file wins, the diagnosis decides.
    bool differs = after->modules.count != before->modules.count;
    for (size_t i = 0; !differs && i < after->modules.count; i++)
        differs = !str_equal_nocase(trial_origin(trial, after->modules.items[i]->path),
                                    before->modules.items[i]->path);
    return differs && trial_run(trial, attempt).faults.count && !trial_run(&today, attempt).faults.count;
}

// A folder can only take the place of DLLs that are found without it. When it holds none of their names, a
// large environment need not be read.
static bool may_displace(Hosts *hosts, const Process *start, StartupStep step) {
    if (step.kind == STARTUP_PRELOAD)
        return true;
    uint32_t flags = LOAD_WITHOUT_IMPORTS | (step.kind == STARTUP_ADD_FOLDER ? LOAD_SEARCH_DEFAULT_DIRS : 0);
    FolderEntries files = machine_list(hosts->machine, step.path, "*.dll");
    EACH (file, files)
        if (loader_load(hosts->loader, start, (LoadRequest){file->name, flags})->root->outcome !=
            OUTCOME_ABSENT)
            return true;
    return false;
}

static const char *broken_in_environment(Trial *trial, const Attempt *attempt) {
    Hosts *hosts = trial->base->hosts;
    const Python *python = attempt->python;
    Process start = trial_python_start(hosts, attempt);
    bool is_at_risk = false;
    EACH (change, trial->changes)
        is_at_risk =
            is_at_risk || (change->kind == CHANGE_STARTUP && may_displace(hosts, &start, change->step));
    if (!is_at_risk)
        return NULL;

    StrList folders = {0};
    if (python->base_prefix)
        PUSH(trial->arena, folders, path_join(trial->arena, python->base_prefix, "DLLs"));
    strings_extend(trial->arena, &folders, python->site_folders);
    size_t budget = BYSTANDER_FOLDER_BUDGET;
    EACH (folder, folders) {
        StrList files = machine_walk(hosts->machine, *folder, "*.pyd|*.dll", BYSTANDER_SITE_DEPTH, &budget);
        EACH (file, files) {
            if (!machine_sound_image(hosts->machine, *file))
                continue;
            Attempt other = python_attempt_for_file(hosts, python, *file);
            if (breaks(trial, &other))
                return *file;
        }
    }
    return NULL;
}

// Nothing tells how a DLL of the folder is loaded, so it gets the program's search and its own folder.
static Attempt attempt_beside(Hosts *hosts, const Attempt *attempt, const char *path, const PeImage *image) {
    if (!image->is_dll)
        return hosts_program_start(hosts, path);
    const char *program = image->arch == attempt->process.arch ? attempt->process.executable : NULL;
    Attempt other = {hosts_new_process(hosts, program, image->arch), {path}, CALL_LOAD_LIBRARY};
    other.process.dll_directory = path_parent(hosts->arena, path);
    return other;
}

static const char *broken_in_folders(Trial *trial, const Attempt *attempt) {
    Hosts *hosts = trial->base->hosts;
    StrList folders = {0};
    EACH (change, trial->changes)
        if (change->kind == CHANGE_COPY)
            strings_add_unique(trial->arena, &folders, path_parent(trial->arena, change->target));
    size_t budget = BYSTANDER_FOLDER_BUDGET;
    EACH (folder, folders) {
        StrList files = machine_walk(hosts->machine, *folder, "*.exe|*.dll|*.node|*.pyd",
                                     BYSTANDER_PROGRAM_DEPTH, &budget);
        EACH (file, files) {
            const PeImage *image = machine_sound_image(hosts->machine, *file);
            if (!image || trial_origin(trial, *file) != *file)
                continue;
            Attempt other = attempt_beside(hosts, attempt, *file, image);
            if (breaks(trial, &other))
                return *file;
        }
    }
    return NULL;
}

const char *bystander_broken_by(Trial *trial, const Attempt *attempt) {
    EACH (examined, trial->base->examined)
        if (examined->attempt != attempt && examined->attempt->python == attempt->python &&
            !load_error(examined->load) && breaks(trial, examined->attempt))
            return examined->attempt->request.name;
    return attempt->python ? broken_in_environment(trial, attempt) : broken_in_folders(trial, attempt);
}
