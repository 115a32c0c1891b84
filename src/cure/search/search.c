// Depth first: remove one obstacle, try the load again, and go on with what fails now. A dead end, or a cure
// that breaks something else, sends it back to the next copy.
#include "cure/search/search.h"

#include "base/path.h"
#include "cure/search/reach.h"

// Once there is a cure, how many more trials may go into looking for a smaller one.
enum { TRIALS_FOR_IMPROVING = 40 };

// One load, tried with moves of its own and with the earlier moves that bear on it.
typedef struct Run {
    Moves earlier, own;
    Trial trial;
    Examined tried;
} Run;

typedef struct Descent {
    Search *search;
    Arena *arena;
    const Attempt *attempt;
    MoveFinder finder;
    size_t last_trial; // The count of Search.trials at which to stop.
    Solution solution;
    Run best; // Its trial lasts until a better one is found.
} Descent;

Search search_create(Inquiry *inquiry) {
    return (Search){inquiry, {inquiry}};
}

static Run run_exactly(Search *search, const Attempt *attempt, Moves earlier, Moves own) {
    Arena *arena = search->inquiry->arena;
    Moves all = earlier;
    DETACH(arena, all);
    EACH (move, own)
        PUSH(arena, all, *move);
    Run run = {earlier, own, trial_begin(search->inquiry, moves_steps(arena, all))};
    run.tried = trial_load(&run.trial, attempt);
    return run;
}

static void add_if_placed(Search *search, Run *run, const Dependency *dependency, Map *met, Moves *earlier) {
    Arena *arena = run->trial.arena;
    if (!map_get(&search->placed_names, dependency->name))
        return;
    EACH (folder, dependency->order) {
        const char *path = path_join(arena, folder->path, dependency->name);
        const Move *move = map_get(&search->by_target, path);
        if (move && !map_get(&run->trial.imagined.sources, path) &&
            map_add(arena, met, move->steps.items[0].target))
            PUSH(search->inquiry->arena, *earlier, move);
    }
}

// The earlier moves of the run, and those that place a file where its load looks for one.
static Moves earlier_moves_met(Search *search, Run *run, const Load *load) {
    Moves earlier = run->earlier;
    earlier.capacity = earlier.count; // So that a push makes a new list.
    Map met = {0};
    EACH (fault, load->faults)
        add_if_placed(search, run, *fault, &met, &earlier);
    EACH (module, load->modules)
        add_if_placed(search, run, (*module)->reason, &met, &earlier);
    return earlier;
}

static Run run_load(Search *search, const Attempt *attempt, Moves earlier, Moves own) {
    for (;;) {
        Run run = run_exactly(search, attempt, earlier, own);
        earlier = earlier_moves_met(search, &run, run.tried.load);
        if (earlier.count == run.earlier.count)
            return run;
        trial_end(&run.trial);
    }
}

static Dependencies obstacles_in(Descent *descent, Run *run) {
    Trial *trial = &run->trial;
    Dependencies all =
        load_obstacles(trial->imagined.machine, trial->arena, descent->attempt, run->tried.load);
    Dependencies obstacles = {0};
    EACH (obstacle, all)
        if (!obstacle_is_harmless(&descent->finder, trial, run->tried, *obstacle))
            PUSH(trial->arena, obstacles, *obstacle);
    return obstacles;
}

// Such an obstacle may go when the module that has it gives way to a better copy.
static bool lies_below_another(const Map *names, const Dependency *obstacle) {
    for (const Module *user = obstacle->importer; user; user = user->reason->importer)
        if (map_get(names, path_name(user->reason->name)))
            return true;
    return false;
}

