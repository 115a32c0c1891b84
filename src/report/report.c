#include "report/report.h"

const char *basis_id(Basis basis) {
    static const char *const ids[] = {
        [BASIS_MODEL] = "model", [BASIS_OBSERVED] = "observed", [BASIS_LOG] = "log"};
    return ids[basis];
}

void report_set_verdict(Report *report, Verdict verdict) {
    static const int statuses[] = {
        [VERDICT_LOADS] = STATUS_LOADS, [VERDICT_FAILS] = STATUS_FAILS, [VERDICT_UNKNOWN] = STATUS_UNKNOWN};
    report->verdict = verdict;
    report->status = statuses[verdict];
}
