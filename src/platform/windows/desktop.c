#include "platform/desktop.h"

#include "base/path.h"
#include "platform/console.h"
#include "platform/windows/wide.h"

#include <objbase.h>
#include <shellapi.h>
#include <tlhelp32.h>

static bool find_process(HANDLE snapshot, DWORD id, PROCESSENTRY32W *entry) {
    entry->dwSize = sizeof *entry;
    for (BOOL more = Process32FirstW(snapshot, entry); more; more = Process32NextW(snapshot, entry))
        if (entry->th32ProcessID == id)
            return true;
    return false;
}

static bool parent_is_explorer(Arena *arena) {
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    if (snapshot == INVALID_HANDLE_VALUE)
        return false;
    PROCESSENTRY32W entry;
    bool is_found = find_process(snapshot, GetCurrentProcessId(), &entry) &&
                    find_process(snapshot, entry.th32ParentProcessID, &entry);
    CloseHandle(snapshot);
    return is_found && str_equal_nocase(wide_to(arena, entry.szExeFile), "explorer.exe");
}

// A shell shares its console with the programs that it starts. A script can also give one a console of its
// own, with `start` or CREATE_NEW_CONSOLE, so the parent counts too.
bool platform_started_from_explorer(Arena *arena) {
    DWORD processes[2];
    return platform_is_terminal(STREAM_INPUT) && platform_is_terminal(STREAM_OUTPUT) &&
           GetConsoleProcessList(processes, COUNT_OF(processes)) == 1 && parent_is_explorer(arena);
}

const char *platform_temporary_path(Arena *arena, const char *extension) {
    wchar_t folder[MAX_PATH + 1];
    DWORD length = GetTempPathW(COUNT_OF(folder), folder);
    if (!length || length >= COUNT_OF(folder))
        return NULL;
    const char *name =
        str_format(arena, "dllwhy-%lu-%lu%s", GetCurrentProcessId(), GetTickCount(), extension);
    return path_join(arena, wide_to(arena, folder), name);
}

static SystemFunction load_function(Arena *arena, const char *dll, const char *name) {
    HMODULE library = load_system_library(arena, dll);
    return library ? (SystemFunction)GetProcAddress(library, name) : NULL;
}

// The shell is loaded only here: it is slow to start, and may be what is broken.
bool platform_open_document(Arena *arena, const char *path) {
    typedef HRESULT(WINAPI * Initialize)(void *, DWORD);
    typedef BOOL(WINAPI * Execute)(SHELLEXECUTEINFOW *);
    Initialize initialize = (Initialize)load_function(arena, "ole32.dll", "CoInitializeEx");
    Execute execute = (Execute)load_function(arena, "shell32.dll", "ShellExecuteExW");
    if (!initialize || !execute)
        return false;
    initialize(NULL, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
    SHELLEXECUTEINFOW request = {.cbSize = sizeof request,
                                 .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                                 .lpFile = wide_from(arena, path),
                                 .nShow = SW_SHOWNORMAL};
    return execute(&request);
}

void platform_wait_for_enter(void) {
    wchar_t line[2];
    DWORD count = 0;
    ReadConsoleW(GetStdHandle(STD_INPUT_HANDLE), line, COUNT_OF(line), &count, NULL);
}
