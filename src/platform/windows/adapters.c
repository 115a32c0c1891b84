#include "platform/adapters.h"

#include <windows.h>

#include <cfgmgr32.h>
#include <setupapi.h>

#include "base/str.h"
#include "platform/system.h"
#include "platform/windows/wide.h"

// Looked up at run time, so that commands which ask for no device never load SetupAPI.
typedef struct SetupApi {
    __typeof__(SetupDiGetClassDevsW) *open_set;
    __typeof__(SetupDiEnumDeviceInfo) *device_at;
    __typeof__(SetupDiGetDeviceRegistryPropertyW) *property;
    __typeof__(SetupDiDestroyDeviceInfoList) *close_set;
    __typeof__(CM_Get_DevNode_Status) *status;
} SetupApi;

typedef struct DeviceSet {
    SetupApi api;
    HDEVINFO handle;
} DeviceSet;

static void close_library(void *library) {
    FreeLibrary(library);
}

static void close_set(void *resource) {
    DeviceSet *set = resource;
    set->api.close_set(set->handle);
}

#define LOOK_UP(library, name) ((__typeof__(name) *)(void (*)(void))GetProcAddress((library), #name))

static bool open_api(Arena *arena, SetupApi *api) {
    HMODULE library = load_system_library(arena, "setupapi.dll");
    if (!library)
        return false;
    arena_own(arena, close_library, library);
    *api =
        (SetupApi){LOOK_UP(library, SetupDiGetClassDevsW), LOOK_UP(library, SetupDiEnumDeviceInfo),
                   LOOK_UP(library, SetupDiGetDeviceRegistryPropertyW),
                   LOOK_UP(library, SetupDiDestroyDeviceInfoList), LOOK_UP(library, CM_Get_DevNode_Status)};
    return api->open_set && api->device_at && api->property && api->close_set && api->status;
}

static const char *read_property(Arena *arena, const DeviceSet *set, SP_DEVINFO_DATA *device,
                                 DWORD property) {
    uint8_t data[4096]; // Twice what a list of ids may take.
    DWORD type = 0;
    DWORD size = 0;
    if (!set->api.property(set->handle, device, property, &type, data, sizeof data, &size))
        return "";
    const char *text = registry_value_decode(arena, "", type, (Bytes){data, size}).text;
    return text ? text : "";
}

static SystemDevice read_device(Arena *arena, const DeviceSet *set, SP_DEVINFO_DATA *device) {
    ULONG status = 0;
    ULONG problem = 0;
    bool has_problem =
        set->api.status(&status, &problem, device->DevInst, 0) == CR_SUCCESS && status & DN_HAS_PROBLEM;
    return (SystemDevice){
        .ids = str_format(arena, "%s\n%s", read_property(arena, set, device, SPDRP_HARDWAREID),
                          read_property(arena, set, device, SPDRP_COMPATIBLEIDS)),
        .class_guid = read_property(arena, set, device, SPDRP_CLASSGUID),
        .description = read_property(arena, set, device, SPDRP_DEVICEDESC),
        .service = read_property(arena, set, device, SPDRP_SERVICE),
        .driver_key = read_property(arena, set, device, SPDRP_DRIVER),
        .problem = has_problem ? problem : 0,
    };
}

// Either every PCI device, which includes cards that have no class for want of a driver, or the rest of
// the display class.
static bool add_devices(Arena *arena, Arena *scratch, SetupApi api, bool on_pci, SystemDevices *devices) {
    static const GUID display = {
        0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}};
    DeviceSet *set = NEW(scratch, DeviceSet);
    set->api = api;
    set->handle = on_pci ? api.open_set(NULL, L"PCI", NULL, DIGCF_PRESENT | DIGCF_ALLCLASSES)
                         : api.open_set(&display, NULL, NULL, DIGCF_PRESENT);
    // A virtual machine may have no PCI bus at all.
    if (set->handle == INVALID_HANDLE_VALUE)
        return on_pci && GetLastError() == ERROR_INVALID_DATA;
    arena_own(scratch, close_set, set);
    SP_DEVINFO_DATA entry = {.cbSize = sizeof entry};
    for (DWORD index = 0; api.device_at(set->handle, index, &entry); index++) {
        SystemDevice device = read_device(arena, set, &entry);
        if (on_pci || !str_after_nocase(device.ids, "PCI\\"))
            PUSH(arena, *devices, device);
    }
    return true;
}

bool platform_list_devices(Arena *arena, SystemDevices *devices) {
    *devices = (SystemDevices){0};
    Arena *scratch = arena_create_child(arena);
    SetupApi api;
    bool is_listed = open_api(scratch, &api) && add_devices(arena, scratch, api, true, devices) &&
                     add_devices(arena, scratch, api, false, devices);
    arena_destroy(scratch);
    return is_listed;
}
