// SYCL's images. Their sections are named after the target, but a PE file cuts that off. So this looks for
// the records that describe them to the runtime (sycl_device_binary_struct in intel/llvm).
#include "base/str.h"
#include "gpu/tally.h"

enum { RECORD_KIND = 2, RECORD_FORMAT = 3, RECORD_TARGET = 8, RECORD_POINTERS = 10, POINTER = 8 };
enum { KIND_SYCL = 4, MAX_VERSION = 16, MAX_FORMAT = 16 };
static const uint32_t SECTION_CODE = 0x20000000;

typedef struct Range {
    uint64_t start, end;
} Range;

// The addresses between which all images lie.
static Range images_range(const PeImage *image) {
    Range range = {.start = UINT64_MAX};
    EACH (section, image->sections) {
        uint64_t start = image->image_base + section->rva;
        if (gpu_section_holds(section, GPU_SYCL) && start < range.start)
            range.start = start;
        if (gpu_section_holds(section, GPU_SYCL) && start + section->virtual_size > range.end)
            range.end = start + section->virtual_size;
    }
    return range;
}

// The pointer to the image has moved between versions of the record.
static bool is_record(Bytes record, Range images) {
    uint16_t version = bytes_u16(record, 0);
    if (!version || version > MAX_VERSION || bytes_u8(record, RECORD_FORMAT) > MAX_FORMAT)
        return false;
    for (uint64_t i = 1; i < RECORD_POINTERS; i++) {
        uint64_t address = bytes_u64(record, RECORD_TARGET + i * POINTER);
        if (address >= images.start && address < images.end)
            return true;
    }
    return false;
}

static size_t read_records(Tally *tally, const PeImage *image, Bytes file, Bytes data, Range images) {
    size_t count = 0;
    for (size_t at = 0; at + POINTER <= data.size; at += POINTER) {
        if (data.data[at + RECORD_KIND] != KIND_SYCL || !is_record(bytes_from(data, at), images))
            continue;
        uint64_t rva = bytes_u64(data, at + RECORD_TARGET) - image->image_base;
        const char *target = bytes_string(pe_bytes_at(image, file, rva), GPU_MAX_TARGET_NAME);
        if (str_is_empty(target) || target[strspn(target, "abcdefghijklmnopqrstuvwxyz0123456789_-")])
            continue;
        tally_add(tally, GPU_SYCL, target, 0);
        count++;
    }
    return count;
}

void tally_sycl(Tally *tally, const PeImage *image, Bytes file) {
    Range images = images_range(image);
    if (!images.end)
        return;
    size_t count = 0;
    uint64_t budget = file.size; // Sections of a damaged file may overlap.
    EACH (section, image->sections) {
        Bytes data = bytes_slice(file, section->file_offset, section->file_size);
        if (gpu_section_holds(section, GPU_SYCL) || section->characteristics & SECTION_CODE ||
            data.size > budget)
            continue;
        budget -= data.size;
        count += read_records(tally, image, file, data, images);
    }
    if (!count)
        tally_gap(tally, "it has SYCL or OpenMP device code whose targets cannot be read");
}
