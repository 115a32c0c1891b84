// The parent's side of a device probe.
#pragma once

#include "gpu/devices.h"

// An observer for machine_observe: runs the probe of the back end `id` and gives the rows of gpu/probe.h.
// `settings` is a ProbeSettings.
Rows probe_in_child(Machine *machine, const char *id, void *settings);
