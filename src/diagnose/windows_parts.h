// DLLs that are missing although they belong to Windows itself.
#pragma once

#include "diagnose/diagnosis.h"

// Turns a `dll-missing` finding into `os-lacks-feature` and returns true when its subject is a system DLL or
// an API set of some Windows.
bool windows_parts_explain(Diagnosis *diagnosis, Finding *finding);
