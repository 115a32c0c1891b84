/* The files under data/, which the build compiles into the library (cmake/EmbedData.cmake). */
#ifndef DLLWHY_BASE_EMBEDDED_H
#define DLLWHY_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct EmbeddedFile {
    const char *name; /* relative to data/, forward slashes */
    const char *text; /* NUL-terminated */
    size_t size;
} EmbeddedFile;

/* Sorted by name. */
extern const EmbeddedFile embedded_files[];
extern const size_t embedded_file_count;

#endif
