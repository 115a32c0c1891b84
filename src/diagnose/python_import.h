// Diagnoses the import of Python modules, predicted or observed.
#pragma once

#include "diagnose/diagnosis.h"
#include "hosts/python.h"

// Predicts `import a, b` without running anything.
void diagnose_import(Diagnosis *diagnosis, const Python *python, StrList names);
// The same from the record of a real import (trace/python_probe.h).
void diagnose_observed_import(Diagnosis *diagnosis, const Python *python, StrList names, Rows record);
