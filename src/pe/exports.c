// The export table. A load needs few of a file's thousands of exports, so they are looked up in place and
// listed only on request.
#include "base/str.h"
#include "pe/reader.h"
#include "platform/files.h"

enum {
    EXPORT_BASE = 16,
    EXPORT_FUNCTION_COUNT = 20,
    EXPORT_NAME_COUNT = 24,
    EXPORT_FUNCTIONS = 28,
    EXPORT_NAMES = 32,
    EXPORT_NAME_INDEXES = 36,
    EXPORT_SIZE = 40,
};

// A table's order is checked once that costs less than the searches so far: one for this many names.
enum { NAMES_IN_A_SEARCH = 16, FEW_SEARCHES = 512 };
// Names that agree further are not taken for sorted, which bounds that work.
enum { LONGEST_COMMON_START = 1024 };
enum { SHORTCUTS = 1024, LOOKUPS_IN_A_READING = 128 };

// Where a search that started at this hint ended.
typedef struct Shortcut {
    uint16_t hint, index;
} Shortcut;

typedef struct ExportTable {
    PeReader reader;
    PeImage scrap; // The reader's image, so that damage met late does not change the real one.
    uint32_t base, function_count, name_count;
    Bytes functions, names, indexes;
    // The directory up to its last NUL, where linkers put the names. Set by the first lookup.
    Bytes terminated;
    Shortcut *shortcuts;
    size_t lookups, wrong_hints;
    bool is_known_sorted;
    ptrdiff_t drift; // How far the last name of a sorted table was from its hint.
    bool is_listed;
    PeExports listed;
} ExportTable;

void read_exports(PeReader *reader) {
    if (!reader->directories[DIRECTORY_EXPORTS].rva)
        return;
    reader->image->has_export_table = true;
    Bytes header =
        reader_glance(reader, bytes_head(reader_directory(reader, DIRECTORY_EXPORTS), EXPORT_SIZE));
    ExportTable *table = NEW(reader->arena, ExportTable);
    *table = (ExportTable){.reader = *reader,
                           .scrap = *reader->image,
                           .base = bytes_u32(header, EXPORT_BASE),
                           .function_count = bytes_u32(header, EXPORT_FUNCTION_COUNT),
                           .name_count = bytes_u32(header, EXPORT_NAME_COUNT),
                           .functions = reader_at(reader, bytes_u32(header, EXPORT_FUNCTIONS)),
                           .names = reader_at(reader, bytes_u32(header, EXPORT_NAMES)),
                           .indexes = reader_at(reader, bytes_u32(header, EXPORT_NAME_INDEXES))};
    table->reader.image = &table->scrap;
    table->reader.window = NULL;
    PeImage *image = reader->image;
    // Windows reads a program's exports only if a DLL asks for one, so it starts with a broken table.
    PeReader *blamed = image->is_dll ? reader : &table->reader;
    if (header.size < EXPORT_SIZE || table->functions.size / 4 < table->function_count ||
        table->names.size / 4 < table->name_count || table->indexes.size / 2 < table->name_count ||
        table->function_count > UINT32_MAX - table->base ||
        (table->name_count &&
         !reader_at(reader, bytes_u32(reader_glance(reader, bytes_head(table->names, 4)), 0)).size))
        reader_fail_table(blamed, "export");
    else if (table->function_count > PE_MAX_EXPORTS || table->name_count > PE_MAX_EXPORTS)
        reader_fail(reader, DAMAGE_OVER_LIMIT,
                    str_format(reader->arena, "past dllwhy's limit of %d exports", PE_MAX_EXPORTS));
    else
        image->export_table = table;
    image->given_exports.damage_text = table->scrap.damage_text;
}

void pe_hand_over(const PeImage *image, Arena *arena) {
    if (image->export_table)
        image->export_table->reader.arena = arena;
}

// 0 for an index that is unused, or past the table.
static inline uint32_t function_rva(const ExportTable *table, uint32_t index) {
    return index < table->function_count ? bytes_u32(table->functions, (uint64_t)index * 4) : 0;
}

static inline bool is_forwarder(const ExportTable *table, uint32_t rva) {
    Directory directory = table->reader.directories[DIRECTORY_EXPORTS];
    return rva >= directory.rva && rva - directory.rva < directory.size;
}

// False for an unused ordinal, and for a forwarder that cannot be read.
static inline bool read_function(ExportTable *table, uint32_t ordinal, const char **forwarder) {
    uint32_t rva = function_rva(table, ordinal - table->base);
    bool is_forwarded = is_forwarder(table, rva);
    *forwarder = is_forwarded ? reader_file_name(&table->reader, rva, PE_MAX_SYMBOL_NAME, "export") : NULL;
    return is_forwarded ? *forwarder != NULL : rva != 0;
}

static PeExport *find_entry(const PeExports *exports, uint32_t ordinal) {
    size_t high = exports->entries.count;
    // Most tables have no gaps, so the first guess is right.
    size_t probe = high ? ordinal - exports->entries.items[0].ordinal : 0;
    for (size_t low = 0; low < high; probe = high) {
        if (probe >= high)
            probe = (low + high) / 2;
        PeExport *entry = &exports->entries.items[probe];
        if (entry->ordinal == ordinal)
            return entry;
        if (entry->ordinal < ordinal)
            low = probe + 1;
        else
            high = probe;
    }
    return NULL;
}

