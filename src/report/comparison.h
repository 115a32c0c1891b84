// The part of a report that `replay GOOD BAD` adds.
#pragma once

#include "base/json.h"
#include "report/page.h"

void write_comparison(Page *page, const Comparison *comparison);
void add_comparison(JsonNode object, const Comparison *comparison);
