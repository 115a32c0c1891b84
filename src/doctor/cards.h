// Why a vendor's software cannot run: no such card, or a card without a working driver.
#pragma once

#include "doctor/adapters.h"
#include "doctor/survey.h"

#define CUDA_DRIVER_DLL "nvcuda.dll"

// A `gpu-absent` or `gpu-driver-missing` finding about `dll`, a file of that vendor's display driver, for
// the caller to add. NULL when the adapters are unknown or show no fault. A NULL vendor means any.
Finding *cards_find_fault(const Survey *survey, const char *vendor, const char *dll, bool is_dll_missing);
// Adds it with this severity, unless the diagnosis has it already. Returns the one that stands.
Finding *cards_add_fault(const Survey *survey, Finding *fault, Severity severity);
// When the want of an NVIDIA card is an error, installing CUDA's libraries is a step towards nothing.
void cards_withdraw_library_advice(Diagnosis *diagnosis);
// The path of a driver's file in System32, or NULL.
const char *cards_driver_file(const Survey *survey, const char *dll);
