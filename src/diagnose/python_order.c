#include "diagnose/python_order.h"

#include "base/path.h"
#include "hosts/python/prediction.h"

static bool is_clash(const Finding *finding) {
    const Dependency *dependency = finding->dependency;
    return finding->severity != SEVERITY_NOTE && dependency && dependency->module &&
           dependency->module->was_loaded &&
           (dependency->missing.count || str_equal(finding->code, "runtime-too-old"));
}

// The load that brought a module into the process; NULL for one that Python itself holds.
static const Attempt *first_loader_of(const Diagnosis *diagnosis, const char *path) {
    EACH (examined, diagnosis->examined)
        EACH (module, examined->load->modules)
            if (!(*module)->was_loaded && str_equal_nocase((*module)->path, path))
                return examined->attempt;
    return NULL;
}

// What to import so as to load this file: one of the user's names if it can be, else the file's own module.
static const char *import_name_for(Diagnosis *diagnosis, const Attempt *attempt, StrList names) {
    const char *file = path_is_absolute(attempt->request.name) ? attempt->request.name : attempt->caller;
    const char *module = file ? python_module_of_file(diagnosis->hosts, attempt->python, file) : "";
    size_t length = strcspn(module, ".");
    EACH (name, names)
        if (length && strncmp(*name, module, length) == 0 && strcspn(*name, ".") == length)
            return *name;
    return *module ? module : NULL;
}

static bool order_works(const Diagnosis *diagnosis, const Python *python, StrList order) {
    Diagnosis trial = {.arena = diagnosis->arena,
                       .machine = diagnosis->machine,
                       .loader = diagnosis->loader,
                       .hosts = diagnosis->hosts,
                       .search_folders = diagnosis->search_folders};
    Prediction prediction = python_predict(diagnosis->hosts, python, order);
    EACH (attempt, prediction.attempts)
        diagnose_attempt(&trial, *attempt);
    EACH (finding, trial.findings)
        if (is_clash(*finding))
            return false;
    return !prediction.obstacles.count && diagnosis_verdict(&trial) == VERDICT_LOADS;
}

static void advise_order(Diagnosis *diagnosis, const Python *python, StrList names, Finding *finding) {
    Arena *arena = diagnosis->arena;
    const Attempt *rival = first_loader_of(diagnosis, finding->dependency->module->path);
    const char *winner = rival && rival->python ? import_name_for(diagnosis, rival, names) : NULL;
    const char *loser = winner ? import_name_for(diagnosis, finding->attempt, names) : NULL;
    if (!loser || str_equal(winner, loser))
        return;
    finding_add_evidence(arena, finding, "loaded by",
                         str_format(arena, "%s, which is imported before %s", winner, loser));
    StrList order = STRINGS(arena, loser);
    EACH (name, names)
        if (!str_equal(*name, loser))
            PUSH(arena, order, *name);
    if (!order_works(diagnosis, python, order)) {
        finding_add_evidence(arena, finding, "order",
                             str_format(arena, "importing %s first does not help", loser));
        return;
    }
    finding_add_first_fix(
        arena, finding,
        (Fix){.summary = str_format(arena, "Import %s before %s. Both then work, with the same copy.", loser,
                                    winner),
              .command = str_format(arena, "import %s", str_join(arena, order, ", ")),
              .verified = VERIFIED_MODEL});
}

void advise_import_order(Diagnosis *diagnosis, const Python *python, StrList names) {
    EACH (finding, diagnosis->findings)
        if (is_clash(*finding) && (*finding)->attempt->python)
            advise_order(diagnosis, python, names, *finding);
}
