#include "snapshot/gaps.h"

#include "base/str.h"

enum { GAPS_SHOWN = 4 };

static bool was_found_then(const Consultation *saved, const Finding *finding) {
    if (saved)
        EACH (cause, saved->causes)
            if (str_equal(strings_at(*cause, 0), finding->code) &&
                str_equal_nocase(strings_at(*cause, 1), finding->subject))
                return true;
    return false;
}

bool gaps_change_nothing(const Consultation *saved, Verdict verdict, Findings findings) {
    EACH (finding, findings)
        if (!was_found_then(saved, *finding))
            return false;
    return saved && str_equal(saved->verdict, verdict_id(verdict));
}

static Finding *describe_gaps(Arena *arena, StrList gaps) {
    Finding *finding = finding_create(arena, "cannot-tell", SEVERITY_WARNING, "snapshot",
                                      str_format(arena, "the snapshot does not say %s", gaps.items[0]));
    finding->leaves_doubt = true;
    finding->is_root_cause = true;
    for (size_t i = 1; i < gaps.count && i < GAPS_SHOWN; i++)
        finding_add_evidence(arena, finding, "nor", gaps.items[i]);
    if (gaps.count > GAPS_SHOWN)
        finding_add_evidence(arena, finding, "nor",
                             str_format(arena, "%zu more, which --json lists", gaps.count - GAPS_SHOWN));
    finding_add_fix(
        arena, finding,
        (Fix){.summary =
                  "To settle it, ask for a new snapshot, saved by the newest dllwhy with the same options."});
    return finding;
}

Findings gaps_findings(Arena *arena, const Consultation *saved, Findings findings, StrList gaps,
                       const char *guess) {
    Findings standing = {0};
    Finding *doubt = describe_gaps(arena, gaps);
    PUSH(arena, standing, doubt);
    bool is_doubtful_too = false;
    EACH (finding, findings) {
        is_doubtful_too |= (*finding)->leaves_doubt;
        if (was_found_then(saved, *finding))
            PUSH(arena, standing, *finding);
    }
    if (guess && !is_doubtful_too)
        finding_add_evidence(arena, doubt, "otherwise",
                             str_format(arena, "if none of that matters, %s", guess));
    findings_sort(arena, &standing);
    return standing;
}
