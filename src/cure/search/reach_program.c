// A program reaches a DLL that is copied beside it.
#include "base/path.h"
#include "cure/journal/guard.h"
#include "cure/search/reach.h"

// How far below a program's folder its other modules are looked for.
enum { PROGRAM_DEPTH = 2 };

StrList attempt_folders(Arena *arena, const Attempt *attempt) {
    const char *files[] = {attempt->request.name, attempt->process.executable};
    StrList folders = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i] && path_is_absolute(files[i]))
            strings_add_unique(arena, &folders, path_parent(arena, path_normalize(arena, files[i])));
    return folders;
}

size_t shared_folders(Arena *arena, const char *a, const char *b) {
    size_t count = 0;
    for (const char *folder = path_parent(arena, a); !path_is_root(folder);
         folder = path_parent(arena, folder))
        count += path_within(b, folder) != NULL;
    return count;
}

static const char *key(Arena *arena, const Attempt *attempt) {
    const char *program = attempt->process.executable;
    return str_format(arena, "%d|%s", attempt->process.arch, program ? path_parent(arena, program) : "");
}

// Beside the file that is loaded, where that helps; else beside the program.
static CureSteps ways(Hosts *hosts, const Attempt *attempt, const char *copy) {
    Arena *arena = hosts->arena;
    StrList folders = attempt_folders(arena, attempt);
    CureSteps steps = {0};
    EACH (folder, folders) {
        // A file that is replaced keeps the spelling of its name.
        FolderEntries old = machine_list(hosts->machine, *folder, path_name(copy));
        const char *target = path_join(arena, *folder, old.count ? old.items[0].name : path_name(copy));
        if (!str_equal_nocase(target, copy) && !(old.count && old.items[0].is_link))
            PUSH(arena, steps, (CureStep){STEP_COPY, target, copy, old.count > 0});
    }
    return steps;
}

static bool likely_way(Hosts *hosts, const Attempt *attempt, const Dependency *dependency, const char *copy,
                       CureStep *step) {
    (void)attempt;
    const char *first = dependency->order.count ? dependency->order.items[0].path : "";
    if (!path_is_absolute(first) || guard_ground(hosts->machine, first) == GROUND_FORBIDDEN)
        return false;
    *step = (CureStep){STEP_COPY, path_join(hosts->arena, first, path_name(copy)), copy};
    return true;
}

static size_t closeness(Hosts *hosts, const Attempt *attempt, const char *user, const char *copy) {
    (void)attempt;
    return shared_folders(hosts->arena, user, copy);
}

// A program that is started again loads the placed copies instead of those that it holds now.
static void restart(Hosts *hosts, const Imagined *imagined, CureSteps steps, Attempt *attempt) {
    (void)steps;
    Machine *machine = imagined->machine;
    Process *process = &attempt->process;
    if (!process->loaded.count || !process->executable ||
        !machine_sound_image(hosts->machine, process->executable))
        return;
    Process restarted =
        hosts_started_process(hosts_create(machine, imagined->loader, imagined->choice), process->executable);
    *process = process_copy(machine->arena, process);
    EACH (fresh, restarted.loaded) {
        if (!map_get(&imagined->sources, fresh->path))
            continue;
        EACH (held, process->loaded)
            if (str_equal_nocase(path_name(held->path), path_name(fresh->path)))
                *held = *fresh;
    }
}

static CureSteps order(Hosts *hosts, const Attempt *attempt, CureSteps steps) {
    (void)attempt;
    CureSteps copies = {0};
    RESERVE(hosts->arena, copies, steps.count);
    EACH (step, steps)
        if (step->kind == STEP_COPY)
            PUSH(hosts->arena, copies, *step);
    return copies;
}

static StrList offers(Hosts *hosts, const Attempt *attempt, CureSteps steps, size_t index) {
    (void)attempt;
    return STRINGS(hosts->arena, path_name(steps.items[index].target));
}

static Surroundings surroundings(Hosts *hosts, const Attempt *attempt, const CureStep *step) {
    Process plain = hosts_new_process(hosts, attempt->process.executable, attempt->process.arch);
    LoadRequest by_name = {path_name(step->target), LOAD_WITHOUT_IMPORTS};
    return (Surroundings){STRINGS(hosts->arena, path_parent(hosts->arena, step->target)),
                          "*.exe|*.dll|*.node|*.pyd", PROGRAM_DEPTH,
                          loader_load(hosts->loader, &plain, by_name)->root->outcome != OUTCOME_ABSENT};
}

// Nothing tells how a DLL of the folder is loaded, so it gets the program's search and its own folder.
static Attempt attempt_for(Hosts *hosts, const Attempt *attempt, const char *path, const PeImage *image) {
    if (!image->is_dll)
        return hosts_program_start(hosts, path);
    const char *program = image->arch == attempt->process.arch ? attempt->process.executable : NULL;
    Attempt other = {hosts_new_process(hosts, program, image->arch), {path}, CALL_LOAD_LIBRARY};
    other.process.dll_directory = path_parent(hosts->arena, path);
    return other;
}

const HostReach REACH_OF_PROGRAM = {.key = key,
                                    .ways = ways,
                                    .likely_way = likely_way,
                                    .closeness = closeness,
                                    .restart = restart,
                                    .order = order,
                                    .offers = offers,
                                    .surroundings = surroundings,
                                    .attempt_for = attempt_for};
