#include "platform/library.h"

#include "base/path.h"
#include "base/str.h"
#include "platform/windows/wide.h"

Library platform_open_library(Arena *arena, const char *name) {
    const wchar_t *wide_name = wide_from(arena, name);
    wchar_t *path = NEW_ARRAY(arena, wchar_t, LONGEST_PATH);
    GetSystemDirectoryW(path, LONGEST_PATH);
    SetCurrentDirectoryW(path); // Leaves the working folder, where any file may lie.
    HMODULE module =
        LoadLibraryExW(wide_name, NULL, path_is_absolute(name) ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
    if (module) {
        GetModuleFileNameW(module, path, LONGEST_PATH - 1);
        return (Library){.handle = module, .path = wide_to(arena, path)};
    }
    DWORD error = GetLastError();
    // Error 126 does not tell whether this file or one that it needs is missing.
    bool exists = SearchPathW(NULL, wide_name, NULL, LONGEST_PATH - 1, path, NULL) != 0;
    if (!exists && error == ERROR_MOD_NOT_FOUND)
        return (Library){0};
    const char *text =
        error == ERROR_MOD_NOT_FOUND ? "a DLL that it needs is missing" : windows_error_text(arena, error);
    return (Library){.path = exists ? wide_to(arena, path) : name,
                     .error = str_format(arena, "%s (error %lu)", text, error)};
}

LibraryFunction platform_library_function(Library library, const char *name) {
    return (LibraryFunction)GetProcAddress(library.handle, name);
}

_Noreturn void platform_end_at_once(void) {
    TerminateProcess(GetCurrentProcess(), 0);
    ExitProcess(0);
}
