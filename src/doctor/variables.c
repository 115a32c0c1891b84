#include "doctor/variables.h"

#include "base/text.h"
#include "doctor/toolkits.h"
#include "doctor/variable_places.h"
#include "doctor/variable_values.h"

typedef struct Examination {
    const Survey *survey;
    VariableRule rule;
    VariablePlaces places;
    const char *value; // In effect; NULL when unset.
    ValueVerdict verdict, saved_verdict;
} Examination;

// The stage that met the failure may have left a finding that only names the variable.
static Finding *open_finding(const Examination *exam, const char *code, Severity severity,
                             const char *message) {
    Diagnosis *diagnosis = exam->survey->diagnosis;
    Finding *finding = diagnosis_find(diagnosis, "env-var-invalid", exam->places.name);
    if (!finding)
        finding = diagnosis_add(diagnosis, code, severity, exam->places.name, message);
    finding->code = code;
    finding->message = message;
    finding->fixes.count = 0;
    finding->is_root_cause = true;
    return finding;
}

static const char *digits_of(Arena *arena, const char *text) {
    Text digits = {.arena = arena};
    for (; *text; text++)
        if (*text >= '0' && *text <= '9')
            text_add_char(&digits, *text);
    return text_string(&digits);
}

// A value from an installed toolkit. A name with a version in it, such as CUDA_PATH_V11_8, takes no other.
static const char *value_from_toolkits(const Examination *exam) {
    Arena *arena = exam->survey->arena;
    const char *wanted = digits_of(arena, exam->places.name);
    Toolkits toolkits = toolkits_find(exam->survey, exam->rule.toolkit);
    EACH (toolkit, toolkits) {
        const char *release = toolkit->version ? version_release(arena, toolkit->version) : "";
        if (!toolkit->root || (*wanted && !str_equal(wanted, digits_of(arena, release))))
            continue;
        const char *meant = variable_judge(exam->survey, exam->rule, toolkit->root).meant;
        if (meant)
            return meant;
    }
    return NULL;
}

static Finding *report_stale(const Examination *exam, Severity severity) {
    Arena *arena = exam->survey->arena;
    const VariablePlaces *places = &exam->places;
    const char *message =
        exam->value
            ? str_format(
                  arena,
                  "%s in this terminal is not the saved value: it may have been opened before the change",
                  places->name)
            : str_format(arena, "%s is saved, but this terminal was opened before that and lacks it",
                         places->name);
    Finding *finding = open_finding(exam, "env-stale", severity, message);
    if (exam->value)
        finding_add_evidence(arena, finding, "here",
                             exam->verdict.flaws.count
                                 ? str_format(arena, "%s  (%s)", exam->value, exam->verdict.flaws.items[0])
                                 : exam->value);
    finding_add_evidence(arena, finding, "saved", places->saved);
    VariableChange change = {.name = places->name, .value = places->saved, .homes = HOME_PROCESS};
    variable_add_fixes(arena, finding, STALE_ADVICE, change);
    return finding;
}

static unsigned homes_of_flaw(const Examination *exam) {
    const VariablePlaces *places = &exam->places;
    const char *values[] = {places->process, places->cargo};
    const unsigned their_homes[] = {HOME_PROCESS, HOME_CARGO};
    unsigned homes = 0;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (values[i] && variable_judge(exam->survey, exam->rule, values[i]).flaws.count)
            homes |= their_homes[i];
    if (exam->saved_verdict.flaws.count) {
        homes |= places->user ? HOME_USER : HOME_MACHINE;
        if (str_equal(places->user, places->machine))
            homes |= HOME_MACHINE;
    }
    return homes;
}

static Finding *report_invalid(const Examination *exam, Severity severity) {
    Arena *arena = exam->survey->arena;
    const VariablePlaces *places = &exam->places;
    bool is_in_effect = exam->verdict.flaws.count;
    ValueVerdict verdict = is_in_effect ? exam->verdict : exam->saved_verdict;
    const char *right = exam->verdict.meant ? exam->verdict.meant : exam->saved_verdict.meant;
    if (!right)
        right = value_from_toolkits(exam);

    const char *message = str_format(arena, "%s%s %s", is_in_effect ? "" : "the saved ", places->name,
                                     str_enumerate(arena, verdict.flaws, verdict.flaws.count));
    Finding *finding = open_finding(exam, "env-var-invalid", severity, message);
    VariableChange change = {.name = places->name,
                             .edit = right ? VARIABLE_SET : VARIABLE_REMOVE,
                             .value = right,
                             .homes = homes_of_flaw(exam),
                             .cargo_config = places->cargo_config};
    finding_add_evidence(arena, finding, "value", is_in_effect ? exam->value : places->saved);
    if (right)
        finding_add_evidence(arena, finding, "should be", right);
    finding_add_evidence(arena, finding, "set in",
                         variable_homes_text(arena, change.homes, change.cargo_config));
    const char *summary =
        right ? str_format(arena, "Give %s the right value.", places->name)
              : str_format(arena, "Remove %s: nothing is installed that it could name.", places->name);
    variable_add_fixes(arena, finding, summary, change);
    return finding;
}

static Finding *already_reported(const Diagnosis *diagnosis, const char *name) {
    EACH (finding, diagnosis->findings)
        if (str_after((*finding)->code, "env-") && str_equal_nocase((*finding)->subject, name) &&
            (*finding)->fixes.count && (*finding)->fixes.items[0].variable)
            return *finding;
    return NULL;
}

Finding *variable_check(const Survey *survey, const char *name, Severity severity) {
    Examination exam = {.survey = survey, .rule = variable_rule(survey->machine, name)};
    Finding *earlier = already_reported(survey->diagnosis, name);
    if (!exam.rule.toolkit || earlier)
        return earlier;
    exam.places = variable_places(survey, name);
    exam.value = variable_in_effect(&exam.places);
    const char *saved = exam.places.saved;
    if (exam.value)
        exam.verdict = variable_judge(survey, exam.rule, exam.value);
    if (saved)
        exam.saved_verdict = variable_judge(survey, exam.rule, saved);
    bool is_saved_sound = saved && !exam.saved_verdict.flaws.count;
    bool is_from_cargo = exam.value && exam.value == exam.places.cargo;

    if (exam.verdict.flaws.count) {
        // A malformed value that was not inherited was given on purpose, and is not just out of date.
        bool is_inherited =
            str_equal(exam.value, environment_get(survey->machine->profile.environment, name));
        if (is_saved_sound && !is_from_cargo && (is_inherited || exam.verdict.is_only_dead))
            return report_stale(&exam, severity);
        return report_invalid(&exam, severity);
    }
    if (exam.saved_verdict.flaws.count)
        return report_invalid(&exam, severity_at_most(severity, SEVERITY_WARNING));
    if (!saved || is_from_cargo || str_equal_nocase(saved, exam.value))
        return NULL;
    // Two sound values: people switch toolkits in one terminal on purpose.
    return report_stale(&exam, exam.value ? SEVERITY_NOTE : severity);
}
