#include "cure/search/moves.h"

#include "base/path.h"
#include "causes/dll/dll.h"
#include "cure/journal/guard.h"
#include "cure/search/reach.h"
#include "faults/loads.h"

// What is known of one dependency.
typedef struct Known {
    Copies copies; // None where no other copy may stand in.
    bool is_harmless;
    const Dependency *blamed; // An importer on the way to it that is the wrong copy, or NULL.
} Known;

typedef struct Gathering {
    MoveFinder *finder;
    Arena *arena;
    Trial *trial;
    Examined tried;
    bool wants_only_one;
    Moves found;
} Gathering;

static const char *key_of(Arena *arena, const Dependency *dependency) {
    const char *file = dependency->decisive.path;
    return str_format(arena, "%s|%s|%s", dependency->name, file ? file : "",
                      dependency->importer ? dependency->importer->path : "");
}

MoveFinder move_finder_create(Inquiry *inquiry, Faults faults) {
    Arena *arena = inquiry->arena;
    MoveFinder finder = {inquiry};
    EACH (fault, faults) {
        if ((*fault)->kind != FAULT_DEPENDENCY && (*fault)->kind != FAULT_OLD_RUNTIME)
            continue;
        const Cause *cause =
            ((*fault)->kind == FAULT_DEPENDENCY ? explain_dependency : explain_old_runtime)(inquiry, *fault);
        Known *known = MAP_OBTAIN(arena, &finder.known, key_of(arena, (*fault)->dependency), Known);
        *known = (Known){.is_harmless = cause->id->for_user >= EFFECT_RISK, .blamed = cause->dependency};
        if (cause->dependency)
            known = MAP_OBTAIN(arena, &finder.known, key_of(arena, cause->dependency), Known);
        if (cause->is_cured_by_copy)
            known->copies = cause->copies;
    }
    return finder;
}

// Windows' own DLLs must match their Windows, and a path that is given in full is the only one tried.
static bool admits_another_copy(Loader *loader, const Attempt *attempt, const Dependency *dependency) {
    Place place = dependency->decisive.place;
    if (dependency->kind == DEPENDENCY_ASSEMBLY || path_has_separator(dependency->name))
        return false;
    if (dependency->outcome == OUTCOME_ABSENT)
        return !loader_is_part_of_windows(loader, dependency->name);
    return dependency->outcome <= OUTCOME_UNREADABLE && place != PLACE_API_SET && place != PLACE_KNOWN_DLL &&
           !(dependency->module && dependency->module->is_system &&
             loader_is_known_dll(loader, &attempt->process, dependency->name));
}

// A fault that comes to light only in a trial has no cause: its copies alone are looked at.
static const Known *known_of(MoveFinder *finder, Trial *trial, const Attempt *attempt,
                             const Dependency *dependency) {
    Inquiry *inquiry = finder->inquiry;
    Known *known = map_get(&finder->known, key_of(trial->arena, dependency));
    if (known)
        return known;
    known = MAP_OBTAIN(inquiry->arena, &finder->known, key_of(inquiry->arena, dependency), Known);
    if (!admits_another_copy(inquiry->loader, attempt, dependency))
        return known;
    trial->is_kept = true;
    known->copies = copies_find(inquiry->copies, attempt, dependency);
    EACH (copy, known->copies)
        known->is_harmless |= dependency->outcome == OUTCOME_ABSENT && attempt->checked_folder &&
                              copy_is_usable(copy) && path_within(copy->path, attempt->checked_folder);
    return known;
}

bool obstacle_is_harmless(MoveFinder *finder, Trial *trial, Examined tried, const Dependency *obstacle) {
    const Known *known = tried.attempt->checked_folder
                             ? known_of(finder, trial, tried.attempt, obstacle)
                             : map_get(&finder->known, key_of(trial->arena, obstacle));
    return known && known->is_harmless;
}

