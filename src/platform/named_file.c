#include "platform/named_file.h"

const char *map_named_file(Arena *arena, const char *path, Bytes *contents) {
    if (platform_file_info(arena, path).kind == FILE_FOLDER)
        return "is a folder, not a file";
    switch (platform_map_file(arena, path, contents)) {
    case ACCESS_OK:
        return NULL;
    case ACCESS_ABSENT:
        return "does not exist";
    case ACCESS_DENIED:
        return "cannot be read: access is denied";
    case ACCESS_LOCKED:
        return "is locked by another program";
    default:
        return "cannot be read";
    }
}

bool file_is_program_or_archive(Arena *arena, const char *path) {
    Arena *scratch = arena_create_child(arena);
    Bytes contents = {0};
    // Merely opening a pipe would disturb its reader.
    bool is_mapped =
        platform_file_info(scratch, path).size && platform_map_file(scratch, path, &contents) == ACCESS_OK;
    bool found = is_mapped && (bytes_start_with(contents, "MZ") || bytes_start_with(contents, "PK"));
    arena_destroy(scratch);
    return found;
}