static uint32_t ordinal_of_name(const ExportTable *table, uint64_t index) {
    return table->base + bytes_u16(table->indexes, index * 2);
}

// An entry that cannot be read is passed over, as a lookup would; but a limit ends the work.
static void list_table(ExportTable *table) {
    PeReader *reader = &table->reader;
    PeExports exports = {.entries = {NEW_ARRAY(reader->arena, PeExport, table->function_count)},
                         .names = {NEW_ARRAY(reader->arena, PeExportName, table->name_count)}};
    for (uint32_t i = 0; i < table->function_count && !reader->has_met_limit; i++) {
        PeExport entry = {.ordinal = table->base + i};
        if (read_function(table, entry.ordinal, &entry.forwarder))
            exports.entries.items[exports.entries.count++] = entry;
    }
    for (uint64_t i = 0; i < table->name_count && !reader->has_met_limit; i++) {
        PeExportName name = {
            reader_name(reader, bytes_u32(table->names, i * 4), PE_MAX_SYMBOL_NAME, "export"),
            ordinal_of_name(table, i)};
        PeExport *entry = find_entry(&exports, name.ordinal);
        if (name.name)
            exports.names.items[exports.names.count++] = name;
        if (entry && !entry->name)
            entry->name = name.name;
    }
    exports.damage_text = table->scrap.damage_text;
    table->listed = exports;
    table->is_listed = true;
}

const PeExports *pe_exports(const PeImage *image) {
    ExportTable *table = image->export_table;
    if (table && !table->is_listed)
        list_table(table);
    return table ? &table->listed : &image->given_exports;
}

size_t pe_export_count(const PeImage *image) {
    const ExportTable *table = image->export_table;
    if (!table)
        return image->given_exports.entries.count;
    platform_count_reading(table->reader.arena);
    size_t count = 0;
    for (uint64_t i = 0; i < table->function_count; i++)
        count += bytes_u32(table->functions, i * 4) != 0;
    return count;
}

// NULL when it is not where linkers put it.
static inline const char *terminated_name(const ExportTable *table, size_t index) {
    uint64_t rva = bytes_u32(table->names, (uint64_t)index * 4);
    return (const char *)bytes_from(table->terminated, rva - table->reader.directories[DIRECTORY_EXPORTS].rva)
        .data;
}

// As strcmp(name, the name at `index`).
static inline int compare_with_name(const PeImage *image, size_t index, const char *name) {
    ExportTable *table = image->export_table;
    if (!table)
        return strcmp(name, image->given_exports.names.items[index].name);
    const char *terminated = terminated_name(table, index);
    if (terminated)
        return strcmp(name, terminated);
    size_t size = strlen(name) + 1;
    Bytes other = reader_near(&table->reader, bytes_u32(table->names, (uint64_t)index * 4));
    int order = other.size ? strncmp(name, (const char *)other.data, bytes_head(other, size).size) : 0;
    return order ? order : other.size + 1 < size;
}

// Among the names from `low` to before `high`, and first at `probe` if it is one of them.
static inline bool bisect_names(const PeImage *image, const char *name, size_t low, size_t high, size_t probe,
                                size_t *index) {
    for (; low < high; probe = high) {
        *index = probe < high ? probe : (low + high - 1) / 2;
        int order = compare_with_name(image, *index, name);
        if (order == 0)
            return true;
        if (order > 0)
            low = *index + 1;
        else
            high = *index;
    }
    return false;
}

// A binary search that starts at the hint, so an unsorted table hides the same names as it does from Windows.
static inline bool search_names(const PeImage *image, PeSymbol symbol, size_t *index) {
    size_t count = image->export_table ? image->export_table->name_count : image->given_exports.names.count;
    return bisect_names(image, symbol.name, 0, count, symbol.number, index);
}

static bool are_names_sorted(const ExportTable *table) {
    const char *previous = NULL;
    for (size_t i = 0; i < table->name_count; i++) {
        const char *name = terminated_name(table, i);
        if (!name || (previous && strncmp(previous, name, LONGEST_COMMON_START) >= 0))
            return false;
        previous = name;
    }
    return true;
}

// In a sorted table every way of searching gives the same. Neighbouring hints are mostly wrong by as much, so
// this goes outwards from there.
static bool search_sorted(const PeImage *image, PeSymbol symbol, size_t *index) {
    ExportTable *table = image->export_table;
    size_t low = 0, high = table->name_count;
    ptrdiff_t probe = symbol.number + table->drift;
    for (ptrdiff_t step = 1; probe >= (ptrdiff_t)low && probe < (ptrdiff_t)high; step *= 4) {
        *index = (size_t)probe;
        int order = compare_with_name(image, *index, symbol.name);
        if (order == 0)
            return true;
        low = order > 0 ? *index + 1 : low;
        high = order < 0 ? *index : high;
        probe += order > 0 ? step : -step;
    }
    return bisect_names(image, symbol.name, low, high, high, index);
}

