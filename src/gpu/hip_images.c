// HIP's bundles, as Clang's "Offload Bundler" page describes them.
#include "base/str.h"
#include "gpu/tally.h"

static const char BUNDLE_MAGIC[] = "__CLANG_OFFLOAD_BUNDLE__";
enum { BUNDLE_COUNT = sizeof BUNDLE_MAGIC - 1, BUNDLE_ENTRIES = BUNDLE_COUNT + 8 };
enum { ENTRY_SIZE = 8, ENTRY_ID_LENGTH = 16, ENTRY_ID = 24 };

// An id is kind-triple-processor, such as hipv4-amdgcn-amd-amdhsa--gfx1030.
static void add_entry(Tally *tally, Bytes id_bytes) {
    char id[GPU_MAX_TARGET_NAME + 1] = {0};
    if (id_bytes.size && id_bytes.size < sizeof id)
        memcpy(id, id_bytes.data, id_bytes.size);
    const char *processor = strstr(id, "-gfx");
    if (processor)
        tally_add(tally, GPU_HIP, processor + 1, 0);
    else if (strstr(id, "amdgcnspirv"))
        tally_add(tally, GPU_HIP, "amdgcnspirv", 0);
    else if (!str_after(id, "host-"))
        tally_gap(tally, "some of its HIP code is for a target that dllwhy does not know");
}

// Gives the bundle's size, or 0 when it is damaged.
static uint64_t read_bundle(Tally *tally, Bytes bundle) {
    uint64_t at = BUNDLE_ENTRIES;
    uint64_t end = 0;
    for (uint64_t left = bytes_u64(bundle, BUNDLE_COUNT); left; left--) {
        uint64_t offset = bytes_u64(bundle, at);
        uint64_t size = bytes_u64(bundle, at + ENTRY_SIZE);
        uint64_t id_length = bytes_u64(bundle, at + ENTRY_ID_LENGTH);
        if (!bytes_has(bundle, at + ENTRY_ID, id_length) || !bytes_has(bundle, offset, size))
            return 0;
        add_entry(tally, bytes_slice(bundle, at + ENTRY_ID, id_length));
        at += ENTRY_ID + id_length;
        end = offset + size > end ? offset + size : end;
    }
    return at > end ? at : end;
}

void tally_hip(Tally *tally, Bytes section) {
    while (section.size) {
        uint64_t size = 1; // Bundles are padded with zeros.
        if (bytes_start_with(section, "CCOB")) {
            tally_gap(tally, "its HIP code is compressed, with the names of its targets");
            return;
        }
        if (section.data[0])
            size = bytes_start_with(section, BUNDLE_MAGIC) ? read_bundle(tally, section) : 0;
        if (!size) {
            tally_gap(tally, "some of its HIP code is damaged");
            return;
        }
        section = bytes_from(section, size);
    }
}
