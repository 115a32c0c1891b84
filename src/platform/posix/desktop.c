#include "platform/desktop.h"

bool platform_started_from_explorer(Arena *arena) {
    (void)arena;
    return false;
}

const char *platform_temporary_path(Arena *arena, const char *extension) {
    (void)arena, (void)extension;
    return NULL;
}

bool platform_open_document(Arena *arena, const char *path) {
    (void)arena, (void)path;
    return false;
}

void platform_wait_for_enter(void) {
}
