// What follows from a snapshot about a file or a folder, also where that very question was not asked.
#pragma once

#include "snapshot/snapshot.h"

// Adds the files and folders that other answers prove to exist. Call it once, before the others.
void recall_prepare(Arena *arena, Snapshot *snapshot);
// FILE_UNKNOWN when nothing follows.
FileInfo recall_file(Arena *arena, const Snapshot *snapshot, const char *path);
// The entries that are known. `*is_complete` says whether they include all that match the patterns.
FolderEntries recall_entries(Arena *arena, const Snapshot *snapshot, const char *folder, const char *patterns,
                             bool *is_complete);
// NULL when nothing follows.
const RegistryKey *recall_key(Arena *arena, const Snapshot *snapshot, const char *path);