// A driver's DLL must match the driver that is installed. A stray one is a stub or another version, and a
// copy would go stale; but software may bring its own, as it does OpenCL.dll.
bool copy_is_stray_driver_part(Machine *machine, const Attempt *attempt, const char *user, const char *copy) {
    const HostReach *reach = reach_of(attempt);
    CatalogueEntries entries = catalogue_find(machine, path_name(copy));
    if (!entries.count || entries.items[0].product.supply != SUPPLY_DRIVER)
        return false;
    return !(reach->has_installed && reach->has_installed(attempt, copy)) &&
           !(user && path_within(copy, path_parent(machine->arena, user)));
}

static const char *user_of(const Gathering *gathering, const Dependency *dependency) {
    const Attempt *attempt = gathering->tried.attempt;
    const char *user = dependency->importer ? dependency->importer->path
                       : attempt->caller    ? attempt->caller
                                            : attempt->process.executable;
    return user ? imagined_origin(&gathering->trial->imagined, user) : NULL;
}

static bool is_allowed(const Gathering *gathering, const CureStep *step) {
    Machine *machine = gathering->finder->inquiry->machine;
    const Trial *trial = gathering->trial;
    if (*step->target &&
        (step_objection(machine, step).kind ||
         guard_ground(machine, path_parent(gathering->arena, step->target)) == GROUND_FORBIDDEN))
        return false;
    if (step->source)
        return !map_get(&trial->imagined.sources, step->target);
    EACH (taken, trial->steps)
        if (str_equal_nocase(step_key(trial->arena, taken), step_key(trial->arena, step)))
            return false;
    return true;
}

static void offer(Gathering *gathering, CureSteps steps, size_t closeness) {
    Move *move = NEW(gathering->arena, Move);
    *move = (Move){steps, closeness};
    PUSH(gathering->arena, gathering->found, move);
}

static bool is_found_without(Machine *machine, const Dependency *dependency, const char *folder) {
    EACH (searched, dependency->order)
        if (!str_equal_nocase(searched->path, folder) && path_is_absolute(searched->path) &&
            machine_has_file(machine, path_join(machine->arena, searched->path, dependency->name)))
            return true;
    return false;
}

// The DLLs that the load would take from `folder` if it searched there as a last resort.
static StrList needed_from(const Gathering *gathering, const char *folder) {
    Trial *trial = gathering->trial;
    Arena *arena = trial->arena;
    const Attempt *attempt = gathering->tried.attempt;
    Process process = process_copy(arena, &attempt->process);
    const char *path = environment_get(process.environment, "PATH");
    process.environment = environment_with(arena, process.environment, "PATH",
                                           str_format(arena, "%s;%s", path ? path : "", folder));
    PUSH(arena, process.added_folders, folder);
    const Load *load = loader_load(trial->imagined.loader, &process, attempt->request);

    StrList needed = {0};
    bool *is_unwanted = NEW_ARRAY(arena, bool, load->modules.count);
    EACH (module, load->modules) {
        const Dependency *reason = (*module)->reason;
        bool is_from_folder =
            (reason->decisive.place == PLACE_PATH || reason->decisive.place == PLACE_ADDED_FOLDER) &&
            str_equal_nocase(path_parent(arena, (*module)->path), folder);
        is_unwanted[(*module)->index] =
            reason->is_deferred || (reason->importer && is_unwanted[reason->importer->index]) ||
            (is_from_folder && is_found_without(trial->imagined.machine, reason, folder));
        if (is_from_folder && !is_unwanted[(*module)->index] &&
            !loader_is_part_of_windows(gathering->finder->inquiry->loader, reason->name) &&
            !copy_is_stray_driver_part(gathering->finder->inquiry->machine, attempt,
                                       user_of(gathering, reason), (*module)->path))
            PUSH(arena, needed, (*module)->path);
    }
    return needed;
}