// The moves for the first obstacle that has any; none when some obstacle is beyond help, or `*sought`
// remains.
static Moves next_moves(Descent *descent, Run *run, Dependencies obstacles, const char **sought) {
    Map names = {0};
    EACH (obstacle, obstacles)
        map_add(run->trial.arena, &names, path_name((*obstacle)->name));
    if (*sought && map_get(&names, *sought))
        return (Moves){0};
    Moves moves = {0};
    EACH (obstacle, obstacles) {
        bool has_moves;
        if (moves.count) {
            has_moves = obstacle_has_moves(&descent->finder, &run->trial, run->tried, *obstacle);
        } else {
            moves = moves_for(&descent->finder, &run->trial, run->tried, *obstacle);
            has_moves = moves.count;
            *sought = str_copy(descent->arena, path_name((*obstacle)->name));
        }
        if (!has_moves && !lies_below_another(&names, *obstacle)) {
            if (!descent->solution.incurable)
                descent->solution.incurable = str_copy(descent->arena, path_name((*obstacle)->name));
            return (Moves){0};
        }
    }
    return moves;
}

static bool is_worse(const Neighbour *neighbour, Trial *trial, const Load *load) {
    return load->faults.count > neighbour->faults ||
           load_obstacles(trial->imagined.machine, trial->arena, neighbour->attempt, load).count >
               neighbour->obstacles;
}

static bool breaks(Search *search, Run *run, const Neighbour *neighbour) {
    const Load *load = trial_load(&run->trial, neighbour->attempt).load;
    Moves earlier = earlier_moves_met(search, run, load);
    if (earlier.count == run->earlier.count)
        return is_worse(neighbour, &run->trial, load);
    Run wider = run_load(search, neighbour->attempt, earlier, run->own);
    bool is_broken = is_worse(neighbour, &wider.trial, wider.tried.load);
    trial_end(&wider.trial);
    return is_broken;
}

// Why moves that make the load succeed still will not do: the module that they break. Else NULL.
static const char *broken_by(Descent *descent, Run *run) {
    Search *search = descent->search;
    if (!run->own.count)
        return NULL;
    size_t first_own = moves_count_steps(run->earlier);
    Neighbours neighbours =
        neighbours_at_risk(&search->neighbourhood, descent->attempt, run->trial.steps, first_own);
    descent->solution.skipped_neighbours |= search->neighbourhood.was_cut_short;
    EACH (neighbour, neighbours)
        if (breaks(search, run, *neighbour))
            return (*neighbour)->attempt->request.name;
    return NULL;
}

// True when the run is now the best, which then keeps its trial.
static bool accept(Descent *descent, Run *run) {
    const char *broken = broken_by(descent, run);
    if (broken) {
        if (!descent->solution.would_break)
            descent->solution.would_break = broken;
        return false;
    }
    size_t last_trial = descent->search->trials + TRIALS_FOR_IMPROVING;
    if (!descent->solution.is_found && descent->last_trial > last_trial)
        descent->last_trial = last_trial;
    if (descent->solution.is_found)
        trial_end(&descent->best.trial);
    descent->solution.is_found = true;
    descent->best = *run;
    return true;
}

// `sought` is the DLL that the last of the moves was for.
static void descend(Descent *descent, Moves earlier, Moves own, const char *sought) {
    descent->search->trials++;
    Run run = run_load(descent->search, descent->attempt, earlier, own);
    Dependencies obstacles = obstacles_in(descent, &run);
    if (!obstacles.count) {
        if (!accept(descent, &run))
            trial_end(&run.trial);
        return;
    }
    Moves moves = {0};
    if (own.count < SEARCH_MOVES_FOR_ONE_LOAD)
        moves = next_moves(descent, &run, obstacles, &sought);
    else
        descent->solution.limit = LIMIT_MOVES;
    trial_end(&run.trial);

    EACH (move, moves) {
        // A smaller cure is not worth a stranger's copy.
        if (descent->solution.is_found &&
            (own.count + 1 >= descent->best.own.count || (*move)->closeness < moves.items[0]->closeness))
            return;
        if (descent->search->trials >= descent->last_trial) {
            descent->solution.limit = descent->solution.limit ? descent->solution.limit : LIMIT_TRIALS;
            return;
        }
        Moves more = own;
        DETACH(descent->arena, more);
        PUSH(descent->arena, more, *move);
        descend(descent, run.earlier, more, sought);
    }
}

