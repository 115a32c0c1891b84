// The export table, and looking a symbol up in it.
#include "base/str.h"
#include "pe/reader.h"

enum {
    EXPORT_BASE = 16,
    EXPORT_FUNCTION_COUNT = 20,
    EXPORT_NAME_COUNT = 24,
    EXPORT_FUNCTIONS = 28,
    EXPORT_NAMES = 32,
    EXPORT_NAME_INDEXES = 36,
    EXPORT_SIZE = 40,
};

static inline PeExport *find_ordinal(const PeImage *image, uint32_t ordinal) {
    size_t high = image->exports.count;
    // Most tables have no gaps, so the first guess is right.
    size_t probe = high ? ordinal - image->exports.items[0].ordinal : 0;
    for (size_t low = 0; low < high; probe = high) {
        if (probe >= high)
            probe = (low + high) / 2;
        PeExport *entry = &image->exports.items[probe];
        if (entry->ordinal == ordinal)
            return entry;
        if (entry->ordinal < ordinal)
            low = probe + 1;
        else
            high = probe;
    }
    return NULL;
}

static bool read_functions(PeReader *reader, Bytes functions, uint32_t count, uint32_t base) {
    PeImage *image = reader->image;
    Directory directory = reader->directories[DIRECTORY_EXPORTS];
    image->exports.items = NEW_ARRAY(reader->arena, PeExport, count);
    image->exports.capacity = count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rva = bytes_u32(functions, (uint64_t)i * 4);
        if (!rva)
            continue;
        PeExport entry = {.ordinal = base + i};
        if (rva >= directory.rva && rva - directory.rva < directory.size) {
            entry.forwarder = reader_file_name(reader, rva, PE_MAX_SYMBOL_NAME, "export");
            if (!entry.forwarder)
                return false;
        }
        image->exports.items[image->exports.count++] = entry;
    }
    return true;
}

static void read_names(PeReader *reader, Bytes names, Bytes indexes, uint32_t count, uint32_t base) {
    PeImage *image = reader->image;
    image->export_names.items = NEW_ARRAY(reader->arena, PeExportName, count);
    image->export_names.capacity = count;
    for (uint64_t i = 0; i < count; i++) {
        PeExportName entry = {reader_name(reader, bytes_u32(names, i * 4), PE_MAX_SYMBOL_NAME, "export"),
                              base + bytes_u16(indexes, i * 2)};
        if (!entry.name)
            return;
        image->export_names.items[image->export_names.count++] = entry;
        PeExport *function = find_ordinal(image, entry.ordinal);
        if (function && !function->name)
            function->name = entry.name;
    }
}

void read_exports(PeReader *reader) {
    if (!reader->directories[DIRECTORY_EXPORTS].rva)
        return;
    reader->image->has_export_table = true;
    Bytes table = reader_directory(reader, DIRECTORY_EXPORTS);
    uint32_t base = bytes_u32(table, EXPORT_BASE);
    uint32_t function_count = bytes_u32(table, EXPORT_FUNCTION_COUNT);
    uint32_t name_count = bytes_u32(table, EXPORT_NAME_COUNT);
    Bytes functions = reader_at(reader, bytes_u32(table, EXPORT_FUNCTIONS));
    Bytes names = reader_at(reader, bytes_u32(table, EXPORT_NAMES));
    Bytes indexes = reader_at(reader, bytes_u32(table, EXPORT_NAME_INDEXES));
    if (table.size < EXPORT_SIZE || functions.size / 4 < function_count || names.size / 4 < name_count ||
        indexes.size / 2 < name_count || function_count > UINT32_MAX - base)
        reader_fail_table(reader, "export");
    else if (function_count > PE_MAX_EXPORTS || name_count > PE_MAX_EXPORTS)
        reader_fail(reader, DAMAGE_OVER_LIMIT,
                    str_format(reader->arena, "past dllwhy's limit of %d exports", PE_MAX_EXPORTS));
    else if (read_functions(reader, functions, function_count, base))
        read_names(reader, names, indexes, name_count, base);
}

// A binary search that starts at the hint, so an unsorted table hides the same names as it does from Windows.
static const PeExport *find_name(const PeImage *image, PeSymbol symbol) {
    size_t high = image->export_names.count;
    for (size_t low = 0, probe = symbol.number; low < high; probe = high) {
        if (probe >= high)
            probe = (low + high - 1) / 2;
        const PeExportName *entry = &image->export_names.items[probe];
        int order = strcmp(symbol.name, entry->name);
        if (order == 0)
            return find_ordinal(image, entry->ordinal);
        if (order > 0)
            low = probe + 1;
        else
            high = probe;
    }
    return NULL;
}

const PeExport *pe_find_export(const PeImage *image, PeSymbol symbol) {
    const PeExport *found = symbol.name ? find_name(image, symbol) : find_ordinal(image, symbol.number);
    if (!found && symbol.name && image->partial_exports)
        image->partial_exports->missed(image->partial_exports->context, symbol.name);
    return found;
}
