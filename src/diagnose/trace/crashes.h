// Findings for code that loaded and then failed: an initialiser, or the program itself.
#pragma once

#include "diagnose/diagnosis.h"
#include "trace/trace.h"

// For an attempt whose `initialiser` is set.
Finding *explain_initialiser(Diagnosis *diagnosis, const Attempt *attempt, const Load *load);
// Adds a warning for a process that an exception ended.
void explain_crash(Diagnosis *diagnosis, const TracedProcess *process);
