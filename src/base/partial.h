// Marks a set of names of which only a part is known, as in a snapshot. A look-up that finds nothing tells
// `missed`, so that the owner can keep "not known" apart from "not there".
#pragma once

typedef struct Partial {
    void (*missed)(void *context, const char *name);
    void *context;
} Partial;
