// How one file of a Python environment gets loaded.
#include "base/path.h"
#include "hosts/python/process.h"

Attempt python_attempt_for_file(Hosts *hosts, const Python *python, const char *path) {
    if (!python)
        python = python_assume_for(hosts, path);
    Process process = python_bare_process(hosts, python);
    Attempt attempt = python_import_attempt(hosts, python, &process, path);
    if (!str_ends_with_nocase(path, ".pyd"))
        attempt.call = CALL_PYTHON_CTYPES;
    return attempt;
}

Attempt python_attempt_for_name(Hosts *hosts, const Python *python, const char *name) {
    Process process = python_bare_process(hosts, python);
    Attempt attempt = python_import_attempt(hosts, python, &process, name);
    // With no extension in view, there is no folder of its own to search.
    attempt.request.flags &= ~(uint32_t)(LOAD_SEARCH_DLL_LOAD_DIR | LOAD_ALTERED_SEARCH_PATH);
    return attempt;
}
