// Symbols would be most of a snapshot, so it keeps only those that can decide a load among its files.
#pragma once

#include "snapshot/snapshot.h"

// Every symbol that an image (path -> Image) imports, or that one of those is forwarded to.
// The keys are names, or "stem#ordinal" in lower case.
Map symbols_in_demand(Arena *arena, const Map *images);
// Patterns of the exports that hosts look up, rather than import.
StrList symbols_of_hosts(Arena *arena);

typedef struct KeptImage {
    Image image;
    bool lacks_imports, lacks_exports;
} KeptImage;

// A smaller copy of each image: path -> KeptImage.
Map symbols_trim(Arena *arena, const Map *images, const SnapshotSource *source);
