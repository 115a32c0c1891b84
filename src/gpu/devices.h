// The compute platforms and devices that answer. Each back end is asked in a child process with a time limit,
// because that runs a vendor's code.
#pragma once

#include "machine/machine.h"

typedef struct ComputeDevice {
    const char *name, *vendor;
    const char *type;    // "gpu", "cpu" or "accelerator".
    const char *driver;  // The driver's version, or "".
    const char *target;  // What to build for, such as "sm_86" or "gfx1030"; or "".
    unsigned capability; // For NVIDIA's back ends, 86 for 8.6; else 0.
} ComputeDevice;

typedef struct ComputePlatform {
    const char *name, *vendor, *version;
    LIST(ComputeDevice) devices;
} ComputePlatform;

typedef enum BackendState {
    BACKEND_ANSWERED,  // It has a device, and nothing failed.
    BACKEND_NO_DEVICE, // Its library works and finds none.
    BACKEND_ABSENT,    // Its library is not installed.
    BACKEND_FAILED,    // Its library does not load, or a call failed.
    BACKEND_CRASHED,
    BACKEND_TIMED_OUT,
    BACKEND_NOT_ASKED, // Nothing is known.
} BackendState;

// What it reported before a failure is kept.
typedef struct Backend {
    const char *id;     // "cuda", "nvml", "level-zero", "opencl" or "hip": a row of data/gpu/backends.tsv.
    const char *name;   // For people.
    const char *vendor; // Whose cards it serves: "nvidia", "intel", "amd", or "" for any.
    BackendState state;
    const char *reason;         // A clause that says why; NULL for BACKEND_ANSWERED.
    const char *explanation;    // Sentences on the deeper cause, or NULL.
    const char *library;        // The file that was found, or NULL.
    const char *hidden_by;      // A variable that is set and can hide devices from it, or NULL.
    unsigned cuda_version;      // The newest CUDA that NVIDIA's driver runs, 12040 for 12.4; else 0.
    const char *driver_version; // From NVML, such as "560.94"; else NULL.
    LIST(ComputePlatform) platforms;
} Backend;

typedef LIST(Backend) Backends;

enum { PROBE_DEFAULT_LIMIT_MS = 20000 };

// A zeroed value is fine.
typedef struct ProbeSettings {
    // Set for the probes on top of this process's own, or removed where the value is NULL.
    Environment variables;
    bool is_forbidden;      // --static
    uint32_t time_limit_ms; // For each; 0 for the default.
} ProbeSettings;

// Asks the computer that dllwhy runs on: so also a Linux host, whose machine is the built-in clean Windows.
// A machine under --root gets BACKEND_NOT_ASKED. Each back end is asked once, however often this is called.
Backend devices_ask(Machine *machine, const char *id, ProbeSettings settings);
Backends devices_ask_all(Machine *machine, ProbeSettings settings);
size_t backend_device_count(const Backend *backend);
// Such as "no-device".
const char *backend_state_id(BackendState state);

// The topic under which a machine keeps a probe's rows (gpu/probe.h), with the back end's id as the subject.
#define PROBE_TOPIC "gpu-probe"
