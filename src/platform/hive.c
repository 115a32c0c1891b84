#include "platform/hive.h"

#ifdef DLLWHY_HAVE_HIVEX

#include <hivex.h>
#include <stdlib.h>

#include "base/str.h"

static void close_hive(void *hive) {
    hivex_close(hive);
}

Hive *hive_open(Arena *arena, const char *path) {
    hive_h *hive = hivex_open(path, 0);
    if (hive)
        arena_own(arena, close_hive, hive);
    return (Hive *)hive;
}

static void *owned(Arena *arena, void *memory) {
    arena_own(arena, free, memory);
    return memory;
}

RegistryKey hive_key(Arena *arena, Hive *hive, const char *path) {
    hive_h *handle = (hive_h *)hive;
    hive_node_h node = hivex_root(handle);
    StrList names = str_split(arena, path, '\\');
    EACH (name, names)
        node = node ? hivex_node_get_child(handle, node, *name) : 0;
    RegistryKey key = {.exists = node != 0};
    if (!node)
        return key;
    for (hive_node_h *child = owned(arena, hivex_node_children(handle, node)); child && *child; child++) {
        const char *name = owned(arena, hivex_node_name(handle, *child));
        if (name)
            PUSH(arena, key.subkeys, name);
    }
    for (hive_value_h *value = owned(arena, hivex_node_values(handle, node)); value && *value; value++) {
        hive_type type = hive_t_REG_NONE;
        size_t size = 0;
        const char *name = owned(arena, hivex_value_key(handle, *value));
        const uint8_t *data = owned(arena, hivex_value_value(handle, *value, &type, &size));
        if (name && data)
            PUSH(arena, key.values, registry_value_decode(arena, name, type, (Bytes){data, size}));
    }
    return key;
}

#else

Hive *hive_open(Arena *arena, const char *path) {
    (void)arena, (void)path;
    return NULL;
}

RegistryKey hive_key(Arena *arena, Hive *hive, const char *path) {
    (void)arena, (void)hive, (void)path;
    return (RegistryKey){0};
}

#endif
