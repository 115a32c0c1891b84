#include "platform/windows/spawn.h"

#include "base/text.h"
#include "platform/command_line.h"
#include "platform/windows/wide.h"

static int compare_names(const void *a, const void *b) {
    return str_compare_nocase(((const Variable *)a)->name, ((const Variable *)b)->name);
}

// Windows wants the block sorted by name.
static wchar_t *environment_block(Arena *arena, Environment environment) {
    DETACH(arena, environment);
    SORT(arena, environment, compare_names);
    LIST(wchar_t) block = {0};
    EACH (variable, environment) {
        const wchar_t *unit = wide_from(arena, str_format(arena, "%s=%s", variable->name, variable->value));
        do
            PUSH(arena, block, *unit);
        while (*unit++);
    }
    PUSH(arena, block, 0);
    PUSH(arena, block, 0);
    return block.items;
}

// An inheritable copy, or NULL.
static HANDLE lend(Arena *arena, HANDLE stream) {
    HANDLE self = GetCurrentProcess(), copy = NULL;
    if (!stream || stream == INVALID_HANDLE_VALUE ||
        !DuplicateHandle(self, stream, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
        return NULL;
    own_handle(arena, copy);
    return copy;
}

static void delete_attributes(void *attributes) {
    DeleteProcThreadAttributeList(attributes);
}

// A process that lingers must not hold other handles of ours, or whoever reads our output waits for it.
static LPPROC_THREAD_ATTRIBUTE_LIST inherit_only(Arena *arena, const STARTUPINFOW *startup) {
    HANDLE streams[] = {startup->hStdInput, startup->hStdOutput, startup->hStdError};
    LIST(HANDLE) handles = {0};
    // On Windows 7 a console handle is no kernel object, has its low bits set, and may not be listed.
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (streams[i] && ((uintptr_t)streams[i] & 3) != 3)
            PUSH(arena, handles, streams[i]);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST attributes = arena_alloc(arena, 1, size);
    if (!handles.count || !InitializeProcThreadAttributeList(attributes, 1, 0, &size))
        return NULL;
    arena_own(arena, delete_attributes, attributes);
    return UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles.items,
                                     handles.count * sizeof(HANDLE), NULL, NULL)
               ? attributes
               : NULL;
}

static DWORD create(Arena *scratch, const Spawn *spawn, PROCESS_INFORMATION *started) {
    const char *program = strings_at(spawn->arguments, 0);
    const char *line =
        spawn->command_line ? spawn->command_line : command_line_join(scratch, spawn->arguments);
    if (command_line_is_batch(program)) {
        if (GetFileAttributesW(wide_path(scratch, program)) == INVALID_FILE_ATTRIBUTES)
            return GetLastError();
        program = str_format(scratch, "%s\\cmd.exe", system_folder(scratch));
        line = command_line_for_batch(scratch, program, spawn->arguments);
    }
    if (!line)
        return ERROR_BAD_ARGUMENTS;
    // A program that sees \\?\ in its own path may lose its way, so that form is the last resort.
    wchar_t *application = wide_from(scratch, program), *wide_line = wide_from(scratch, line);
    if (wcslen(application) >= MAX_PATH)
        application = wide_path(scratch, program);
    wchar_t *variables = spawn->environment ? environment_block(scratch, *spawn->environment) : NULL;
    wchar_t *folder = spawn->working_folder ? wide_from(scratch, spawn->working_folder) : NULL;

    STARTUPINFOEXW startup = {{
        .dwFlags = STARTF_USESTDHANDLES | (spawn->is_hidden ? STARTF_USESHOWWINDOW : 0),
        .lpDesktop = spawn->desktop ? wide_from(scratch, spawn->desktop) : NULL,
        .wShowWindow = SW_HIDE,
        .hStdInput = lend(scratch, spawn->streams[0]),
        .hStdOutput = lend(scratch, spawn->streams[1]),
        .hStdError = lend(scratch, spawn->streams[2]),
    }};
    startup.lpAttributeList = inherit_only(scratch, &startup.StartupInfo);
    startup.StartupInfo.cb = startup.lpAttributeList ? sizeof startup : sizeof startup.StartupInfo;
    DWORD flags = spawn->flags | CREATE_UNICODE_ENVIRONMENT |
                  (startup.lpAttributeList ? EXTENDED_STARTUPINFO_PRESENT : 0);

    // The child takes its error mode from ours.
    UINT mode = GetErrorMode();
    SetErrorMode(mode | SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    BOOL created = CreateProcessW(application, wide_line, NULL, NULL, TRUE, flags, variables, folder,
                                  &startup.StartupInfo, started);
    DWORD error = created ? 0 : GetLastError();
    SetErrorMode(mode);
    return error;
}

static void close_process(void *resource) {
    PROCESS_INFORMATION *process = resource;
    spawn_close(&process->hThread);
    spawn_close(&process->hProcess);
}

DWORD spawn_process(Arena *arena, const Spawn *spawn, PROCESS_INFORMATION *started) {
    // Owned beforehand: no allocation may fail between the start and the caller's knowing of it.
    PROCESS_INFORMATION *owned = NEW(arena, PROCESS_INFORMATION);
    arena_own(arena, close_process, owned);
    Arena *scratch = arena_create_child(arena);
    DWORD error = create(scratch, spawn, owned);
    arena_destroy(scratch);
    if (error)
        *owned = (PROCESS_INFORMATION){0};
    *started = *owned;
    return error;
}

const char *spawn_line_as_typed(Arena *arena, StrList arguments) {
    const char *own = wide_to(arena, GetCommandLineW());
    for (const char *mark = own; (mark = strstr(mark + 1, " -- "));) {
        const char *rest = command_line_after_program(mark + 4 + strspn(mark + 4, " \t"));
        StrList words = command_line_split(arena, rest);
        bool is_same = words.count + 1 == arguments.count;
        for (size_t i = 0; is_same && i < words.count; i++)
            is_same = str_equal(words.items[i], arguments.items[i + 1]);
        if (is_same)
            return str_format(arena, "\"%s\"%s", arguments.items[0], rest);
    }
    return NULL;
}

void spawn_close(HANDLE *handle) {
    if (*handle)
        CloseHandle(*handle);
    *handle = NULL;
}
