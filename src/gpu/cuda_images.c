// CUDA's fat binaries. NVIDIA does not document the entries: their layout is that of nvcc's output.
#include <stdio.h>

#include "gpu/tally.h"

static const uint32_t CONTAINER_MAGIC = 0xBA55ED50;
enum { CONTAINER_HEADER_SIZE = 6, CONTAINER_SIZE = 8, CONTAINER_MIN_HEADER = 16, CONTAINER_ALIGNMENT = 4 };
enum {
    ENTRY_HEADER_SIZE = 4,
    ENTRY_PAYLOAD_SIZE = 8,
    ENTRY_MINOR = 24,
    ENTRY_MAJOR = 26,
    ENTRY_CAPABILITY = 28,
    ENTRY_FLAGS = 40,
    ENTRY_MIN_HEADER = 48
};
enum { KIND_PTX = 1, KIND_CUBIN = 2, KIND_LTO = 8 };
enum { FLAG_ARCHITECTURE_ONLY = 0x100000, FLAG_FAMILY = 0x200000 };

static const char DAMAGED[] = "some of its CUDA code is damaged";

static void add_entry(Tally *tally, Bytes header, GpuCode code, const char *prefix) {
    uint64_t flags = bytes_u64(header, ENTRY_FLAGS);
    const char *variant = flags & FLAG_FAMILY ? "f" : "";
    char name[32];
    (void)snprintf(name, sizeof name, "%s_%u%s", prefix, (unsigned)bytes_u32(header, ENTRY_CAPABILITY),
                   flags & FLAG_ARCHITECTURE_ONLY ? "a" : variant);
    unsigned version = bytes_u16(header, ENTRY_MAJOR) * 10U + bytes_u16(header, ENTRY_MINOR);
    tally_add(tally, code, name, code == GPU_PTX ? version : 0);
}

static void read_entries(Tally *tally, Bytes entries) {
    while (entries.size) {
        uint32_t header_size = bytes_u32(entries, ENTRY_HEADER_SIZE);
        uint64_t payload_size = bytes_u64(entries, ENTRY_PAYLOAD_SIZE);
        if (header_size < ENTRY_MIN_HEADER || !bytes_has(entries, header_size, payload_size)) {
            tally_gap(tally, DAMAGED);
            return;
        }
        uint16_t kind = bytes_u16(entries, 0);
        if (kind == KIND_CUBIN)
            add_entry(tally, entries, GPU_CUBIN, "sm");
        else if (kind == KIND_PTX)
            add_entry(tally, entries, GPU_PTX, "compute");
        else if (kind == KIND_LTO)
            add_entry(tally, entries, GPU_LTO, "lto");
        else
            tally_gap(tally, "some of its CUDA code is of a kind that dllwhy does not know");
        entries = bytes_from(entries, header_size + payload_size);
    }
}

void tally_cuda(Tally *tally, Bytes section) {
    while (section.size >= CONTAINER_MIN_HEADER) {
        uint32_t magic = bytes_u32(section, 0);
        if (magic == 0) {
            section = bytes_from(section, CONTAINER_ALIGNMENT);
            continue;
        }
        uint16_t header_size = bytes_u16(section, CONTAINER_HEADER_SIZE);
        uint64_t size = bytes_u64(section, CONTAINER_SIZE);
        if (magic != CONTAINER_MAGIC || header_size < CONTAINER_MIN_HEADER ||
            !bytes_has(section, header_size, size)) {
            tally_gap(tally, DAMAGED);
            return;
        }
        read_entries(tally, bytes_slice(section, header_size, size));
        section = bytes_from(section, header_size + size);
    }
}
