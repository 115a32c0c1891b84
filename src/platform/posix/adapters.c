#include "platform/adapters.h"

bool platform_list_devices(Arena *arena, SystemDevices *devices) {
    (void)arena;
    *devices = (SystemDevices){0};
    return false;
}
