// Finds copies of a DLL where people really have them, and judges whether each would work.
#pragma once

#include "diagnose/diagnosis.h"

// The hunt below any one starting folder. The whole disk is never searched.
enum { COPIES_DEPTH = 4, COPIES_SIBLING_DEPTH = 2, COPIES_FOLDER_BUDGET = 2000, COPIES_JUDGED = 32 };

// The paths of the files near the attempt's target, on PATH, in its Python environment, in toolkit folders
// and under --search whose names match a wildcard pattern. Those installed with the target come first.
StrList copies_locate(Diagnosis *diagnosis, const Attempt *attempt, const char *pattern);
// Lets every later hunt cover these files, such as all those of a folder that is being checked.
void copies_include(Diagnosis *diagnosis, StrList paths);
// The same for one dependency, without the other packages once a sound copy is found with its own.
StrList copies_locate_for(Diagnosis *diagnosis, const Attempt *attempt, const Dependency *dependency);
// The copies of what `dependency` seeks, best first, without the one that the loader chose.
Copies copies_find(Diagnosis *diagnosis, const Attempt *attempt, const Dependency *dependency);
// How well the file at `path` would serve `dependency`.
Copy copy_judge(Diagnosis *diagnosis, const Attempt *attempt, const Dependency *dependency, const char *path);
