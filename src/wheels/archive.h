// A zip file, read in memory.
#pragma once

#include "machine/machine.h"

// Far above real software: the largest CUDA wheels unpack to about 5 GB, with single DLLs of 1 GB.
enum {
    ARCHIVE_MAX_MEMBERS = 500000,
    ARCHIVE_MAX_NAME = 1024,
    ARCHIVE_MAX_MEMBER_GB = 2,
    ARCHIVE_MAX_TOTAL_GB = 16,
    // An archive may unpack to this many times its size, or to ARCHIVE_ANY_RATIO_MB, whichever is more.
    ARCHIVE_MAX_RATIO = 100,
    ARCHIVE_ANY_RATIO_MB = 256,
};

typedef struct Archive Archive;

typedef struct Member {
    Archive *archive;
    const char *name; // With `/`, relative, and free of `.` and `..`.
    uint64_t index, size;
    uint32_t checksum;
    bool is_folder, was_read;
} Member;

struct Archive {
    Arena *arena;
    struct zip *zip;
    LIST(Member) members;
    const char *fault; // The first that was met, completing "the file ..."; or NULL.
};

// `path` is the platform's. Look at the result's `fault`.
Archive *archive_open(Arena *arena, const char *path);
// The contents live as long as `holder`. A failure sets the archive's `fault`.
Access member_read(Member *member, Arena *holder, Bytes *contents);
// The member becomes a file or a folder of the overlay, and is unpacked when something reads it.
void member_put(Member *member, Machine *overlay, const char *path);
// Checks the members that nothing has read against their checksums.
void archive_verify(Archive *archive);
