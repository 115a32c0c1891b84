// Text for a terminal. Everything that goes through here is escaped, so no name can steer the terminal.
#pragma once

#include "base/text.h"
#include "report/report.h"

typedef enum Style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_CAUTION,
    STYLE_NOTE
} Style;

typedef struct Page {
    Arena *arena;
    RenderOptions options;
    Text text;
} Page;

Page page_create(Arena *arena, RenderOptions options);
void page_write(Page *page, Style style, const char *pattern, ...) PRINTF_LIKE(3, 4);
void page_end_line(Page *page);
void page_line(Page *page, Style style, const char *pattern, ...) PRINTF_LIKE(3, 4);
// An empty line, unless the page is empty or already ends in one.
void page_paragraph(Page *page);
// An indented label and its text, in two columns. Nothing when the text is NULL.
void page_field(Page *page, const char *label, Style style, const char *text);
Style severity_style(Severity severity);
