// Loading a vendor's library into this process, which only a probe's child does. It is never unloaded.
#pragma once

#include "base/arena.h"

typedef struct Library {
    void *handle;      // NULL when it did not load.
    const char *path;  // The file that was found; NULL when there is none.
    const char *error; // Why that file did not load.
} Library;

// Cast it to its type.
typedef void (*LibraryFunction)(void);

// A bare name is searched for as by any program, but not in the working folder.
Library platform_open_library(Arena *arena, const char *name);
// NULL when the library has none of that name.
LibraryFunction platform_library_function(Library library, const char *name);
// Ends this process without the libraries' clean-up, in which drivers tend to hang or crash.
_Noreturn void platform_end_at_once(void);
