// Libraries such as cuDNN load their other parts only when first used, so they load well and fail later.
#pragma once

#include "diagnose/diagnosis.h"

// Warns of each companion (data/catalogue/companions.tsv) of a loaded library that is neither beside it nor
// within the process's reach.
void companions_check(Diagnosis *diagnosis);
