// A Python interpreter as a host.
#pragma once

#include "hosts/hosts.h"

typedef struct Python {
    const char *executable;  // What the user runs: in a venv, the launcher.
    const char *prefix;      // sys.prefix
    const char *base_prefix; // sys.base_prefix
    const char *user_base;   // NULL when unknown.
    unsigned major, minor;
    Arch arch;
    bool is_venv, is_conda;
    bool is_assumed;      // No interpreter was found: a plain CPython that suits the extension stands in.
    StrList site_folders; // In the order of sys.path.
} Python;

// The interpreter at `executable`. NULL with one line in `*error` when that is none or is broken.
const Python *python_open(Hosts *hosts, const char *executable, const char **error);
// The interpreter in whose tree (or user site) `path` lies, or NULL.
const Python *python_owning(Hosts *hosts, const char *path);
// How the file is loaded: a .pyd by import, any other DLL by ctypes, with the folders that the interpreter
// and the file's package register. `python` is NULL when no interpreter is known.
Attempt python_attempt_for_file(Hosts *hosts, const Python *python, const char *path);
// How the interpreter looks for a DLL that an extension imports by this bare name.
Attempt python_attempt_for_name(Hosts *hosts, const Python *python, const char *name);
// The folders where packages of this environment keep DLLs, most likely first, for finding copies.
StrList python_library_folders(Hosts *hosts, const Python *python);
