// A snapshot as a machine.
#pragma once

#include "snapshot/snapshot.h"

// It opens nothing and runs nothing. The snapshot serves this one machine from now on.
Machine *replay_open(Arena *arena, Snapshot *snapshot);

// The questions so far that the snapshot could not answer, each completing "the snapshot does not say ...".
// To its asker, such a question may have looked like an empty folder or an unset variable: while there are
// any, no conclusion can be trusted as it stands.
StrList replay_gaps(const Machine *machine);
void replay_add_gap(Machine *machine, const char *question);
