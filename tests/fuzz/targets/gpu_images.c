#include "fuzz.h"
#include "gpu/targets.h"

void fuzz(Arena *arena, Bytes input) {
    Rows rows = fuzz_extract(arena, gpu_targets_extractor(), input);
    EACH (row, rows)
        gpu_target_suits_amd(&(GpuTarget){GPU_HIP, strings_at(*row, 1)}, "gfx90a:sramecc+:xnack-");
}
