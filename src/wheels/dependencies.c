#include "wheels/dependencies.h"

#include "base/path.h"
#include "knowledge/catalogue.h"

enum { SHORTEST_TELLING_NAME = 4, SHORTEST_HASH = 8 };

// The words of one column, from the rows whose first field matches the distribution.
static StrList known_of(Machine *machine, const char *distribution, const char *column) {
    const Table *table = machine_table(machine, "wheels/distributions.tsv");
    StrList words = {0};
    EACH (row, table->rows)
        if (str_matches(distribution, strings_at(*row, 0)))
            strings_extend(machine->arena, &words,
                           str_split(machine->arena, table_field(table, *row, column), ' '));
    return words;
}

bool distribution_supplies(Machine *machine, const char *distribution, const char *dll) {
    CatalogueEntries entries = catalogue_find(machine, dll);
    EACH (entry, entries)
        if (str_equal(distribution_name(machine->arena, entry->pip), distribution))
            return true;
    return str_matches_any(dll, known_of(machine, distribution, "dlls"));
}

// The distribution that supplies the DLL, among `declared` and all that it brings along; or NULL.
static const char *supplier_through(Machine *machine, const Installation *installation, const char *declared,
                                    const char *dll) {
    StrList reached = STRINGS(machine->arena, declared);
    for (size_t i = 0; i < reached.count; i++) {
        const char *distribution = reached.items[i];
        const Bundle *given = installation_find(installation, distribution);
        if (!given && distribution_supplies(machine, distribution, dll))
            return distribution;
        StrList brought = given ? given->required : known_of(machine, distribution, "brings");
        EACH (other, brought)
            strings_add_unique(machine->arena, &reached, *other);
    }
    return NULL;
}

// As fooz-runtime is for libfooz-2.dll.
static bool is_named_after(Arena *arena, const char *distribution, const char *dll) {
    const char *stem = str_lower(arena, str_after_nocase(dll, "lib") ? dll + strlen("lib") : dll);
    const char *word = str_copy_n(arena, stem, strcspn(stem, "-_."));
    StrList words = str_split(arena, distribution, '-');
    return strlen(word) >= SHORTEST_TELLING_NAME && dll_name_without_hash(arena, dll) == dll &&
           (strings_contain(words, word) || strings_contain(words, str_format(arena, "lib%s", word)));
}

static const char *excuse_among(Machine *machine, const Installation *installation, StrList declared,
                                const char *kind, const char *dll) {
    Arena *arena = machine->arena;
    EACH (dependency, declared) {
        const char *supplier = supplier_through(machine, installation, *dependency, dll);
        if (str_equal(supplier, *dependency))
            return str_format(arena, "the %s dependency %s supplies it", kind, supplier);
        if (supplier)
            return str_format(arena, "the %s dependency %s supplies it, through %s", kind, *dependency,
                              supplier);
    }
    EACH (dependency, declared)
        if (!installation_find(installation, *dependency) && is_named_after(arena, *dependency, dll))
            return str_format(arena, "the %s dependency %s supplies it, to judge by its name", kind,
                              *dependency);
    return NULL;
}

const char *dependencies_excuse(Machine *machine, const Installation *installation, const Bundle *wheel,
                                const char *dll) {
    const Table *table = machine_table(machine, "wheels/left-out.tsv");
    EACH (row, table->rows)
        if (str_matches(wheel->distribution, strings_at(*row, 0)) &&
            str_matches_any(dll, str_split(machine->arena, table_field(table, *row, "dlls"), ' ')))
            return table_field(table, *row, "reason");
    const char *excuse = excuse_among(machine, installation, wheel->required, "declared", dll);
    return excuse ? excuse : excuse_among(machine, installation, wheel->optional, "optional", dll);
}

const char *dependencies_excuse_by_kinship(Arena *arena, const Installation *installation,
                                           const Bundle *wheel, const char *dll) {
    StrList parts = {0};
    EACH (dependency, wheel->required)
        if (str_after(*dependency, str_format(arena, "%s-", wheel->distribution)) &&
            !installation_find(installation, *dependency))
            PUSH(arena, parts, *dependency);
    if (!parts.count || dll_name_without_hash(arena, dll) != dll)
        return NULL;
    return str_format(arena, "a declared dependency of the same project may supply it (%s)",
                      str_join(arena, parts, ", "));
}

const char *dll_name_without_hash(Arena *arena, const char *dll) {
    for (const char *at = dll; *at; at++) {
        size_t length = *at == '-' ? strspn(at + 1, "0123456789abcdef") : 0;
        if (length >= SHORTEST_HASH)
            return str_format(arena, "%s%s", str_copy_n(arena, dll, (size_t)(at - dll)), at + 1 + length);
    }
    return dll;
}
