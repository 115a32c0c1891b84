// Turns what a command was seen to load into findings.
#pragma once

#include "diagnose/diagnosis.h"
#include "logs/sighting.h"
#include "trace/trace.h"

// True when --env or --dll-dir differ from what the command ran with. Its loads are then only predicted.
bool trace_is_imagined(const Diagnosis *diagnosis, const Trace *trace);
// `output` is what the command wrote, which helps to tell a failure that matters from one that does not.
void diagnose_trace(Diagnosis *diagnosis, const Trace *trace, const LogScan *output);
