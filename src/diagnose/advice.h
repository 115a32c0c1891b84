// What a person can do by hand with a good copy of a DLL. Nothing here is proved.
#pragma once

#include "diagnose/diagnosis.h"

// Adds the way to make the finding's load use its best copy, which must be usable.
void advise_best_copy(Diagnosis *diagnosis, Finding *finding);
