// One fault leaves many lines in a log: the loader's, each importer's, the program's, and an exit status.
#include <string.h>

#include "base/path.h"
#include "explain/case.h"

static bool is_load(const Case *failure) {
    return terms_satisfy(&failure->terms, "kind=load|bare|entry-point|stub|probe|repaired");
}

static bool names_culprit(const Case *failure) {
    return terms_get(&failure->terms, "dll") || terms_get(&failure->terms, "symbol");
}

// Whether `file` is what the case was loading: its file, or its module's.
static bool is_target(const Case *failure, const char *file) {
    const char *module = terms_get(&failure->terms, "module");
    if (!file)
        return false;
    const char *rest = module ? str_after_nocase(file, module) : NULL;
    return (rest && *rest == '.') || str_equal_nocase(file, terms_get(&failure->terms, "file"));
}

static bool is_nameless(const Case *failure) {
    return !names_culprit(failure) && !terms_get(&failure->terms, "target");
}

static bool agree(const Case *a, const Case *b) {
    return !a->sighting.error || a->sighting.error == b->sighting.error;
}

// The outermost file on the way to the cause.
static const char *outermost(const Case *cause) {
    return cause->importers.count ? cause->importers.items[0] : terms_get(&cause->terms, "file");
}

static bool follows_from(const Case *symptom, const Case *cause) {
    const char *dll = terms_get(&symptom->terms, "dll");
    if (str_equal(cause->sighting.kind, "probe"))
        return false;
    if (str_equal(symptom->sighting.kind, "probe"))
        return str_equal_nocase(dll, terms_get(&cause->terms, "dll")) || is_target(cause, dll) ||
               strings_contain_nocase(cause->importers, dll);
    if (is_nameless(symptom))
        return agree(symptom, cause) &&
               (!is_nameless(cause) || !str_equal(cause->sighting.kind, SIGHTING_BARE));
    if (!names_culprit(symptom) && names_culprit(cause))
        return is_target(symptom, outermost(cause)) || is_target(symptom, terms_get(&cause->terms, "dll")) ||
               is_target(symptom, terms_get(&cause->terms, "file"));
    if (!names_culprit(symptom))
        return agree(symptom, cause) && is_target(cause, terms_get(&symptom->terms, "file")) &&
               (cause < symptom || !symptom->sighting.error);
    return !terms_get(&symptom->terms, "symbol") && names_culprit(cause) && dll &&
           str_equal_nocase(dll, outermost(cause));
}

static void absorb(Arena *arena, Case *cause, Case *symptom) {
    const char *importer = terms_get(&symptom->terms, "file");
    symptom->is_settled = true;
    if (!importer || !names_culprit(symptom) || str_equal(symptom->sighting.kind, "probe"))
        return;
    StrList importers = STRINGS(arena, importer);
    strings_extend(arena, &importers, cause->importers);
    cause->importers = importers;
}

void cases_drop_symptoms(Arena *arena, Cases *cases) {
    LIST(Case *) loads = {0};
    EACH (failure, *cases)
        if (!failure->is_settled && is_load(failure))
            PUSH(arena, loads, failure);
    EACH (symptom, loads)
        EACH (cause, loads)
            if (symptom != cause && !(*cause)->is_settled && follows_from(*symptom, *cause))
                absorb(arena, *cause, *symptom);
}

static bool explains(const Finding *finding, const Case *failure) {
    const char *dll = terms_get(&failure->terms, "dll");
    bool is_fatal = finding->severity == SEVERITY_ERROR;
    if (!is_fatal && case_severity(failure) == SEVERITY_ERROR && !finding->leaves_doubt)
        return false;
    if (is_nameless(failure))
        return is_fatal;
    if (str_equal_nocase(finding->subject, dll) || (!dll && is_target(failure, finding->subject)))
        return true;
    EACH (file, finding->needed_by)
        if (dll ? str_equal_nocase(*file, dll) : is_target(failure, *file))
            return true;
    return false;
}

bool case_is_explained(const Diagnosis *diagnosis, const Case *failure) {
    if (!is_load(failure))
        return false;
    EACH (finding, diagnosis->findings)
        if (((*finding)->attempt || (*finding)->is_root_cause || !is_nameless(failure)) &&
            explains(*finding, failure))
            return true;
    return false;
}
