#include "hosts/program_search.h"

#include "base/path.h"

#define RUNNABLE ".com;.exe;.bat;.cmd"

typedef struct Search {
    Machine *machine;
    const char *working_folder;
    StrList folders, endings;
} Search;

static const char *find(const Search *search, const char *name) {
    Arena *arena = search->machine->arena;
    StrList folders = path_has_separator(name) ? STRINGS(arena, ".") : search->folders;
    EACH (entry, folders) {
        const char *folder = path_resolve(arena, search->working_folder, *entry);
        EACH (ending, search->endings) {
            const char *path = path_resolve(arena, folder, str_format(arena, "%s%s", name, *ending));
            if (path && machine_has_file(search->machine, path))
                return path;
        }
    }
    return NULL;
}

const char *program_as_shell_finds(Machine *machine, Environment environment, const char *working_folder,
                                   const char *name) {
    Arena *arena = machine->arena;
    Search search = {machine, working_folder};
    if (!environment_get(environment, "NoDefaultCurrentDirectoryInExePath"))
        PUSH(arena, search.folders, ".");
    strings_extend(arena, &search.folders, environment_unquoted_path_entries(arena, environment));

    if (*path_extension(name))
        PUSH(arena, search.endings, "");
    const char *given = environment_get(environment, "PATHEXT");
    StrList runnable = str_split(arena, RUNNABLE, ';');
    StrList endings = str_split(arena, str_is_empty(given) ? RUNNABLE : str_lower(arena, given), ';');
    EACH (ending, endings)
        if (strings_contain(runnable, *ending))
            PUSH(arena, search.endings, *ending);
    return find(&search, name);
}

const char *program_as_process_finds(Machine *machine, const Process *parent, const char *name) {
    Arena *arena = machine->arena;
    Search search = {machine, parent->working_folder,
                     STRINGS(arena, path_parent(arena, parent->executable), ".", machine_system32(machine),
                             machine->profile.windows_folder),
                     STRINGS(arena, *path_extension(name) ? "" : ".exe")};
    strings_extend(arena, &search.folders, environment_path_entries(arena, parent->environment));
    return find(&search, name);
}
