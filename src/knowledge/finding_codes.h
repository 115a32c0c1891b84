// What each finding code means: data/findings.tsv.
#pragma once

#include "machine/machine.h"

typedef struct CodeExplanation {
    const char *code, *title, *text;
} CodeExplanation;

// Also takes the code as a report prints it: "error[dll-missing]". NULL when there is no such code.
const CodeExplanation *finding_code_explain(Machine *machine, const char *code);
// The codes that hold one of the words of `text`, which has dashes between them.
StrList finding_codes_like(Machine *machine, const char *text);
