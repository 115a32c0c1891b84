// Reads the options that describe the examined process. Each gives false after a refusal.
#pragma once

#include "commands/job.h"
#include "gpu/devices.h"

bool read_host_choice(Job *job, HostChoice *choice);
// The values of an option as folders of the machine.
bool read_folders(Job *job, OptionId id, StrList *folders);
// --timeout; `*milliseconds` stays as it is without that.
bool read_time_limit(Job *job, uint32_t *milliseconds);
bool read_probe_settings(Job *job, ProbeSettings *settings);
