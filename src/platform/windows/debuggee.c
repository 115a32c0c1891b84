// Reading another process: its memory, its modules and its parameters.
#include "platform/windows/debuggee.h"

#include <winternl.h>

#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "platform/windows/wide.h"

// Offsets in the 64-bit TEB, PEB and RTL_USER_PROCESS_PARAMETERS, unchanged since Windows XP x64.
enum { TEB_LAST_ERROR = 0x68, PEB_PARAMETERS = 0x20 };
enum {
    PARAMETERS_FOLDER = 0x38,
    PARAMETERS_IMAGE = 0x60,
    PARAMETERS_ENVIRONMENT = 0x80,
    PARAMETERS_SIZE = 0x88
};

enum { PAGE = 4096, LARGEST_ENVIRONMENT = 4 << 20 };

bool debuggee_read(Debuggee *process, uint64_t address, void *buffer, size_t size) {
    return address && ReadProcessMemory(process->handle, (void *)address, buffer, size, NULL);
}

// Up to the first `zeros` zero bytes that start on a multiple of `unit`. No read crosses a page, since the
// next one may not exist. Without data when there is no such end.
static Bytes read_terminated(Debuggee *process, Arena *arena, uint64_t address, size_t unit, size_t zeros,
                             size_t limit) {
    Text bytes = {.arena = arena};
    for (size_t end = 0; bytes.length < limit;) {
        char page[PAGE];
        size_t size = PAGE - (address + bytes.length) % PAGE;
        if (!debuggee_read(process, address + bytes.length, page, size))
            break;
        text_add_n(&bytes, page, size);
        for (; end + zeros <= bytes.length; end += unit)
            if (memcmp(bytes.data + end, "\0\0\0\0", zeros) == 0)
                return (Bytes){(const uint8_t *)bytes.data, end + unit};
    }
    return (Bytes){0};
}

const char *debuggee_string(Debuggee *process, Arena *arena, uint64_t address, bool is_wide) {
    size_t unit = is_wide ? sizeof(wchar_t) : 1;
    Bytes bytes = read_terminated(process, arena, address, unit, unit, LONGEST_PATH * unit);
    if (!bytes.data)
        return NULL;
    if (is_wide)
        return unicode_from_utf16(arena, bytes);
    wchar_t *wide = NEW_ARRAY(arena, wchar_t, bytes.size);
    MultiByteToWideChar(CP_ACP, 0, (const char *)bytes.data, (int)bytes.size, wide, (int)bytes.size);
    return wide_to(arena, wide);
}

Thread *debuggee_thread(Debuggee *process, DWORD id) {
    EACH (thread, process->threads)
        if (thread->id == id)
            return thread;
    return NULL;
}

uint32_t debuggee_last_error(Debuggee *process, uint32_t thread_id) {
    const Thread *thread = debuggee_thread(process, thread_id);
    uint32_t error = 0;
    return thread && debuggee_read(process, thread->block + TEB_LAST_ERROR, &error, sizeof error) ? error : 0;
}

void debuggee_identify(Debuggee *process, DebugEvent *event) {
    typedef NTSTATUS(NTAPI * Query)(HANDLE, PROCESSINFOCLASS, void *, ULONG, ULONG *);
    Query query = (Query)system_function(L"ntdll.dll", "NtQueryInformationProcess");
    PROCESS_BASIC_INFORMATION basics = {0};
    if (query)
        query(process->handle, ProcessBasicInformation, &basics, sizeof basics, NULL);
    process->block = (uint64_t)basics.PebBaseAddress;
    event->parent_id = (uint32_t)basics.InheritedFromUniqueProcessId;
    BOOL is_32_bit = FALSE;
    event->is_32_bit = IsWow64Process(process->handle, &is_32_bit) && is_32_bit;
}

// The path in the UNICODE_STRING at that offset.
static const char *counted_path(Debuggee *process, Arena *arena, Bytes parameters, size_t offset) {
    size_t size = bytes_u16(parameters, offset);
    uint8_t *units = arena_alloc(arena, size, 1);
    if (!size || !debuggee_read(process, bytes_u64(parameters, offset + 8), units, size))
        return NULL;
    return path_resolve(arena, NULL, unicode_from_utf16(arena, (Bytes){units, size}));
}

