// Explains what stops an import before any DLL is at fault.
#pragma once

#include "diagnose/diagnosis.h"
#include "hosts/python/prediction.h"

// `search_path` is sys.path.
Finding *explain_obstacle(Diagnosis *diagnosis, const Python *python, const Obstacle *obstacle,
                          StrList search_path);