static Bytes terminated_directory(PeReader *reader) {
    Directory directory = reader->directories[DIRECTORY_EXPORTS];
    Bytes bytes = bytes_head(reader_move_near(reader, directory.rva), directory.size);
    // Where sections overlap, the later one counts.
    bool is_in_section = directory.rva >= reader->near_start && directory.rva < reader->near_end;
    bytes = bytes_head(bytes, is_in_section ? reader->near_end - directory.rva : 0);
    while (bytes.size && bytes.data[bytes.size - 1])
        bytes.size--;
    return bytes;
}

// Each API set counts its hints from 0, and many lead to one DLL.
static inline size_t shortcut_slot(PeSymbol symbol) {
    const uint8_t *name = (const uint8_t *)symbol.name;
    return (symbol.number + 149U * name[0] + 31U * name[name[0] != 0]) % SHORTCUTS;
}

// Importers built with one SDK give the same hints, which are all wrong for another version of the DLL.
static inline bool search_table(const PeImage *image, PeSymbol symbol, size_t *index) {
    ExportTable *table = image->export_table;
    if (!table->lookups)
        table->terminated = terminated_directory(&table->reader);
    if (table->lookups++ % LOOKUPS_IN_A_READING == 0)
        platform_count_reading(table->reader.arena);
    Shortcut *shortcut = table->shortcuts ? &table->shortcuts[shortcut_slot(symbol)] : NULL;
    *index = shortcut ? shortcut->index : 0;
    if (*index && shortcut->hint == symbol.number && compare_with_name(image, *index, symbol.name) == 0)
        return true;
    bool is_found =
        table->is_known_sorted ? search_sorted(image, symbol, index) : search_names(image, symbol, index);
    if (!is_found)
        return false;
    ptrdiff_t drift = (ptrdiff_t)*index - symbol.number;
    if (drift == table->drift)
        return true;
    if (!table->is_known_sorted &&
        ++table->wrong_hints == table->name_count / NAMES_IN_A_SEARCH + FEW_SEARCHES)
        table->is_known_sorted = are_names_sorted(table);
    table->drift = table->is_known_sorted ? drift : 0;
    if (drift && *index <= UINT16_MAX) {
        if (!shortcut)
            table->shortcuts = NEW_ARRAY(table->reader.arena, Shortcut, SHORTCUTS);
        table->shortcuts[shortcut_slot(symbol)] = (Shortcut){symbol.number, (uint16_t)*index};
    }
    return true;
}

static inline bool find_ordinal(const PeImage *image, PeSymbol symbol, uint32_t *ordinal) {
    *ordinal = symbol.number;
    if (!symbol.name)
        return true;
    const ExportTable *table = image->export_table;
    size_t index = 0;
    bool is_found = table ? search_table(image, symbol, &index) : search_names(image, symbol, &index);
    if (is_found)
        *ordinal = table ? ordinal_of_name(table, index) : image->given_exports.names.items[index].ordinal;
    else if (image->partial_exports)
        image->partial_exports->missed(image->partial_exports->context, symbol.name);
    return is_found;
}

const PeExport *pe_find_export(const PeImage *image, PeSymbol symbol) {
    uint32_t ordinal = 0;
    return find_ordinal(image, symbol, &ordinal) ? find_entry(pe_exports(image), ordinal) : NULL;
}

// A look-up mostly waits for memory: for the entry at the hint, and then for the two names.
static inline void prefetch_lookups(const ExportTable *table, const PeSymbol *symbols, size_t count) {
    enum { SOON = 3, LATER = 6 };
    if (count > LATER && symbols[LATER].number < table->name_count) {
        __builtin_prefetch(table->names.data + (size_t)symbols[LATER].number * 4);
        __builtin_prefetch(table->indexes.data + (size_t)symbols[LATER].number * 2);
        __builtin_prefetch(symbols[LATER].name);
    }
    if (count > SOON)
        __builtin_prefetch(terminated_name(table, (size_t)(symbols[SOON].number + table->drift)));
}

size_t pe_count_own_exports(const PeImage *image, const PeSymbol *symbols, size_t count) {
    const ExportTable *table = image->export_table;
    if (!table)
        return 0;
    for (size_t i = 0, index = 0; i < count; i++) {
        prefetch_lookups(table, symbols + i, count - i);
        if (!symbols[i].name || !search_table(image, symbols[i], &index))
            return i;
        uint32_t rva = function_rva(table, bytes_u16(table->indexes, (uint64_t)index * 2));
        if (!rva || is_forwarder(table, rva))
            return i;
    }
    return count;
}

bool pe_has_export(const PeImage *image, PeSymbol symbol, const char **forwarder) {
    uint32_t ordinal = 0;
    if (!find_ordinal(image, symbol, &ordinal))
        return false;
    if (image->export_table) {
        image->export_table->reader.name_bytes = 0; // The limit is on one pass over the names.
        return read_function(image->export_table, ordinal, forwarder);
    }
    const PeExport *entry = find_entry(&image->given_exports, ordinal);
    *forwarder = entry ? entry->forwarder : NULL;
    return entry != NULL;
}
