// The commands, one file each.
#pragma once

#include "commands/job.h"

void run_check(Job *job);
void run_tree(Job *job);
void run_info(Job *job);
void run_which(Job *job);
void run_devices(Job *job);

// Diagnoses one file that the user named. False after a refusal.
bool examine_named_file(Job *job, const char *path);
