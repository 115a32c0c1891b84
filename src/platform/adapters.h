// The devices that may be graphics cards, as the running Windows lists them. Needs no vendor's driver.
#pragma once

#include "base/list.h"

#define DISPLAY_CLASS_GUID "{4d36e968-e325-11ce-bfc1-08002be10318}"

// Strings are "" where the device has no such property.
typedef struct SystemDevice {
    const char *ids; // Hardware ids, then compatible ids, separated by line breaks.
    const char *class_guid, *description, *service;
    const char *driver_key; // Below HKLM\SYSTEM\CurrentControlSet\Control\Class.
    unsigned problem;       // Device Manager's code, or 0.
} SystemDevice;

typedef LIST(SystemDevice) SystemDevices;

// The devices present on the PCI bus, and the display adapters on any other. False when they cannot be
// listed.
bool platform_list_devices(Arena *arena, SystemDevices *devices);
