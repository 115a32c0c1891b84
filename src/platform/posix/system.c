#include "platform/system.h"

#include <unistd.h>

bool platform_is_windows(void) {
    return false;
}

Environment platform_environment(Arena *arena) {
    Environment environment = {0};
    Variable variable;
    for (char **entry = environ; entry && *entry; entry++)
        if (environment_parse_variable(arena, *entry, &variable))
            PUSH(arena, environment, variable);
    return environment;
}

WindowsSystem platform_windows_system(Arena *arena) {
    (void)arena;
    return (WindowsSystem){0};
}

RegistryKey platform_registry_key(Arena *arena, const char *path) {
    (void)arena, (void)path;
    return (RegistryKey){0};
}

Bytes platform_api_set_schema(void) {
    return (Bytes){0};
}

StrList platform_known_dlls(Arena *arena, bool for_32_bit) {
    (void)arena, (void)for_32_bit;
    return (StrList){0};
}