// DLLs from one folder belong together, so all that the load lacks of them go along with the first.
static void offer_with_folder(Gathering *gathering, const CureStep *first, size_t closeness) {
    Arena *arena = gathering->arena;
    const char *destination = path_parent(arena, first->target);
    StrList needed = needed_from(gathering, path_parent(arena, first->source));
    CureSteps steps = {0};
    RESERVE(arena, steps, 1 + needed.count);
    PUSH(arena, steps, *first);
    EACH (source, needed) {
        CureStep step = {STEP_COPY, path_join(arena, destination, path_name(*source)),
                         str_copy(arena, *source)};
        if (!str_equal_nocase(step.source, first->source) &&
            machine_file(gathering->trial->imagined.machine, step.target).kind == FILE_ABSENT &&
            is_allowed(gathering, &step))
            PUSH(arena, steps, step);
    }
    if (steps.count > 1)
        offer(gathering, steps, closeness);
}

static void offer_copies(Gathering *gathering, const Dependency *dependency) {
    Inquiry *inquiry = gathering->finder->inquiry;
    const Attempt *attempt = gathering->tried.attempt;
    const HostReach *reach = reach_of(attempt);
    const char *user = user_of(gathering, dependency);
    Copies copies = known_of(gathering->finder, gathering->trial, attempt, dependency)->copies;
    for (size_t i = 0; i < copies.count && !(gathering->wants_only_one && gathering->found.count); i++) {
        const char *copy = copies.items[i].path;
        if (!copy_is_usable(&copies.items[i]) || path_has_separator(dependency->name) ||
            map_get(&gathering->trial->imagined.sources, copy) ||
            copy_is_stray_driver_part(inquiry->machine, attempt, user, copy))
            continue;
        if (gathering->wants_only_one) {
            offer(gathering, (CureSteps){0}, 0);
            return;
        }
        size_t closeness = user ? reach->closeness(inquiry->hosts, attempt, user, copy) : 0;
        CureSteps ways = reach->ways(inquiry->hosts, attempt, copy);
        EACH (way, ways) {
            if (!is_allowed(gathering, way))
                continue;
            if (!reach->serves_all_loads)
                offer_with_folder(gathering, way, closeness);
            offer(gathering, (CureSteps){way, 1}, closeness);
        }
    }
}

static int compare_moves(const void *a, const void *b) {
    size_t first = (*(const Move *const *)a)->closeness, second = (*(const Move *const *)b)->closeness;
    return (first < second) - (first > second);
}

static Moves gather(Gathering gathering, const Dependency *obstacle) {
    const Dependency *blamed =
        known_of(gathering.finder, gathering.trial, gathering.tried.attempt, obstacle)->blamed;
    offer_copies(&gathering, obstacle);
    SORT(gathering.arena, gathering.found, compare_moves);
    // The fault may be that of a wrong importer, such as a stranger that came in through PATH, and go with
    // it.
    for (const Module *user = obstacle->importer; user; user = user->reason->importer)
        if (user->reason->decisive.place == PLACE_PATH ||
            (blamed && str_equal_nocase(blamed->name, user->reason->name)))
            offer_copies(&gathering, user->reason);
    return gathering.found;
}

bool obstacle_has_moves(MoveFinder *finder, Trial *trial, Examined tried, const Dependency *obstacle) {
    return gather((Gathering){finder, trial->arena, trial, tried, .wants_only_one = true}, obstacle).count;
}

Moves moves_for(MoveFinder *finder, Trial *trial, Examined tried, const Dependency *obstacle) {
    return gather((Gathering){finder, finder->inquiry->arena, trial, tried}, obstacle);
}

size_t moves_count_steps(Moves moves) {
    size_t count = 0;
    EACH (move, moves)
        count += (*move)->steps.count;
    return count;
}

CureSteps moves_steps(Arena *arena, Moves moves) {
    CureSteps steps = {0};
    RESERVE(arena, steps, moves_count_steps(moves));
    EACH (move, moves)
        EACH (step, (*move)->steps)
            PUSH(arena, steps, *step);
    return steps;
}
