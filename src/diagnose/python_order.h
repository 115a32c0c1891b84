// When one package's DLL keeps another's namesake out, finds the order of imports that works.
#pragma once

#include "diagnose/diagnosis.h"
#include "hosts/python.h"

void advise_import_order(Diagnosis *diagnosis, const Python *python, StrList names);
