// What the readers of the three kinds of GPU image share.
#pragma once

#include "gpu/targets.h"

enum { GPU_MAX_TARGETS = 256, GPU_MAX_TARGET_NAME = 96 };

typedef struct Tally {
    Arena *arena;
    Arena *file_holder;
    size_t images_read;
    GpuTargets found;
} Tally;

// Counts one image. `name` is copied.
void tally_add(Tally *tally, GpuCode code, const char *name, unsigned ptx_version);
// The first reason stands.
void tally_gap(Tally *tally, const char *reason);

void tally_cuda(Tally *tally, Bytes section);
void tally_hip(Tally *tally, Bytes section);
void tally_sycl(Tally *tally, const PeImage *image, Bytes file);
// By its name.
bool gpu_section_holds(const PeSection *section, GpuCode code);
