// The plan, what --fix and undo did, and the history of fixes.
#include "report/json.h"

static void add_plan(JsonNode array, Changes changes) {
    EACH (change, changes) {
        JsonNode node = node_add_object(array, NULL);
        node_add_string(node, "target", change->target);
        node_add_string(node, "summary", change_describe(array.arena, change));
    }
}

static void add_action(JsonNode object, const Action *action) {
    node_add_string(object, "state", action_state_id(action->state));
    node_add_string(object, "target", action->target);
    node_add_string(object, "summary", action->summary);
    if (action->note)
        node_add_string(object, "note", action->note);
    if (action->command)
        node_add_string(object, "command", action->command);
    if (action->powershell)
        node_add_string(object, "powershell", action->powershell);
}

static void add_repair(JsonNode object, const Repair *repair) {
    node_add_string(object, "result", repair_result_id(repair->result));
    node_add_string(object, "summary", repair->summary);
    node_add_string(object, "verified", verified_id(repair->verified));
    JsonNode actions = node_add_array(object, "actions");
    EACH (action, repair->actions)
        add_action(node_add_object(actions, NULL), action);
    node_add_strings(object, "notes", repair->notes);
}

static void add_entry(JsonNode object, const Entry *entry) {
    node_add_number(object, "number", entry->number);
    node_add_string(object, "state", entry_state_id(entry->state));
    if (entry->state == ENTRY_UNREADABLE) {
        node_add_string(object, "problem", entry->problem);
        return;
    }
    node_add_string(object, "time", entry->time);
    node_add_string(object, "subject", entry->subject);
    JsonNode changes = node_add_array(object, "changes");
    EACH (record, entry->records)
        EACH (summary, record->summaries)
            node_add_string(changes, NULL, *summary);
}

void add_remedy(JsonNode root, const Report *report) {
    if (report->plan.changes.count)
        add_plan(node_add_array(root, "plan"), report->plan.changes);
    if (report->repair)
        add_repair(node_add_object(root, "repair"), report->repair);
    if (!report->history)
        return;
    JsonNode history = node_add_array(root, "history");
    for (size_t i = report->history->count; i--;)
        add_entry(node_add_object(history, NULL), report->history->items[i]);
}
