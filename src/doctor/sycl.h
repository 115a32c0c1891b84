// What stands between SYCL software and the cards present.
#pragma once

#include "doctor/survey.h"

typedef struct SyclCheck {
    const Survey *survey;
    Severity severity;        // For a card that SYCL cannot use, when there is no other that it can.
    Severity spared_severity; // When there is, and for any card but NVIDIA's.
    bool includes_processor;  // Also the adapter that serves no card.
    StrList passed;           // The back ends or targets that were found in order.
    const Finding *gravest;
} SyclCheck;

// True for sycl8.dll and its other versions, but not their debug builds.
bool sycl_is_runtime(const char *name);
// The runtime of the Python at hand, else the one on PATH, else a toolkit's; or NULL.
const char *sycl_find_runtime(const Survey *survey);
// Adds `gpu-backend-missing` for each card whose adapter is not beside the runtime, or cannot load.
void sycl_check_adapters(SyclCheck *check, const char *runtime);
// The first few binaries with SYCL code in a package's folder.
StrList sycl_binaries_in(const Survey *survey, const char *folder);
// Adds `gpu-target-missing` for each card that none of these binaries was built for. `subject` names them.
void sycl_check_targets(SyclCheck *check, StrList binaries, const char *subject);
