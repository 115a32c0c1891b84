// Runs a command under the debugger and records its loads.
#pragma once

#include "machine/machine.h"
#include "trace/trace.h"

// Only for an `observe` callback of the live machine. The trace lives in the machine's arena, and holds
// only the variables that bear on loading.
const Trace *trace_record(Machine *machine, DebugRequest request);
