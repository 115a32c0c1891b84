// The LLVM that a build script would find through llvm-config.
#pragma once

#include "doctor/survey.h"

typedef enum Linkage { LINKAGE_UNKNOWN, LINKAGE_STATIC_ONLY, LINKAGE_HAS_SHARED } Linkage;

typedef struct Llvm {
    const char *config;  // llvm-config.exe; NULL when there is none.
    const char *version; // NULL when unknown.
    StrList components;  // Empty when unknown.
    Linkage linkage;
} Llvm;

// By LLVM_CONFIG, else PATH. Asks llvm-config if tools may run, else reads its installation's files.
Llvm llvm_find(const Survey *survey);
// Adds `llvm-no-shared-library` when LLVM_LINK_SHARED is set anywhere that a build would see it, unless
// this LLVM is known to have the DLL. `llvm` may be zeroed. NULL when it adds nothing.
Finding *llvm_check_link_mode(const Survey *survey, const Llvm *llvm, Severity severity);
// That finding for a log from another machine: it names every place where the variable may be set.
Finding *llvm_add_link_mode_advice(Diagnosis *diagnosis, const char *version);
