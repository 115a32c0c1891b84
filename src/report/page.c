#include "report/page.h"

#include "base/unicode.h"

Page page_create(Arena *arena, RenderOptions options) {
    return (Page){arena, options, {.arena = arena}};
}

static void write_styled(Page *page, Style style, const char *text) {
    static const char *const codes[] = {
        [STYLE_STRONG] = "\033[1m", [STYLE_FAINT] = "\033[2m",      [STYLE_GOOD] = "\033[1;32m",
        [STYLE_BAD] = "\033[1;31m", [STYLE_CAUTION] = "\033[1;33m", [STYLE_NOTE] = "\033[1;36m"};
    bool is_coloured = page->options.has_colour && style != STYLE_PLAIN;
    text_add(&page->text, is_coloured ? codes[style] : "");
    text_add(&page->text, unicode_printable(page->arena, text));
    text_add(&page->text, is_coloured ? "\033[0m" : "");
}

void page_write(Page *page, Style style, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = str_vformat(page->arena, pattern, arguments);
    va_end(arguments);
    write_styled(page, style, text);
}

void page_end_line(Page *page) {
    text_add_char(&page->text, '\n');
}

void page_line(Page *page, Style style, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = str_vformat(page->arena, pattern, arguments);
    va_end(arguments);
    write_styled(page, style, text);
    page_end_line(page);
}

void page_paragraph(Page *page) {
    size_t length = page->text.length;
    if (length > 1 && page->text.data[length - 2] != '\n')
        page_end_line(page);
}

void page_field(Page *page, const char *label, Style style, const char *text) {
    if (!text)
        return;
    page_write(page, STYLE_FAINT, "  %-10s ", label);
    write_styled(page, style, text);
    page_end_line(page);
}

Style severity_style(Severity severity) {
    static const Style styles[] = {
        [SEVERITY_ERROR] = STYLE_BAD, [SEVERITY_WARNING] = STYLE_CAUTION, [SEVERITY_NOTE] = STYLE_NOTE};
    return styles[severity];
}
