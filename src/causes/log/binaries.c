#include "causes/log/binaries.h"

#include "base/str.h"
#include "faults/log/clues.h"
#include "logs/names.h"

static bool names_binary(Arena *arena, const char *patterns, const char *name, bool is_file) {
    StrList wildcards = str_split(arena, patterns, ' ');
    EACH (wildcard, wildcards)
        if ((strchr(*wildcard, '.') != NULL) == is_file && str_matches(name, *wildcard))
            return true;
    return false;
}

static void add_facts_of_binary(Machine *machine, const char *name, bool is_file, FactList *facts) {
    const Table *table = machine_table(machine, "logs/binaries.tsv");
    Rows rows = name ? table_shortlist(table, "names", name) : (Rows){0};
    EACH (row, rows) {
        const char *kind = table_field(table, *row, "clue");
        if (!clue(*facts, kind) &&
            names_binary(machine->arena, table_field(table, *row, "names"), name, is_file))
            facts_add(machine->arena, facts, fact_text(kind, table_field(table, *row, "value")));
    }
}

// What is known of the file counts for more than what is known of its package.
FactList facts_of_binaries(Machine *machine, FactList clues) {
    FactList facts = {0};
    const char *file = clues_choose(machine->arena, clues, "$file|$missing");
    add_facts_of_binary(machine, file, true, &facts);
    if (file && !name_is_of_binary(file))
        add_facts_of_binary(machine, STR_CONCAT(machine->arena, file, ".dll"), true, &facts);
    add_facts_of_binary(machine, clue(clues, "extension"), false, &facts);
    add_facts_of_binary(machine, clue(clues, "package"), false, &facts);
    return facts;
}
