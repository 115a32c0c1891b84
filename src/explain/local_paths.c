#include "explain/local_paths.h"

#include "base/path.h"
#include "platform/input.h"

enum { DEEPEST = 64 };

static Rows observe_drive(Machine *machine, const char *drive, void *context) {
    (void)context;
    Rows rows = {0};
    bool is_remote = machine->profile.kind == MACHINE_LIVE && platform_is_network_drive(*drive);
    PUSH(machine->arena, rows, STRINGS(machine->arena, is_remote ? "network" : "local"));
    return rows;
}

static bool is_on_local_drive(Machine *machine, const char *path) {
    if (!path_is_absolute(path) || path[1] != ':' || strpbrk(path + 2, ":*"))
        return false;
    const char *drive = str_lower(machine->arena, str_copy_n(machine->arena, path, 2));
    return rows_find(machine_observe(machine, "drive", drive, observe_drive, NULL).rows, "local").count;
}

// MSYS2 and Cygwin write /c/x and /cygdrive/c/x, and Python's tools ~\x.
static const char *as_windows_writes(Machine *machine, const char *path) {
    const char *rest = str_after(path, "/cygdrive");
    rest = rest ? rest : path;
    if (str_matches(rest, "/?/*"))
        return str_format(machine->arena, "%c:%s", rest[1], rest + 2);
    const char *profile = environment_get(machine->profile.environment, "USERPROFILE");
    if (profile && path[0] == '~' && path_is_separator(path[1]))
        return path_join(machine->arena, profile, path + 2);
    const char *after_prefix = str_after(path, "\\?\\"); // Markdown ate a backslash.
    return after_prefix ? after_prefix : path;
}

static size_t plain_length(const char *name) {
    size_t length = 0;
    while (name[length] && name[length] != '?' && (uint8_t)name[length] < 0x80)
        length++;
    return length;
}

// A name that is not ASCII may have passed through any code page. It stands for the one entry that starts
// with the same plain letters, and then also leaves ASCII.
static const char *ungarble(Machine *machine, const char *folder, const char *name, bool is_last) {
    size_t plain = plain_length(name);
    const char *exact = path_join(machine->arena, folder, name);
    if (!name[plain] || machine_file(machine, exact).kind == (is_last ? FILE_REGULAR : FILE_FOLDER))
        return exact;
    const char *pattern =
        str_format(machine->arena, "%.*s?*%s", (int)plain, name, is_last ? path_extension(name) : "\\");
    FolderEntries entries = machine_list(machine, folder, pattern);
    const char *found = NULL;
    EACH (entry, entries) {
        if (plain_length(entry->name) != plain)
            continue;
        if (found)
            return NULL;
        found = path_join(machine->arena, folder, entry->name);
    }
    return found;
}

const char *local_file(Machine *machine, const char *working_folder, const char *written) {
    Arena *arena = machine->arena;
    if (!written || machine->profile.kind == MACHINE_CLEAN)
        return NULL;
    const char *path = path_resolve(arena, working_folder, as_windows_writes(machine, written));
    if (!path || !is_on_local_drive(machine, path))
        return NULL;
    StrList names = str_split(arena, path + 3, '\\');
    const char *found = names.count <= DEEPEST ? str_copy_n(arena, path, 3) : NULL;
    for (size_t i = 0; found && i < names.count; i++)
        found = ungarble(machine, found, names.items[i], i + 1 == names.count);
    return found && machine_has_file(machine, found) ? found : NULL;
}
