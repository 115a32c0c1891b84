// The passes that look for a cause below the DLL, in every diagnosing command. They run no tool and no probe,
// and ask nothing of the machine unless a load failed or involves GPU software.
#pragma once

#include "diagnose/diagnosis.h"

// Puts first a bad or stale variable that explains a failed load.
void causes_in_variables(Diagnosis *diagnosis);
// Rewrites a finding about a driver's DLL or about torch's into what is really the matter.
void causes_below_missing_dlls(Diagnosis *diagnosis);
// For loads of GPU software, whether or not they work: no card, an old driver, no code or adapter for the
// card.
void causes_in_gpu_fit(Diagnosis *diagnosis);
