// Reads the options that describe the examined process. Each gives false after a refusal.
#pragma once

#include "commands/job.h"

bool read_host_choice(Job *job, HostChoice *choice);
// The values of an option as folders of the machine.
bool read_folders(Job *job, OptionId id, StrList *folders);