static Moves without(Arena *arena, Moves moves, size_t index) {
    Moves fewer = {0};
    for (size_t i = 0; i < moves.count; i++)
        if (i != index)
            PUSH(arena, fewer, moves.items[i]);
    return fewer;
}

// Drops each of the load's own moves that it can do without, which a later one may have brought about.
static Moves pruned(Descent *descent, Moves earlier, Moves own) {
    for (size_t i = own.count; own.count > 1 && i--;) {
        Run run = run_load(descent->search, descent->attempt, earlier, without(descent->arena, own, i));
        if (!obstacles_in(descent, &run).count && !broken_by(descent, &run))
            own = run.own;
        trial_end(&run.trial);
    }
    return own;
}

// The best run, tried again only if it has moves to spare.
static Run settled(Descent *descent, Moves earlier) {
    Run best = descent->best;
    Moves own = pruned(descent, earlier, best.own);
    if (own.count == best.own.count && earlier.count == best.earlier.count)
        return best;
    trial_end(&best.trial);
    return run_load(descent->search, descent->attempt, earlier, own);
}

// The run without the earlier moves that this load has no need of.
static Run narrowest(Descent *descent, Run run) {
    for (size_t i = run.earlier.count; run.earlier.count + run.own.count > 1 && i--;) {
        Run fewer =
            run_exactly(descent->search, descent->attempt, without(descent->arena, run.earlier, i), run.own);
        bool suffices = !obstacles_in(descent, &fewer).count;
        trial_end(suffices ? &run.trial : &fewer.trial);
        run = suffices ? fewer : run;
    }
    return run;
}

// Of a folder's copies, the load may use only some.
static CureSteps steps_used(Arena *arena, Run *run) {
    Map used = {0};
    EACH (module, run->tried.load->modules)
        map_add(run->trial.arena, &used, (*module)->path);
    EACH (module, run->tried.attempt->process.loaded)
        map_add(run->trial.arena, &used, module->path);
    CureSteps steps = {0};
    RESERVE(arena, steps, run->trial.steps.count);
    EACH (step, run->trial.steps)
        if (!step->source || map_get(&used, step->target))
            PUSH(arena, steps, *step);
    return steps;
}

static void adopt(Search *search, Moves *of_host, Moves own) {
    Arena *arena = search->inquiry->arena;
    EACH (move, own) {
        if (of_host) {
            PUSH(arena, *of_host, *move);
            continue;
        }
        EACH (step, (*move)->steps) {
            map_put(arena, &search->by_target, step->target, *move);
            map_add(arena, &search->placed_names, path_name(step->target));
        }
    }
}

Solution search_solve(Search *search, const Attempt *attempt, Faults faults) {
    Inquiry *inquiry = search->inquiry;
    Arena *arena = inquiry->arena;
    const HostReach *reach = reach_of(attempt);
    attempt = reach->in_sequence ? reach->in_sequence(inquiry, attempt) : attempt;
    size_t first_trial = search->trials, for_load = first_trial + SEARCH_TRIALS_FOR_ONE_LOAD;
    size_t in_all = SEARCH_TRIALS_IN_ALL + SEARCH_TRIALS_SHARE * ++search->loads;
    Descent descent = {search, arena, attempt, move_finder_create(inquiry, faults),
                       for_load < in_all ? for_load : in_all};
    Moves *of_host = reach->serves_all_loads
                         ? MAP_OBTAIN(arena, &search->by_host, reach->key(arena, attempt), Moves)
                         : NULL;
    Moves earlier = of_host ? *of_host : (Moves){0};
    descend(&descent, earlier, (Moves){0}, NULL);
    descent.solution.trials = search->trials - first_trial;
    if (!descent.solution.is_found)
        return descent.solution;

    Run run = settled(&descent, earlier);
    neighbourhood_add(&search->neighbourhood, attempt, run.tried.load);
    adopt(search, of_host, run.own);
    run = narrowest(&descent, run);
    Solution solution = {true, reach->order(inquiry->hosts, attempt, steps_used(arena, &run)),
                         run.tried.load->modules.count, descent.solution.skipped_neighbours};
    trial_end(&run.trial);
    return solution;
}
