// The CUDA and HIP code inside a binary against the cards present.
#pragma once

#include "doctor/cuda_fit.h"

// Each adds `gpu-target-missing` when the binary has such code and none of it suits any of the vendor's
// cards. Else NULL.
Finding *targets_check_nvidia(const Survey *survey, const CudaHardware *hardware, const char *path,
                              Severity severity);
Finding *targets_check_amd(const Survey *survey, const char *path, Severity severity);
