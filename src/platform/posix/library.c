#include "platform/library.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include "base/str.h"

Library platform_open_library(Arena *arena, const char *name) {
    Library library = {.handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL), .path = name};
    struct link_map *map = NULL;
    if (library.handle) {
        if (dlinfo(library.handle, RTLD_DI_LINKMAP, (void *)&map) == 0)
            library.path = str_copy(arena, map->l_name);
        return library;
    }
    // The message starts with the file at fault: this one, or one that it needs. The locale is always "C".
    const char *message = dlerror();
    library.error = str_copy(arena, message ? message : "unknown error");
    if (str_after(library.error, str_format(arena, "%s: cannot open shared object file: No such", name)))
        return (Library){0};
    return library;
}

LibraryFunction platform_library_function(Library library, const char *name) {
    union {
        void *object;
        LibraryFunction function;
    } symbol = {.object = dlsym(library.handle, name)};
    return symbol.function;
}

_Noreturn void platform_end_at_once(void) {
    _exit(0);
}
