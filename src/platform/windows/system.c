#include "platform/system.h"

#include "base/str.h"
#include "base/unicode.h"
#include "platform/windows/wide.h"

#include <winternl.h>

bool platform_is_windows(void) {
    return true;
}

static void free_environment(void *block) {
    FreeEnvironmentStringsW(block);
}

Environment platform_environment(Arena *arena) {
    Environment environment = {0};
    wchar_t *block = GetEnvironmentStringsW();
    if (!block)
        arena_exhausted(arena);
    arena_own(arena, free_environment, block);
    Variable variable;
    for (const wchar_t *entry = block; *entry; entry += wcslen(entry) + 1)
        if (environment_parse_variable(arena, wide_to(arena, entry), &variable))
            PUSH(arena, environment, variable);
    return environment;
}

// GetVersionEx answers with what the manifest claims to support.
static const char *true_version(Arena *arena) {
    typedef LONG(WINAPI * GetVersionFunction)(OSVERSIONINFOW *);
    GetVersionFunction get_version = (GetVersionFunction)system_function(L"ntdll.dll", "RtlGetVersion");
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    if (!get_version || get_version(&version) != 0)
        return NULL;
    return str_format(arena, "%lu.%lu.%lu", version.dwMajorVersion, version.dwMinorVersion,
                      version.dwBuildNumber);
}

// Only Windows 10 and later run x64 programs on another processor, and they have this function.
static uint16_t native_machine(void) {
    typedef BOOL(WINAPI * QueryFunction)(HANDLE, USHORT *, USHORT *);
    QueryFunction query = (QueryFunction)system_function(L"kernel32.dll", "IsWow64Process2");
    USHORT process = 0;
    USHORT native = 0;
    return query && query(GetCurrentProcess(), &process, &native) ? native : IMAGE_FILE_MACHINE_AMD64;
}

WindowsSystem platform_windows_system(Arena *arena) {
    wchar_t folder[MAX_PATH] = L"C:\\Windows";
    GetSystemWindowsDirectoryW(folder, MAX_PATH);
    return (WindowsSystem){wide_to(arena, folder), true_version(arena), native_machine(), runs_under_wine()};
}

static void close_key(void *key) {
    RegCloseKey(key);
}

static void read_key(Arena *arena, Arena *scratch, HKEY handle, RegistryKey *key) {
    enum { LONGEST_NAME = 16384 };
    DWORD largest_data = 0;
    RegQueryInfoKeyW(handle, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, &largest_data, NULL, NULL);
    wchar_t *name = NEW_ARRAY(scratch, wchar_t, LONGEST_NAME);
    BYTE *data = NEW_ARRAY(scratch, BYTE, largest_data + 2);
    for (DWORD index = 0;; index++) {
        DWORD length = LONGEST_NAME;
        if (RegEnumKeyExW(handle, index, name, &length, NULL, NULL, NULL, NULL) != ERROR_SUCCESS)
            break;
        PUSH(arena, key->subkeys, wide_to(arena, name));
    }
    for (DWORD index = 0;; index++) {
        DWORD length = LONGEST_NAME;
        DWORD size = largest_data + 2;
        DWORD type = 0;
        if (RegEnumValueW(handle, index, name, &length, NULL, &type, data, &size) != ERROR_SUCCESS)
            break;
        PUSH(arena, key->values,
             registry_value_decode(arena, wide_to(arena, name), type, (Bytes){data, size}));
    }
}

RegistryKey platform_registry_key(Arena *arena, const char *path) {
    const char *user_path = str_after_nocase(path, "HKCU\\");
    const char *subkey = user_path ? user_path : str_after_nocase(path, "HKLM\\");
    RegistryKey key = {0};
    Arena *scratch = arena_create_child(arena);
    HKEY handle = NULL;
    if (subkey && RegOpenKeyExW(user_path ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE, wide_from(arena, subkey),
                                0, KEY_READ | KEY_WOW64_64KEY, &handle) == ERROR_SUCCESS) {
        arena_own(scratch, close_key, handle);
        key.exists = true;
        read_key(arena, scratch, handle, &key);
    }
    arena_destroy(scratch);
    return key;
}

Bytes platform_api_set_schema(void) {
    enum { API_SET_MAP_OFFSET = 0x68 }; // In the x64 process environment block.
    typedef const char *(WINAPI * GetBlockFunction)(void);
    GetBlockFunction get_block = (GetBlockFunction)system_function(L"ntdll.dll", "RtlGetCurrentPeb");
    const uint8_t *schema = NULL;
    if (get_block)
        memcpy((void *)&schema, get_block() + API_SET_MAP_OFFSET, sizeof schema);
    MEMORY_BASIC_INFORMATION region;
    if (!schema || !VirtualQuery(schema, &region, sizeof region) || region.State != MEM_COMMIT)
        return (Bytes){0};
    return (Bytes){schema, region.RegionSize - (size_t)(schema - (const uint8_t *)region.BaseAddress)};
}

static const char *from_counted(Arena *arena, UNICODE_STRING string) {
    return unicode_from_utf16(arena, (Bytes){(const uint8_t *)string.Buffer, string.Length});
}

StrList platform_known_dlls(Arena *arena, bool for_32_bit) {
    enum { QUERY_RIGHT = 1 };
    typedef LONG(WINAPI * OpenFunction)(HANDLE *, ACCESS_MASK, OBJECT_ATTRIBUTES *);
    typedef LONG(WINAPI * QueryFunction)(HANDLE, void *, ULONG, BOOLEAN, BOOLEAN, ULONG *, ULONG *);
    OpenFunction open_directory = (OpenFunction)system_function(L"ntdll.dll", "NtOpenDirectoryObject");
    QueryFunction query = (QueryFunction)system_function(L"ntdll.dll", "NtQueryDirectoryObject");

    wchar_t *path = wide_from(arena, for_32_bit ? "\\KnownDlls32" : "\\KnownDlls");
    USHORT size = (USHORT)(wcslen(path) * sizeof *path);
    UNICODE_STRING name = {size, size, path};
    OBJECT_ATTRIBUTES attributes = {.Length = sizeof attributes, .ObjectName = &name};
    StrList names = {0};
    HANDLE directory = NULL;
    if (!open_directory || !query || open_directory(&directory, QUERY_RIGHT, &attributes) != 0)
        return names;
    own_handle(arena, directory);
    struct {
        UNICODE_STRING name, type;
        char room[2048];
    } entry;
    for (ULONG position = 0; query(directory, &entry, sizeof entry, TRUE, FALSE, &position, NULL) == 0;)
        if (str_equal(from_counted(arena, entry.type), "Section"))
            PUSH(arena, names, from_counted(arena, entry.name));
    return names;
}
