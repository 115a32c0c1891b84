// What the rows of data/logs/meanings.tsv and advice.tsv can ask of a sighting.
//
// The terms are the sighting's kind, host and error, its fields (file and dll as bare names), and:
//   path         the file as the log gives it
//   target       the module, else the file
//   reason       the error in words
//   package      the Python package that failed, and import: the module to import in order to fail again
//   prefix       the folder under which pip installed that package, and library_bin: its Library\bin
//   variable     the variable that a registered folder came from, and root: the value that was meant
//
// Conditions are separated by blanks and must all hold. Each is TERM=WILDCARDS, with | between wildcards and
// ! before them for "none of these". A term that the log does not give reads "none".
#pragma once

#include "base/map.h"
#include "logs/errors.h"
#include "logs/sighting.h"

typedef struct Terms {
    Arena *arena;
    Map values;
} Terms;

typedef const char *Quoter(Arena *arena, const char *string);

Terms terms_of(Arena *arena, const Sighting *sighting, LogErrors errors);
// NULL when the log does not give it.
const char *terms_get(const Terms *terms, const char *name);
// An empty value changes nothing.
void terms_set(Terms *terms, const char *name, const char *value);
bool terms_satisfy(const Terms *terms, const char *conditions);
// Replaces each {TERM}, through `quote` unless that is NULL. NULL when a term is not given.
const char *terms_fill(const Terms *terms, const char *pattern, Quoter *quote);
