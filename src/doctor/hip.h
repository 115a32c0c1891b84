// AMD's HIP runtime comes twice under one name: with the display driver, and with the SDK.
#pragma once

#include "diagnose/diagnosis.h"

// `runtime` is the driver's, which this load took. Warns when the SDK on PATH has another build of it.
void hip_check_runtime(Diagnosis *diagnosis, const Attempt *attempt, const Module *runtime);
