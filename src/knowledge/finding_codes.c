#include "knowledge/finding_codes.h"

#include "base/str.h"

const CodeExplanation *finding_code_explain(Machine *machine, const char *code) {
    const Table *table = machine_table(machine, "findings.tsv");
    if (str_matches(code, "*[*]"))
        code = str_copy_n(machine->arena, strchr(code, '[') + 1, strlen(strchr(code, '[')) - 2);
    StrList row = rows_find(table->rows, code);
    if (!row.count)
        return NULL;
    CodeExplanation *explanation = NEW(machine->arena, CodeExplanation);
    *explanation = (CodeExplanation){row.items[0], table_field(table, row, "title"),
                                     table_field(table, row, "explanation")};
    return explanation;
}

StrList finding_codes_like(Machine *machine, const char *text) {
    const Table *table = machine_table(machine, "findings.tsv");
    StrList words = str_split(machine->arena, strpbrk(text, "./\\ ") ? NULL : text, '-');
    StrList codes = {0};
    EACH (row, table->rows)
        EACH (word, words)
            if (strlen(*word) > 2 && str_find_nocase(row->items[0], *word))
                strings_add_unique(machine->arena, &codes, row->items[0]);
    return codes;
}
