// The kinds of check that data/doctor/checks.tsv can name. It explains the arguments of each.
#pragma once

#include "doctor/checkup.h"

typedef struct Check {
    const Survey *survey;
    const char *subject; // The first argument, or "".
    StrList rest;        // The others.
    Severity severity;   // Of a fault.
    bool is_wanted;      // What is simply not installed counts as a fault.
    bool is_overview; // No topic was named, so the machine's own section has listed toolkits and variables.
} Check;

// A line with no detail and no finding is left out: the check had nothing to look at. The runner fills in the
// titles, and takes the gravest of the findings that were added if the check names none.
typedef CheckLine CheckFunction(const Check *check);

static inline CheckLine check_line(CheckStatus status, const char *detail) {
    return (CheckLine){.status = status, .detail = detail};
}

// Passed with this detail, unless there is a finding.
static inline CheckLine check_result(const Finding *finding, const char *detail) {
    return (CheckLine){.detail = detail, .finding = finding};
}

// NULL when there is no such kind.
CheckFunction *check_kind(const char *name);
// Diagnoses the load of a DLL by a plain program for that processor, or for the machine's own with
// ARCH_UNKNOWN. Its faults get the check's severity.
const Load *check_load(const Check *check, const char *name, Arch arch);
// Adds `toolkit-missing` with the check's severity, and with one fix unless `advice` is NULL.
Finding *check_add_missing(const Check *check, const char *subject, const char *message, const char *advice,
                           const char *command);
// The same, with the way to install that toolkit.
Finding *check_add_missing_toolkit(const Check *check, const char *id, const char *message);

CheckFunction check_adapters, check_card, check_driver, check_probe, check_cuda_driver_fit,
    check_cuda_card_fit;
CheckFunction check_variables, check_path, check_toolkit_named, check_tool_on_path, check_same_toolkit;
CheckFunction check_toolkits, check_toolkit, check_toolkit_files, check_toolkit_dll, check_dlls;
CheckFunction check_msvc, check_msvc_on_path, check_host_compiler, check_msvc_runtimes;
CheckFunction check_python, check_package, check_import, check_torch_build;
CheckFunction check_sycl_runtime, check_sycl_adapters, check_sycl_targets;
CheckFunction check_llvm_config, check_llvm_link_mode, check_libclang, check_rust_toolchain;
