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

bool case_check_settings(Diagnosis *diagnosis, const Case *failure) {
    Finding *cause =
        terms_satisfy(&failure->terms, "kind=llvm-shared") ? explain_link_mode(diagnosis, failure) : NULL;
    if (!cause)
        return false;
    cause->severity = case_severity(failure);
    cause->is_root_cause = true;
    case_cite(diagnosis->arena, failure, cause);
    return true;
}