static Environment read_environment(Debuggee *process, Arena *arena, uint64_t address) {
    Bytes block = read_terminated(process, arena, address, 2, 4, LARGEST_ENVIRONMENT);
    Environment environment = {0};
    for (size_t start = 0, end = 0; end < block.size; end += 2) {
        if (bytes_u16(block, end))
            continue;
        Variable variable;
        const char *text = unicode_from_utf16(arena, bytes_slice(block, start, end - start));
        if (environment_parse_variable(arena, text, &variable))
            PUSH(arena, environment, variable);
        start = end + 2;
    }
    return environment;
}

DebugParameters debuggee_parameters(Debuggee *process, Arena *arena) {
    uint64_t address = 0;
    uint8_t fields[PARAMETERS_SIZE];
    if (!debuggee_read(process, process->block + PEB_PARAMETERS, &address, sizeof address) ||
        !debuggee_read(process, address, fields, sizeof fields))
        return (DebugParameters){0};
    Bytes parameters = {fields, sizeof fields};
    return (DebugParameters){counted_path(process, arena, parameters, PARAMETERS_IMAGE),
                             counted_path(process, arena, parameters, PARAMETERS_FOLDER),
                             read_environment(process, arena, bytes_u64(parameters, PARAMETERS_ENVIRONMENT))};
}

// The loader's own name for the file is best: it has gone through no link or substituted drive.
static const char *module_path(Debuggee *process, Arena *arena, uint64_t name_pointer, HANDLE file) {
    uint64_t name = 0;
    const char *path = NULL;
    if (debuggee_read(process, name_pointer, &name, sizeof name))
        path = debuggee_string(process, arena, name, true);
    if (path && path_is_absolute(path))
        return path_normalize(arena, path);
    DWORD length = file ? GetFinalPathNameByHandleW(file, NULL, 0, 0) : 0;
    wchar_t *final = NEW_ARRAY(arena, wchar_t, length + 1);
    return length && GetFinalPathNameByHandleW(file, final, length + 1, 0)
               ? path_normalize(arena, wide_to(arena, final))
               : NULL;
}

DebugModule debuggee_module(Debuggee *process, Arena *arena, uint64_t base, uint64_t name_pointer,
                            HANDLE file) {
    DebugModule module = {module_path(process, arena, name_pointer, file), base};
    // ntdll is there before the loader, which therefore has no name for it.
    if (base == (uint64_t)GetModuleHandleW(L"ntdll.dll"))
        module.path = path_join(arena, system_folder(arena), "ntdll.dll");
    IMAGE_DOS_HEADER stub;
    IMAGE_NT_HEADERS64 headers; // The fields used here lie at the same offsets in a 32-bit image.
    if (!debuggee_read(process, base, &stub, sizeof stub) ||
        !debuggee_read(process, base + (DWORD)stub.e_lfanew, &headers, sizeof headers))
        return module;
    module.size = headers.OptionalHeader.SizeOfImage;
    DWORD entry = headers.OptionalHeader.AddressOfEntryPoint;
    // The .NET runtime takes over the entry point of its own images.
    bool is_dotnet =
        headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR].VirtualAddress;
    if (process->reach == REACH_BREAKPOINTS && headers.FileHeader.Machine == IMAGE_FILE_MACHINE_AMD64 &&
        !is_dotnet && entry && entry < module.size)
        module.entry_point = base + entry;
    return module;
}

uint64_t debugger_system_function(Arena *scratch, const DebugModule *module, const char *name) {
    // Our own copy of the DLL is the same file, so the function lies at the same offset.
    const wchar_t *dll = system_function(L"kernelbase.dll", name) ? L"kernelbase.dll" : L"kernel32.dll";
    const char *own = (const char *)GetModuleHandleW(dll);
    if (!own || !str_equal_nocase(path_name(module->path), wide_to(scratch, dll)))
        return 0;
    const IMAGE_NT_HEADERS64 *headers = (const void *)(own + ((const IMAGE_DOS_HEADER *)own)->e_lfanew);
    uint64_t offset = (uint64_t)system_function(dll, name) - (uint64_t)own;
    return headers->OptionalHeader.SizeOfImage == module->size && offset < module->size
               ? module->base + offset
               : 0;
}
