#include "report/comparison.h"

enum { DIFFERENCES_SHOWN = 25 };

void write_comparison(Page *page, const Comparison *comparison) {
    page_paragraph(page);
    page_line(page, STYLE_STRONG, "%s between good (%s: %s) and bad (%s: %s)",
              comparison->differences.count ? "Differences" : "No difference in files, versions or variables",
              comparison->good_file, verdict_id(comparison->good_verdict), comparison->bad_file,
              verdict_id(comparison->bad_verdict));
    size_t shown = 0;
    EACH (difference, comparison->differences) {
        // Variables are few, and come last.
        if (difference->kind == DIFFERENCE_MODULE && shown++ >= DIFFERENCES_SHOWN &&
            !page->options.is_verbose)
            continue;
        page_paragraph(page);
        page_line(page, difference->is_at_fault ? STYLE_BAD : STYLE_STRONG, "%s%s", difference->name,
                  difference->is_at_fault ? "  (at fault)" : "");
        page_field(page, "good", STYLE_PLAIN, difference_text(difference, difference->good));
        page_field(page, "bad", STYLE_PLAIN, difference_text(difference, difference->bad));
    }
    if (shown > DIFFERENCES_SHOWN && !page->options.is_verbose) {
        page_paragraph(page);
        page_line(page, STYLE_FAINT, "%zu more DLLs differ; -v lists them.", shown - DIFFERENCES_SHOWN);
    }
}

static void add_side(JsonNode object, const char *file, Verdict verdict) {
    node_add_string(object, "file", file);
    node_add_string(object, "verdict", verdict_id(verdict));
}

void add_comparison(JsonNode object, const Comparison *comparison) {
    add_side(node_add_object(object, "good"), comparison->good_file, comparison->good_verdict);
    add_side(node_add_object(object, "bad"), comparison->bad_file, comparison->bad_verdict);
    JsonNode differences = node_add_array(object, "differences");
    EACH (difference, comparison->differences) {
        JsonNode entry = node_add_object(differences, NULL);
        node_add_string(entry, "kind", difference_kind_id(difference->kind));
        node_add_string(entry, "name", difference->name);
        node_add_string(entry, "good", difference->good);
        node_add_string(entry, "bad", difference->bad);
        node_add_bool(entry, "at_fault", difference->is_at_fault);
    }
}
