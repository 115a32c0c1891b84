// Failures whose cause is no file but a setting, a tool or a driver: the checks of `doctor` look for it here.
#include "base/path.h"
#include "doctor/checkup.h"
#include "doctor/llvm.h"
#include "explain/case.h"

// The variable is the cause wherever the log comes from. Only its own machine can tell where it is set.
static Finding *explain_link_mode(Diagnosis *diagnosis, const Case *failure) {
    Survey survey = survey_of_terminal(diagnosis);
    const char *dll = terms_get(&failure->terms, "dll");
    Llvm llvm = {.version = dll ? str_after_nocase(path_stem(diagnosis->arena, dll), "LLVM-") : NULL};
    Finding *finding = diagnosis_find(diagnosis, "llvm-no-shared-library", NULL);
    if (!finding && !failure->is_foreign)
        finding = llvm_check_link_mode(&survey, &llvm, SEVERITY_ERROR);
    return finding ? finding : llvm_add_link_mode_advice(diagnosis, llvm.version);
}

static bool is_wanted(Arena *arena, const Finding *finding, const char *wanted) {
    const char *cause = str_format(arena, "%s:%s", finding->code, finding->subject);
    StrList wildcards = str_split(arena, wanted, '|');
    EACH (wildcard, wildcards)
        if (finding->severity != SEVERITY_NOTE && str_matches(cause, *wildcard))
            return true;
    return false;
}

// The topic's other complaints have nothing to do with the log, so it reports to a diagnosis of its own.
static Finding *ask_doctor(Diagnosis *diagnosis, const char *topic, const char *wanted) {
    Diagnosis *aside =
        diagnosis_create(diagnosis->machine, diagnosis->hosts->choice, diagnosis->search_folders);
    Survey survey = survey_of_terminal(aside);
    checkup_run(&survey, topic);
    findings_sort(aside->arena, &aside->findings);
    EACH (finding, aside->findings) {
        if (!is_wanted(aside->arena, *finding, wanted))
            continue;
        Finding *known = diagnosis_find(diagnosis, (*finding)->code, (*finding)->subject);
        if (!known)
            PUSH(diagnosis->arena, diagnosis->findings, *finding);
        return known ? known : *finding;
    }
    return NULL;
}

static Finding *find_cause_here(Diagnosis *diagnosis, const Case *failure) {
    const Table *table = machine_table(diagnosis->machine, "logs/checks.tsv");
    EACH (row, table->rows)
        if (terms_satisfy(&failure->terms, table_field(table, *row, "when")))
            return ask_doctor(diagnosis, table_field(table, *row, "topic"),
                              table_field(table, *row, "findings"));
    return NULL;
}

bool case_check_settings(Diagnosis *diagnosis, const Case *failure) {
    bool is_link_mode = terms_satisfy(&failure->terms, "kind=llvm-shared");
    Finding *cause = is_link_mode           ? explain_link_mode(diagnosis, failure)
                     : !failure->is_foreign ? find_cause_here(diagnosis, failure)
                                            : NULL;
    if (!cause)
        return false;
    cause->severity = case_severity(failure);
    cause->is_root_cause = true;
    case_cite(diagnosis->arena, failure, cause);
    return true;
}
