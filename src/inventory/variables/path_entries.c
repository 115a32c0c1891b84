#include "inventory/variables/path_entries.h"

#include "base/path.h"
#include "inventory/variables/places.h"
#include "inventory/variables/values.h"

static PathEntries read_entries(const Survey *survey, const char *path) {
    Arena *arena = survey->arena;
    PathEntries entries = {0};
    StrList texts = str_split(arena, path, ';');
    EACH (text, texts) {
        if (!*str_trim(arena, *text))
            continue;
        PathEntry entry = {.text = *text};
        const char *clean = variable_clean_path(survey, *text, &entry.flaws);
        entry.folder = path_resolve(arena, NULL, clean);
        // A real folder's name may hold a `%`.
        if (str_equal(clean, *text) && entry.folder && machine_has_folder(survey->machine, entry.folder))
            entry.flaws.count = 0;
        PUSH(arena, entries, entry);
    }
    return entries;
}

PathEntries path_entries_read(const Survey *survey, const char *path) {
    // It is asked for each missing DLL. Only with a `%` does the answer depend on other variables.
    if (!path || strchr(path, '%'))
        return read_entries(survey, path);
    Map *known = hosts_memo(survey->hosts, "entries of PATH");
    known->case_matters = true;
    PathEntries *entries = map_get(known, path);
    if (!entries) {
        entries = MAP_OBTAIN(survey->arena, known, str_copy(survey->arena, path), PathEntries);
        *entries = read_entries(survey, path);
    }
    return *entries;
}

bool path_entries_reach(PathEntries entries, const char *folder) {
    EACH (entry, entries)
        if (!entry->flaws.count && str_equal_nocase(entry->folder, folder))
            return true;
    return false;
}

const char *path_entry_as_saved(const Survey *survey, const char *saved_path, const PathEntry *entry) {
    StrList texts = str_split(survey->arena, saved_path, ';');
    EACH (text, texts)
        if (str_equal_nocase(*text, entry->text) ||
            str_equal_nocase(environment_expand(survey->arena, survey->environment, *text), entry->text))
            return *text;
    return NULL;
}

PathEntries path_entries(const Survey *survey) {
    return path_entries_read(survey, environment_get(survey->environment, "PATH"));
}

PathEntries path_entries_not_inherited(const Survey *survey) {
    PathEntries saved = path_entries_read(survey, variable_places(survey, "PATH").saved);
    PathEntries own = path_entries(survey);
    PathEntries terminal =
        path_entries_read(survey, environment_get(survey->hosts->choice.environment, "PATH"));
    PathEntries lacking = {0};
    EACH (entry, saved)
        if (entry->folder && !entry->flaws.count && !path_entries_reach(own, entry->folder) &&
            !path_entries_reach(terminal, entry->folder))
            PUSH(survey->arena, lacking, *entry);
    return lacking;
}

bool path_entry_holds(const Survey *survey, const PathEntry *entry, const char *file) {
    return entry->folder && machine_has_file(survey->machine, path_join(survey->arena, entry->folder, file));
}
