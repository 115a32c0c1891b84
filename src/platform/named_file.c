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
