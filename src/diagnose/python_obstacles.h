// Explains what stops an import before any DLL is at fault.
#pragma once

#include "diagnose/diagnosis.h"
#include "hosts/python/prediction.h"

// For an interpreter that `is_homeless`.
void blame_python_home(Diagnosis *diagnosis);
// `search_path` is sys.path.
Finding *explain_obstacle(Diagnosis *diagnosis, const Python *python, const Obstacle *obstacle,
                          StrList search_path);
