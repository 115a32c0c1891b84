// Which GPUs a binary holds code for.
#pragma once

#include "machine/machine.h"

typedef enum GpuCode {
    GPU_CUBIN, // Machine code for NVIDIA cards.
    GPU_PTX,   // The driver compiles it, also for later cards.
    GPU_LTO,   // Input for NVIDIA's linker: no card runs it as it is.
    GPU_SYCL,
    GPU_HIP,
    GPU_CODE_COUNT
} GpuCode;

typedef struct GpuTarget {
    GpuCode code;
    // As its compiler names it: "sm_90a", "compute_75", "lto_80"; "spir64", "spir64_gen", "nvptx64",
    // "amdgcn"; "gfx90a:xnack+".
    const char *name;
    unsigned capability;  // CUDA: 86 for sm_86.
    char variant;         // CUDA: 'a' (this architecture only), 'f' (its family) or 0.
    unsigned ptx_version; // The newest PTX language used, which the driver must know: 87 for 8.7.
    size_t images;
} GpuTarget;

typedef struct GpuTargets {
    LIST(GpuTarget) list; // By kind of code, then oldest first.
    // Why the list may lack targets, or NULL when it is whole. With a gap, no card is known to be unsuited.
    const char *gap;
} GpuTargets;

// By its section names alone. Any of CUDA's kinds of code stands for them all.
bool gpu_has_code(const PeImage *image, GpuCode code);
// Touches only the headers of the images.
GpuTargets gpu_targets(Machine *machine, const char *path);
// The facts behind them, for machine_extract. Rows: code id, name, images, PTX version; or "gap", reason.
const Extractor *gpu_targets_extractor(void);

// Whether the card runs this code. `capability` is 86 for 8.6.
bool gpu_target_suits_nvidia(const GpuTarget *target, unsigned capability);
// `processor` is the card's, such as "gfx90a:sramecc+:xnack-".
bool gpu_target_suits_amd(const GpuTarget *target, const char *processor);

// "cubin", "ptx", "lto", "sycl" or "hip"; and the same for people.
const char *gpu_code_id(GpuCode code);
const char *gpu_code_description(GpuCode code);
