#include "doctor/path_entries.h"

#include "base/path.h"
#include "doctor/variable_places.h"
#include "doctor/variable_values.h"

typedef struct Entry {
    const char *text;   // As PATH has it.
    const char *folder; // What was meant; NULL when that is no full path.
    StrList flaws;
} Entry;

typedef LIST(Entry) Entries;

static Entries read_entries(const Survey *survey, const char *path) {
    Arena *arena = survey->arena;
    Entries entries = {0};
    StrList texts = str_split(arena, path, ';');
    EACH (text, texts) {
        if (!*str_trim(arena, *text))
            continue;
        Entry entry = {.text = *text};
        const char *clean = variable_clean_path(survey, *text, &entry.flaws);
        entry.folder = path_resolve(arena, NULL, clean);
        // A real folder's name may hold a `%`.
        if (str_equal(clean, *text) && entry.folder && machine_has_folder(survey->machine, entry.folder))
            entry.flaws.count = 0;
        PUSH(arena, entries, entry);
    }
    return entries;
}

static bool has_folder(Entries entries, const char *folder) {
    EACH (entry, entries)
        if (!entry->flaws.count && str_equal_nocase(entry->folder, folder))
            return true;
    return false;
}

// The saved entry that gives this one, before or after expansion; or NULL.
static const char *saved_form(const Survey *survey, const char *saved_path, const Entry *entry) {
    StrList texts = str_split(survey->arena, saved_path, ';');
    EACH (text, texts)
        if (str_equal_nocase(*text, entry->text) ||
            str_equal_nocase(environment_expand(survey->arena, survey->environment, *text), entry->text))
            return *text;
    return NULL;
}

// So that an entry which several checks meet is reported once.
static Finding *finding_for(const Survey *survey, const char *code, Severity severity, const Entry *entry,
                            const char *message) {
    Diagnosis *diagnosis = survey->diagnosis;
    const char *cause = str_format(survey->arena, "PATH|%s", entry->text);
    Finding *finding = map_get(&diagnosis->findings_by_cause, cause);
    if (!finding) {
        finding = diagnosis_add(diagnosis, code, severity, "PATH", message);
        map_put(survey->arena, &diagnosis->findings_by_cause, cause, finding);
    }
    if (severity < finding->severity)
        finding->severity = severity;
    return finding;
}

static Finding *report_entry(const Survey *survey, const Entry *entry, Severity severity) {
    Arena *arena = survey->arena;
    const char *flaws = entry->flaws.count ? str_enumerate(arena, entry->flaws, entry->flaws.count)
                                           : "names a folder that does not exist";
    Finding *finding = finding_for(survey, "env-var-invalid", severity, entry,
                                   str_format(arena, "an entry of PATH %s", flaws));
    if (finding->fixes.count)
        return finding;
    VariablePlaces places = variable_places(survey, "PATH");
    const char *of_user = saved_form(survey, places.user, entry);
    const char *of_machine = saved_form(survey, places.machine, entry);
    bool exists = entry->folder && machine_has_folder(survey->machine, entry->folder);
    VariableChange change = {.name = "PATH",
                             .edit = VARIABLE_ENTRY_REPLACE,
                             .value = exists ? entry->folder : NULL,
                             .old_entry = of_user      ? of_user
                                          : of_machine ? of_machine
                                                       : entry->text,
                             .homes =
                                 HOME_PROCESS | (of_user ? HOME_USER : 0) | (of_machine ? HOME_MACHINE : 0)};
    finding_add_evidence(arena, finding, "entry", entry->text);
    if (exists)
        finding_add_evidence(arena, finding, "should be", entry->folder);
    finding_add_evidence(arena, finding, "set in", variable_homes_text(arena, change.homes, NULL));
    const char *summary = exists ? "Put the folder on PATH, written plainly."
                                 : str_format(arena, "Remove %s from PATH.", entry->text);
    variable_add_fixes(arena, finding, summary, change);
    return finding;
}

static Finding *report_stale(const Survey *survey, const Entry *entry, Severity severity) {
    Arena *arena = survey->arena;
    Finding *finding = finding_for(survey, "env-stale", severity, entry,
                                   "PATH was changed after this terminal was opened, so it lacks a folder");
    if (finding->fixes.count)
        return finding;
    finding_add_evidence(arena, finding, "saved", entry->folder);
    VariableChange change = {
        .name = "PATH", .edit = VARIABLE_ENTRY_FIRST, .value = entry->folder, .homes = HOME_PROCESS};
    variable_add_fixes(arena, finding, STALE_ADVICE, change);
    return finding;
}

// Saved, and in neither this process nor the terminal. A program that cuts its own PATH down is not stale.
static Entries entries_not_inherited(const Survey *survey) {
    Entries saved = read_entries(survey, variable_places(survey, "PATH").saved);
    Entries own = read_entries(survey, environment_get(survey->environment, "PATH"));
    Entries terminal =
        read_entries(survey, environment_get(survey->diagnosis->hosts->choice.environment, "PATH"));
    Entries lacking = {0};
    EACH (entry, saved)
        if (entry->folder && !entry->flaws.count && !has_folder(own, entry->folder) &&
            !has_folder(terminal, entry->folder))
            PUSH(survey->arena, lacking, *entry);
    return lacking;
}

static bool holds(const Survey *survey, const Entry *entry, const char *file) {
    return entry->folder && machine_has_file(survey->machine, path_join(survey->arena, entry->folder, file));
}

Finding *path_explain_absence(const Survey *survey, const char *file, Severity severity) {
    Entries lacking = entries_not_inherited(survey);
    EACH (entry, lacking)
        if (holds(survey, entry, file))
            return report_stale(survey, entry, severity);
    Entries entries = read_entries(survey, environment_get(survey->environment, "PATH"));
    EACH (entry, entries)
        if (entry->flaws.count && holds(survey, entry, file))
            return report_entry(survey, entry, severity);
    return NULL;
}

void path_check_entries(const Survey *survey, const char *words) {
    StrList patterns = str_split(survey->arena, words, '|');
    Entries entries = read_entries(survey, environment_get(survey->environment, "PATH"));
    EACH (entry, entries) {
        if (words && !str_matches_any(entry->text, patterns))
            continue;
        bool is_dead = words && entry->folder && survey_can_see(survey, entry->folder) &&
                       !machine_has_folder(survey->machine, entry->folder);
        if (is_dead || (entry->flaws.count && !has_folder(entries, entry->folder)))
            report_entry(survey, entry, SEVERITY_WARNING);
    }
    Entries lacking = words ? entries_not_inherited(survey) : (Entries){0};
    EACH (entry, lacking)
        if (str_matches_any(entry->text, patterns) && machine_has_folder(survey->machine, entry->folder))
            report_stale(survey, entry, SEVERITY_WARNING);
}

void path_add_first_fixes(const Survey *survey, Finding *finding, const char *file) {
    const char *folder = path_parent(survey->arena, file);
    VariableChange change = {.name = "PATH", .edit = VARIABLE_ENTRY_FIRST, .value = folder};
    // A new terminal's PATH starts with the machine's entries, so no entry of the user's can get ahead of
    // one.
    Entries of_machine = read_entries(survey, variable_places(survey, "PATH").machine);
    EACH (entry, of_machine)
        if (str_equal_nocase(entry->folder, folder))
            change.homes = HOME_PROCESS | HOME_MACHINE;
    variable_add_fixes(
        survey->arena, finding,
        str_format(survey->arena, "Put this folder first on PATH, for its %s.", path_name(file)), change);
}
