// Bundled DLLs whose names other packages use too. A process holds one DLL of a name, whoever loaded it.
#pragma once

#include "diagnose/diagnosis.h"
#include "wheels/installation.h"

void collisions_check(Diagnosis *diagnosis, const Installation *installation);
