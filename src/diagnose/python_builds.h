// Extensions that were built for another Python.
#pragma once

#include "diagnose/diagnosis.h"
#include "hosts/python.h"

// NULL unless the load is an import of something whose name or python3XY.dll is another Python's.
Finding *explain_other_python(Diagnosis *diagnosis, const Attempt *attempt, const Load *load);
// Fills in a finding about an extension that the interpreter passes over because of its name.
void blame_extension_name(Diagnosis *diagnosis, const Python *python, const char *path, Finding *finding);
