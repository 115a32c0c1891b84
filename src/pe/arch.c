#include "pe/image.h"

static const struct {
    uint16_t machine;
    const char *name, *description;
} ARCHES[] = {
    [ARCH_UNKNOWN] = {0, "unknown", "unknown"},
    [ARCH_X86] = {0x14C, "x86", "32-bit (x86)"},
    [ARCH_X64] = {0x8664, "x64", "64-bit (x64)"},
    [ARCH_ARM32] = {0x1C4, "arm32", "32-bit Arm"},
    [ARCH_ARM64] = {0xAA64, "arm64", "64-bit Arm (ARM64)"},
    [ARCH_ARM64EC] = {0, "arm64ec", "64-bit Arm (ARM64EC)"},
    [ARCH_ARM64X] = {0, "arm64x", "64-bit Arm (ARM64X)"},
    [ARCH_OTHER] = {0, "other", "built for a processor that Windows does not run"},
};

Arch arch_from_machine(uint16_t machine) {
    for (size_t arch = 0; machine && arch < COUNT_OF(ARCHES); arch++)
        if (ARCHES[arch].machine == machine)
            return (Arch)arch;
    return ARCH_OTHER;
}

const char *arch_name(Arch arch) {
    return ARCHES[arch].name;
}

const char *arch_description(Arch arch) {
    return ARCHES[arch].description;
}
