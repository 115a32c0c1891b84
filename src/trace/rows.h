// The rows of a trace. Snapshots hold them: add fields at the end, and never change one.
//   command      status refusal omitted has_output
//   mentioned    name...
//   lacks        instruction-set...
//   environment  (name value)...                          numbered from 0, which is the command's
//   process      executable parent reach is_32_bit status crash(3) count
// The rest belong to the process before them:
//   state        environment working_folder default_flags has_dll_directory dll_directory added_folder...
//   modules      how-many-of-the-previous-stay path...
//   load         kind name flags caller symbol inside has_failed error result initialiser(2) crash(3) count
//   moment
#pragma once

#include "trace/trace.h"

extern const char *const load_kind_ids[LOAD_KIND_COUNT];
extern const char *const initialiser_end_ids[INITIALISER_END_COUNT];
extern const char *const reach_ids[REACH_EXIT_STATUS + 1];
