// --allow and --strict: the user's own weighing of the findings.
#include "commands/commands.h"

static bool is_allowed(Job *job, const Finding *finding) {
    EACH (pattern, job->options->values[OPTION_ALLOW])
        if (str_matches(finding->subject, *pattern) ||
            str_matches(finding->subject, str_format(job->arena, "%s.dll", *pattern)))
            return true;
    return false;
}

void apply_strictness(Job *job) {
    EACH (entry, job->diagnosis->findings) {
        Finding *finding = *entry;
        if (is_allowed(job, finding)) {
            finding->severity = SEVERITY_NOTE;
            finding->leaves_doubt = false;
            finding->fixes.count = 0;
            finding->group = "allowed";
            finding_add_evidence(job->arena, finding, "accepted", "by --allow");
        } else if (finding->severity == SEVERITY_WARNING && option_is_set(job->options, OPTION_STRICT)) {
            finding->severity = SEVERITY_ERROR;
            finding_add_evidence(job->arena, finding, "strict",
                                 "a warning, which --strict counts as a failure");
        }
    }
}
