// The audit of a whole Python environment, once each of its binaries has been examined alone.
#pragma once

#include "diagnose/diagnosis.h"
#include "hosts/python.h"

// Reports damaged packages, and packages that bring different DLLs of one name.
void audit_python_environment(Diagnosis *diagnosis, const Python *python);
