#include "doctor/causes.h"

#include "base/path.h"
#include "doctor/path_entries.h"
#include "doctor/toolkits.h"
#include "doctor/variable_places.h"
#include "doctor/variable_values.h"
#include "doctor/variables.h"

static void lead_with(Diagnosis *diagnosis, Finding *cause, const Finding *symptom) {
    Findings *findings = &diagnosis->findings;
    size_t place = 0;
    while (findings->items[place] != cause)
        place++;
    for (; place; place--)
        findings->items[place] = findings->items[place - 1];
    findings->items[0] = cause;
    cause->is_root_cause = true;
    if (!symptom)
        return;
    if (symptom->severity < cause->severity)
        cause->severity = symptom->severity;
    finding_add_evidence(diagnosis->arena, cause, "explains",
                         str_format(diagnosis->arena, "why %s is not found", symptom->subject));
}

// The usable copy that lies below a toolkit's folder, or NULL.
static const char *copy_below(const Survey *survey, const Finding *symptom, const char *value) {
    const char *root = value ? survey_resolve(survey, value) : NULL;
    EACH (copy, symptom->copies)
        if (root && copy->fitness <= COPY_LACKS_DEPENDENCY && path_within(copy->path, root))
            return copy->path;
    return NULL;
}

// The toolkit that has a usable copy, or NULL.
static const Toolkit *toolkit_with_copy(const Survey *survey, const Finding *symptom, VariableRule rule) {
    Toolkits toolkits = symptom->copies.count ? toolkits_find(survey, rule.toolkit) : (Toolkits){0};
    EACH (toolkit, toolkits)
        if (copy_below(survey, symptom, toolkit->root))
            return toolkit;
    return NULL;
}

// A variable that is unset, or names another toolkit, is no fault; but it is one more way to the DLL.
static void offer_other_toolkit(const Survey *survey, Finding *symptom, const VariablePlaces *places,
                                const Toolkit *toolkit) {
    Arena *arena = survey->arena;
    if (!survey_find_below(survey, path_join(arena, toolkit->root, "bin"),
                           path_name(symptom->dependency->name)))
        return;
    finding_add_evidence(arena, symptom, "note",
                         str_format(arena, "The package looks where %s says, which is %s", places->name,
                                    places->process ? places->process : "not set"));
    Fix fix = variable_fix(
        arena, str_format(arena, "Or let %s name %s.", places->name, toolkit_title(arena, toolkit)),
        (VariableChange){.name = places->name, .value = toolkit->root});
    // Other software may rely on the present value, so this is for the user to choose.
    fix.variable = NULL;
    finding_add_fix(arena, symptom, fix);
}

static Finding *explain_by_variable(const Survey *survey, Finding *symptom, const char *name) {
    VariableRule rule = variable_rule(survey->machine, name);
    const Toolkit *toolkit = rule.toolkit ? toolkit_with_copy(survey, symptom, rule) : NULL;
    VariablePlaces places = variable_places(survey, name);
    bool is_flawed =
        rule.toolkit && places.process && variable_judge(survey, rule, places.process).flaws.count;
    if (!is_flawed && copy_below(survey, symptom, places.process))
        return NULL;
    if ((is_flawed && toolkit) || copy_below(survey, symptom, places.saved))
        return variable_check(survey, name, symptom->severity);
    if (toolkit && !rule.is_minor)
        offer_other_toolkit(survey, symptom, &places, toolkit);
    return NULL;
}

static Finding *explain(Diagnosis *diagnosis, Finding *symptom) {
    Survey survey = survey_of_attempt(diagnosis, symptom->attempt);
    Finding *cause = NULL;
    if (symptom->dependency->outcome == OUTCOME_ABSENT && dependency_searches_path(symptom->dependency))
        cause = path_explain_absence(&survey, path_name(symptom->dependency->name), symptom->severity);
    EACH (name, symptom->attempt->variables_read)
        if (!cause)
            cause = explain_by_variable(&survey, symptom, *name);
    return cause;
}

// Such a finding was left by the stage that met the failure, for this pass to complete.
static void complete_bare_finding(Diagnosis *diagnosis, Finding *finding) {
    Survey survey =
        finding->attempt ? survey_of_attempt(diagnosis, finding->attempt) : survey_of_terminal(diagnosis);
    Finding *whole = variable_check(&survey, finding->subject, finding->severity);
    if (whole && whole != finding) {
        // `doctor` had found the flaw before the failure showed what it leads to.
        finding_add_evidence(diagnosis->arena, whole, "so", finding->message);
        whole->severity = finding->severity < whole->severity ? finding->severity : whole->severity;
        diagnosis_remove(diagnosis, finding);
    }
    lead_with(diagnosis, whole ? whole : finding, NULL);
}

// Likewise one that says to remove a variable, but not from where.
static void complete_removal(Diagnosis *diagnosis, Finding *finding) {
    Survey survey = survey_of_terminal(diagnosis);
    VariablePlaces places = variable_places(&survey, finding->subject);
    VariableChange change = variable_removal(&places);
    change.homes |= HOME_PROCESS;
    const char *summary = finding->fixes.items[0].summary;
    finding->fixes.count = 0;
    finding_add_evidence(diagnosis->arena, finding, "set in",
                         variable_homes_text(diagnosis->arena, change.homes, change.cargo_config));
    variable_add_fixes(diagnosis->arena, finding, summary, change);
}

void causes_in_variables(Diagnosis *diagnosis) {
    Findings met = diagnosis->findings;
    DETACH(diagnosis->arena, met);
    EACH (entry, met) {
        Finding *finding = *entry;
        if (finding->severity == SEVERITY_NOTE || finding->is_about_elsewhere)
            continue;
        const VariableChange *change = finding->fixes.count ? finding->fixes.items[0].variable : NULL;
        if (str_equal(finding->code, "env-var-invalid") && !change)
            complete_bare_finding(diagnosis, finding);
        else if (change && change->edit == VARIABLE_REMOVE && !change->homes)
            complete_removal(diagnosis, finding);
        Finding *cause = finding->dependency && finding->attempt && !finding->dependency->module
                             ? explain(diagnosis, finding)
                             : NULL;
        if (cause)
            lead_with(diagnosis, cause, finding);
    }
}
