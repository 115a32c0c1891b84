// The process of an interpreter, and the calls by which it loads native code.
#pragma once

#include "hosts/python.h"

// Once the interpreter has started, before any .pth file has run. The result has its own lists.
Process python_bare_process(Hosts *hosts, const Python *python);
// An extension module's load in a process that is in this state.
Attempt python_import_attempt(Hosts *hosts, const Python *python, const Process *process, const char *path);
// ctypes.CDLL(name). `winmode` is NULL for the default.
Attempt python_ctypes_attempt(Hosts *hosts, const Python *python, const Process *process, const char *name,
                              const uint32_t *winmode);
