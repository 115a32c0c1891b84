// What is left of a replayed diagnosis when the snapshot could not answer every question. Any finding may
// then rest on a folder that only looked empty, so one stands only if the real machine gave it too.
// `saved` is what the real machine gave; NULL when the user asked "what if", which it never saw.
#pragma once

#include "snapshot/snapshot.h"

bool gaps_change_nothing(const Consultation *saved, Verdict verdict, Findings findings);
// The findings that stand, sorted, with one that names the gaps. `guess` is the headline that the
// diagnosis came to, or NULL.
Findings gaps_findings(Arena *arena, const Consultation *saved, Findings findings, StrList gaps,
                       const char *guess);
