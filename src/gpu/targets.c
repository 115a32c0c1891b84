#include "gpu/targets.h"

#include <stdlib.h>

#include "base/str.h"
#include "gpu/tally.h"

static const struct {
    const char *id, *description;
} CODES[GPU_CODE_COUNT] = {
    {"cubin", "CUDA machine code"},
    {"ptx", "CUDA PTX"},
    {"lto", "CUDA link-time code"},
    {"sycl", "SYCL"},
    {"hip", "HIP"},
};

const char *gpu_code_id(GpuCode code) {
    return CODES[code].id;
}

const char *gpu_code_description(GpuCode code) {
    return CODES[code].description;
}

// Linkers keep eight characters of a section's name.
static bool is_named(const PeSection *section, const char *name) {
    if (!*section->name || section->name[1] != name[1]) // Nearly all start with a dot.
        return false;
    return str_equal(section->name, name) || (str_after(name, section->name) && strlen(section->name) == 8);
}

bool gpu_section_holds(const PeSection *section, GpuCode code) {
    if (code == GPU_SYCL)
        return str_equal(section->name, "__CLANG_") ||
               str_after(section->name, "__CLANG_OFFLOAD_BUNDLE__sycl");
    if (code == GPU_HIP)
        return is_named(section, ".hip_fatbin");
    return is_named(section, ".nv_fatbin") || is_named(section, "__nv_relfatbin");
}

bool gpu_has_code(const PeImage *image, GpuCode code) {
    EACH (section, image->sections)
        if (gpu_section_holds(section, code))
            return true;
    return false;
}

static void tally_sections(Tally *tally, const PeImage *image, Bytes file) {
    uint64_t budget = file.size; // Sections of a damaged file may overlap.
    EACH (section, image->sections) {
        bool is_cuda = gpu_section_holds(section, GPU_CUBIN);
        if (!is_cuda && !gpu_section_holds(section, GPU_HIP))
            continue;
        Bytes contents = bytes_slice(file, section->file_offset, section->file_size);
        if (contents.size != section->file_size || contents.size > budget) {
            tally_gap(tally, "some of its GPU code is cut off");
            continue;
        }
        budget -= contents.size;
        (is_cuda ? tally_cuda : tally_hip)(tally, contents);
    }
}

static int compare_targets(const void *left, const void *right) {
    const GpuTarget *a = left;
    const GpuTarget *b = right;
    return a->code != b->code ? (int)a->code - (int)b->code : str_compare_versions(a->name, b->name);
}

static Rows extract_targets(Arena *arena, Arena *scratch, Bytes file) {
    const PeImage *image = pe_read(scratch, file);
    Tally tally = {.arena = arena, .file_holder = scratch};
    tally_sections(&tally, image, file);
    tally_sycl(&tally, image, file);
    SORT(arena, tally.found.list, compare_targets);
    Rows rows = {0};
    EACH (target, tally.found.list) {
        PUSH(arena, rows,
             STRINGS(arena, gpu_code_id(target->code), target->name, str_format(arena, "%zu", target->images),
                     str_format(arena, "%u", target->ptx_version)));
    }
    if (tally.found.gap)
        PUSH(arena, rows, STRINGS(arena, "gap", tally.found.gap));
    return rows;
}

const Extractor *gpu_targets_extractor(void) {
    static const Extractor EXTRACTOR = {.topic = "gpu-targets", .extract = extract_targets};
    return &EXTRACTOR;
}

static GpuTarget target_from_row(GpuCode code, StrList row) {
    GpuTarget target = {.code = code,
                        .name = strings_at(row, 1),
                        .images = (size_t)strings_number_at(row, 2),
                        .ptx_version = (unsigned)strings_number_at(row, 3)};
    const char *number = code <= GPU_LTO ? strchr(target.name, '_') : NULL;
    if (number) {
        char *rest = NULL;
        target.capability = (unsigned)strtoul(number + 1, &rest, 10);
        target.variant = *rest;
    }
    return target;
}

GpuTargets gpu_targets(Machine *machine, const char *path) {
    Answer facts = machine_extract(machine, path, gpu_targets_extractor());
    GpuTargets targets = {.gap = facts.access == ACCESS_OK ? NULL : "the file could not be read"};
    EACH (row, facts.rows) {
        if (str_equal(strings_at(*row, 0), "gap"))
            targets.gap = strings_at(*row, 1);
        for (GpuCode code = GPU_CUBIN; code < GPU_CODE_COUNT; code++) {
            if (str_equal(strings_at(*row, 0), gpu_code_id(code)))
                PUSH(machine->arena, targets.list, target_from_row(code, *row));
        }
    }
    return targets;
}

// The rules are those of "Binary Compatibility" and "PTX Compatibility" in the CUDA programming guide.
bool gpu_target_suits_nvidia(const GpuTarget *target, unsigned capability) {
    if ((target->code != GPU_CUBIN && target->code != GPU_PTX) || capability < target->capability)
        return false;
    if (target->variant == 'a')
        return capability == target->capability;
    return (target->code == GPU_PTX && !target->variant) || capability / 10 == target->capability / 10;
}

// Each feature that the code names, such as ":xnack+", must not be set the other way on the card.
static bool features_agree(const char *wanted, const char *present) {
    for (; *wanted == ':'; wanted += 1 + strcspn(wanted + 1, ":")) {
        size_t length = 1 + strcspn(wanted + 1, ":");
        for (const char *own = strchr(present, ':'); own; own = strchr(own + 1, ':')) {
            if (strncmp(own, wanted, length - 1) == 0 && own[length - 1] != wanted[length - 1])
                return false;
        }
    }
    return true;
}

// Such as gfx11-generic for gfx1100 and gfx10-3-generic for gfx1030. A few members of a family are left out
// by AMD, so this errs towards yes.
static bool is_of_family(const char *family, const char *processor) {
    for (; !str_after(family, "-generic"); family++) {
        if (*family != '-' && *family != *processor++)
            return false;
    }
    return true;
}

bool gpu_target_suits_amd(const GpuTarget *target, const char *processor) {
    if (target->code != GPU_HIP)
        return false;
    if (str_after(target->name, "amdgcn"))
        return true;
    size_t length = strcspn(target->name, ":");
    bool fits = strstr(target->name, "-generic")
                    ? is_of_family(target->name, processor)
                    : length == strcspn(processor, ":") && strncmp(target->name, processor, length) == 0;
    return fits && features_agree(target->name + length, processor);
}
