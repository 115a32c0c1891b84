#include "remedy/outcome.h"

#include "base/quote.h"
#include "base/str.h"
#include "machine/saved_environment.h"
#include "remedy/change.h"

void action_add_terminal_lines(Arena *arena, Action *action, RegistryValue value) {
    action->note = "Terminals and programs that are open keep the old value until you restart them.";
    // A terminal's PATH is the machine's and the user's together, and more: the saved text would not do.
    if (str_equal_nocase(value.name, "PATH"))
        return;
    const char *text = value.text;
    if (text && value.type == REGISTRY_EXPAND_STRING)
        text = environment_expand(arena, platform_environment(arena), text);
    action->command = quote_cmd_set(arena, value.name, text);
    action->powershell = quote_powershell_set(arena, value.name, text);
}

void action_leave_to_hand(Arena *arena, Action *action, RegistryValue value) {
    action->state = ACTION_BY_HAND;
    action->note = "With --root, dllwhy does not write to the registry. Run this in cmd on that Windows:";
    action->command = saved_value_command(arena, USER_ENVIRONMENT_KEY, value);
}

const char *action_state_id(ActionState state) {
    static const char *const ids[] = {
        [ACTION_NOT_MADE] = "not-made",     [ACTION_MADE] = "made",
        [ACTION_BY_HAND] = "by-hand",       [ACTION_RESTORED] = "restored",
        [ACTION_LEFT_ALONE] = "left-alone", [ACTION_FAILED] = "failed",
    };
    return ids[state];
}

const char *repair_result_id(RepairResult result) {
    static const char *const ids[] = {
        [REPAIR_NOTHING_TO_DO] = "nothing-to-do",
        [REPAIR_DECLINED] = "declined",
        [REPAIR_APPLIED] = "applied",
        [REPAIR_TAKEN_BACK] = "taken-back",
        [REPAIR_UNDONE] = "undone",
        [REPAIR_INCOMPLETE] = "incomplete",
    };
    return ids[result];
}
