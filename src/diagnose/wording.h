// Phrases that several findings share.
#pragma once

#include "diagnose/finding.h"

// Completes "the file is ...", for a step that met a file and could not use it.
const char *describe_file_fault(Machine *machine, Step step);
// Up to `limit` symbols, readable, with a count of the rest.
const char *describe_symbols(Arena *arena, Symbols symbols, size_t limit);
// The module's path, with its version and the rule that chose it.
const char *describe_winner(Arena *arena, const Module *module);
// Who does the looking: "Python", the program's name, or "Windows".
const char *describe_seeker(const Attempt *attempt);
// Lists the finding's copies as evidence; `first_label` goes with the best one, if it is usable.
void finding_show_copies(Arena *arena, Finding *finding, const char *first_label);
