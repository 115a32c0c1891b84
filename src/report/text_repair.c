// What --fix and undo did, and the history of fixes.
#include "report/text.h"

static void write_action(Page *page, const Action *action) {
    static const char *const labels[] = {
        [ACTION_NOT_MADE] = "not done", [ACTION_MADE] = "done",       [ACTION_BY_HAND] = "for you",
        [ACTION_RESTORED] = "undone",   [ACTION_LEFT_ALONE] = "left", [ACTION_FAILED] = "failed",
    };
    page_field(page, labels[action->state], STYLE_PLAIN, action->summary);
    page_field(page, "", STYLE_PLAIN, action->note);
    const char *label = action->state == ACTION_BY_HAND ? "" : "this cmd";
    write_commands(page, &label, action->command, action->powershell);
}

void write_repair(Page *page, const Repair *repair) {
    page_paragraph(page);
    page_line(page, repair->result == REPAIR_INCOMPLETE ? STYLE_BAD : STYLE_STRONG, "%s", repair->summary);
    EACH (action, repair->actions)
        write_action(page, action);
    EACH (note, repair->notes)
        page_line(page, STYLE_PLAIN, "%s", *note);
}

void write_history(Page *page, const History *history) {
    static const char *const states[] = {
        [ENTRY_STARTED] = "cut short; dllwhy undo tidies up",
        [ENTRY_APPLIED] = "in place",
        [ENTRY_UNDONE] = "undone",
        [ENTRY_PARTLY_UNDONE] = "undone, but for what was changed since",
        [ENTRY_TAKEN_BACK] = "taken back at once, as it did not help",
    };
    if (!history->count)
        page_line(page, STYLE_PLAIN, "No fix has been made here.");
    for (size_t i = history->count; i--;) {
        const Entry *entry = history->items[i];
        page_paragraph(page);
        if (entry->state == ENTRY_UNREADABLE) {
            page_line(page, STYLE_BAD, "%u  its file %s", entry->number, entry->problem);
            continue;
        }
        page_write(page, STYLE_STRONG, "%u  %s", entry->number, entry->subject);
        page_line(page, STYLE_PLAIN, "  %s  (%s)", entry->time, states[entry->state]);
        EACH (record, entry->records)
            EACH (summary, record->summaries)
                page_line(page, STYLE_PLAIN, "  %s", *summary);
    }
}
