#include "wheels/collisions.h"

#include "base/path.h"
#include "knowledge/catalogue.h"
#include "loader/api_sets.h"
#include "wheels/dependencies.h"

typedef struct Bundled {
    const Bundle *wheel;
    const char *member;
} Bundled;

static void warn(Diagnosis *diagnosis, Bundled dll, const char *reason) {
    Arena *arena = diagnosis->arena;
    const char *name = path_name(dll.member);
    if (diagnosis_find(diagnosis, "dll-name-conflict", name) ||
        diagnosis_find(diagnosis, "debug-runtime", name))
        return;
    Finding *finding = diagnosis_add(
        diagnosis, "dll-name-conflict", SEVERITY_WARNING, name,
        str_format(arena, "%s is bundled under a name that %s: whichever is loaded first serves both", name,
                   reason));
    finding->group = reason;
    finding_add_evidence(arena, finding, "wheel", path_name(dll.wheel->argument));
    finding_add_fix(
        arena, finding,
        (Fix){
            .summary =
                "Let `delvewheel repair` bundle it, which gives each DLL a name that no other package has."});
}

// Completes "a name that ...", or is NULL for a name of the wheel's own.
static const char *who_else_uses(Machine *machine, const Bundle *wheel, const char *name) {
    if (dll_name_without_hash(machine->arena, name) != name ||
        distribution_supplies(machine, wheel->distribution, name))
        return NULL;
    if (rows_find(machine_table(machine, "windows/system-dlls.tsv")->rows, name).count)
        return "Windows uses too";
    StrList common =
        table_words(machine->arena, machine_table(machine, "wheels/common-names.tsv"), "common", "names");
    return catalogue_find(machine, name).count || str_matches_any(name, common) ? "other packages use too"
                                                                                : NULL;
}

static bool is_same_file(const Bundled *a, const Bundled *b) {
    return str_equal(map_get(&a->wheel->checksums, a->member), map_get(&b->wheel->checksums, b->member));
}

// Only a DLL that is asked for by its bare name can be mistaken for another.
static Map imported_names(const Diagnosis *diagnosis) {
    Map names = {0};
    EACH (examined, diagnosis->examined)
        EACH (module, examined->load->modules)
            if (!(*module)->is_system)
                EACH (dependency, (*module)->dependencies)
                    map_add(diagnosis->arena, &names, (*dependency)->name);
    return names;
}

void collisions_check(Diagnosis *diagnosis, const Installation *installation) {
    Arena *arena = diagnosis->arena;
    Map imported = imported_names(diagnosis);
    Map first_of_name = {0};
    EACH (wheel, installation->wheels) {
        EACH (member, (*wheel)->binaries) {
            const char *name = path_name(*member);
            // Windows answers for an API set itself, whatever is bundled.
            if (!map_get(&imported, name) || is_api_set_name(name))
                continue;
            Bundled *dll = NEW(arena, Bundled);
            *dll = (Bundled){*wheel, *member};
            const Bundled *first = map_get(&first_of_name, name);
            const char *reason =
                first && first->wheel != *wheel && !is_same_file(first, dll)
                    ? str_format(arena, "%s gives to another file", first->wheel->distribution)
                    : who_else_uses(diagnosis->machine, *wheel, name);
            if (reason)
                warn(diagnosis, *dll, reason);
            if (!first)
                map_put(arena, &first_of_name, name, dll);
        }
    }
}
