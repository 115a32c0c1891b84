// Weighs what was seen in a real process against what the model says.
#pragma once

#include "diagnose/diagnosis.h"

// Believes a load that succeeded, except for the symbols that Wine lets pass.
void weigh_observed_success(Diagnosis *diagnosis, Finding *finding);
// The finding for a load that failed in a way that the model's faults do not account for; else NULL.
Finding *explain_observed_failure(Diagnosis *diagnosis, const Attempt *attempt, const Load *load);
