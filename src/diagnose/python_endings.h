// Explains an observed import that failed although no load did.
#pragma once

#include "diagnose/diagnosis.h"
#include "trace/python_record.h"

void explain_exception(Diagnosis *diagnosis, const Python *python, StrList names,
                       const ObservedImport *observed);
// The interpreter did not start, crashed, left or ran out of time.
void explain_early_end(Diagnosis *diagnosis, const Python *python, const ObservedImport *observed);
