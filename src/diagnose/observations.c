#include "diagnose/observations.h"

#include "base/str.h"
#include "diagnose/causes.h"
#include "diagnose/trace/crashes.h"

void weigh_observed_success(Diagnosis *diagnosis, Finding *finding) {
    const Dependency *fault = finding->dependency;
    finding->leaves_doubt = false;
    if (finding->severity != SEVERITY_ERROR)
        return;
    if (diagnosis->machine->profile.is_wine &&
        (fault->missing.count || fault->kind == DEPENDENCY_FORWARDER)) {
        finding_add_evidence(diagnosis->arena, finding, "observed",
                             "Wine let the load pass, as it does with missing functions; Windows refuses it");
        return;
    }
    finding->severity = SEVERITY_NOTE;
    finding->fixes.count = 0;
    finding_add_evidence(diagnosis->arena, finding, "observed",
                         "the load succeeded all the same, and that is what counts");
}

static bool has_old_runtime(const Diagnosis *diagnosis, const Attempt *attempt) {
    EACH (finding, diagnosis->findings)
        if ((*finding)->attempt == attempt && str_equal((*finding)->code, "runtime-too-old"))
            return true;
    return false;
}

Finding *explain_observed_failure(Diagnosis *diagnosis, const Attempt *attempt, const Load *load) {
    Arena *arena = diagnosis->arena;
    const Table *table = machine_table(diagnosis->machine, "windows/load-errors.tsv");
    StrList row = rows_find(table->rows, str_format(arena, "%u", attempt->observed_error));
    const char *code = row.count ? table_field(table, row, "code") : "cannot-tell";
    bool is_foreseeable = !str_equal(code, "blocked-by-policy") && !str_equal(code, "out-of-commit");
    if (attempt->initialiser && !load_error(load))
        return explain_initialiser(diagnosis, attempt, load);
    if (is_foreseeable && (load_error(load) || has_old_runtime(diagnosis, attempt)))
        return NULL;

    Finding *finding = finding_for_dependency(arena, attempt, load->root);
    finding->code = code;
    finding->message =
        row.count
            ? str_format(arena, "%s did not load: %s", finding->subject, table_field(table, row, "meaning"))
            : str_format(arena, "%s did not load, and dllwhy cannot tell why", finding->subject);
    if (load->root->decisive.path)
        finding_add_evidence(arena, finding, "file", load->root->decisive.path);
    if (attempt->observed_error)
        finding_add_evidence(arena, finding, "observed",
                             str_format(arena, "Windows error %u", attempt->observed_error));
    const char *advice = table_field(table, row, "advice");
    if (!*advice)
        finding_add_evidence(arena, finding, "expected",
                             "by dllwhy's model, every DLL and function is there");
    finding_add_fix(arena, finding,
                    (Fix){.summary = *advice ? advice
                                             : "Save a snapshot with --save, and show it to the authors of "
                                               "the software or of dllwhy."});
    return finding;
}
