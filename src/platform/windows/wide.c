#include "platform/windows/wide.h"

#include "base/path.h"
#include "base/unicode.h"

wchar_t *wide_from(Arena *arena, const char *string) {
    return (wchar_t *)unicode_to_utf16(arena, string);
}

const char *wide_to(Arena *arena, const wchar_t *string) {
    return unicode_from_utf16(arena, (Bytes){(const uint8_t *)string, wcslen(string) * sizeof *string});
}

wchar_t *wide_path(Arena *arena, const char *path) {
    enum { LONGEST_PLAIN_FOLDER = MAX_PATH - 13 };
    if (strlen(path) > LONGEST_PLAIN_FOLDER && path_is_absolute(path) && !path_is_host_style(path)) {
        path = path_normalize(arena, path);
        if (!str_after(path, "\\\\"))
            path = str_format(arena, "\\\\?\\%s", path);
        else if (!str_after(path, "\\\\?\\"))
            path = str_format(arena, "\\\\?\\UNC%s", path + 1);
    }
    return wide_from(arena, path);
}

const char *windows_error_text(Arena *arena, DWORD error) {
    wchar_t text[512];
    DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    DWORD length = FormatMessageW(flags, NULL, error, 0, text, COUNT_OF(text), NULL);
    while (length && wcschr(L". \r\n", text[length - 1]))
        text[--length] = 0;
    return length ? wide_to(arena, text) : str_format(arena, "Windows error %lu", error);
}

static void close_handle(void *handle) {
    CloseHandle(handle);
}

void own_handle(Arena *arena, HANDLE handle) {
    arena_own(arena, close_handle, handle);
}

DWORD write_all(HANDLE file, Bytes contents) {
    for (DWORD written = 0; contents.size; contents = bytes_from(contents, written))
        if (!WriteFile(file, contents.data, (DWORD)bytes_head(contents, MAXLONG).size, &written, NULL))
            return GetLastError();
    return 0;
}

// Other reparse points, such as OneDrive's, are ordinary folders. Wine gives its host's links no tag.
bool is_link_entry(const WIN32_FIND_DATAW *entry) {
    return entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           (!entry->dwReserved0 || IsReparseTagNameSurrogate(entry->dwReserved0));
}

SystemFunction system_function(const wchar_t *dll, const char *name) {
    HMODULE module = GetModuleHandleW(dll);
    return module ? (SystemFunction)GetProcAddress(module, name) : NULL;
}

bool runs_under_wine(void) {
    return system_function(L"ntdll.dll", "wine_get_version") != NULL;
}

const char *system_folder(Arena *arena) {
    wchar_t folder[MAX_PATH] = {0};
    GetSystemDirectoryW(folder, MAX_PATH);
    return wide_to(arena, folder);
}

HMODULE load_system_library(Arena *arena, const char *dll) {
    const char *folder = system_folder(arena);
    return *folder ? LoadLibraryExW(wide_from(arena, path_join(arena, folder, dll)), NULL,
                                    LOAD_WITH_ALTERED_SEARCH_PATH)
                   : NULL;
}
