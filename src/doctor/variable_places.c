#include "doctor/variable_places.h"

#include "base/quote.h"
#include "doctor/rust.h"
#include "machine/saved_environment.h"

// setx cuts a longer value off.
enum { SETX_LIMIT = 1024 };

bool variable_is_unix_hosts(const Survey *survey, const char *value) {
    return survey->machine->profile.is_wine && str_after(value, "/") && !str_matches(value, "/?/*");
}

VariablePlaces variable_places(const Survey *survey, const char *name) {
    Machine *machine = survey->machine;
    VariablePlaces places = {
        .name = name,
        .process = environment_get(survey->environment, name),
        .user = machine_registry_text(machine, USER_ENVIRONMENT_KEY, name),
        .machine = machine_registry_text(machine, SYSTEM_ENVIRONMENT_KEY, name),
    };
    if (places.process && variable_is_unix_hosts(survey, places.process))
        places.process = NULL;
    if (places.user || places.machine) {
        Environment others = environment_with(survey->arena, machine->profile.environment, name, NULL);
        places.saved = environment_get(machine_saved_environment(machine, others), name);
    }
    if (survey->reads_cargo) {
        CargoVariable cargo = cargo_variable(survey, name);
        places.cargo = cargo.value;
        places.cargo_config = cargo.config;
        places.cargo_forces = cargo.is_forced;
    }
    return places;
}

const char *variable_in_effect(const VariablePlaces *places) {
    return places->cargo && (places->cargo_forces || !places->process) ? places->cargo : places->process;
}

const char *variable_homes_text(Arena *arena, unsigned homes, const char *cargo_config) {
    StrList names = {0};
    if (homes & HOME_PROCESS)
        PUSH(arena, names, "this terminal");
    if (homes & HOME_USER)
        PUSH(arena, names, "your saved variables");
    if (homes & HOME_MACHINE)
        PUSH(arena, names, "the machine's saved variables");
    if (homes & HOME_CARGO)
        PUSH(arena, names, str_format(arena, "the [env] table of %s", cargo_config));
    return str_enumerate(arena, names, names.count);
}

const char *variable_after_change(Arena *arena, const char *value, const VariableChange *change) {
    if (change->edit == VARIABLE_SET || change->edit == VARIABLE_REMOVE)
        return change->value;
    StrList entries = str_split(arena, value, ';');
    StrList changed = {0};
    if (change->edit == VARIABLE_ENTRY_FIRST)
        PUSH(arena, changed, change->value);
    EACH (entry, entries) {
        if (!str_equal_nocase(*entry,
                              change->edit == VARIABLE_ENTRY_FIRST ? change->value : change->old_entry))
            PUSH(arena, changed, *entry);
        else if (change->edit == VARIABLE_ENTRY_REPLACE && change->value)
            PUSH(arena, changed, change->value);
    }
    return str_join(arena, changed, ";");
}

VariableChange variable_removal(const VariablePlaces *places) {
    return (VariableChange){.name = places->name,
                            .edit = VARIABLE_REMOVE,
                            .homes = (places->process ? HOME_PROCESS : 0) | (places->user ? HOME_USER : 0) |
                                     (places->machine ? HOME_MACHINE : 0) | (places->cargo ? HOME_CARGO : 0),
                            .cargo_config = places->cargo_config};
}

Fix variable_fix(Arena *arena, const char *summary, VariableChange change) {
    VariableChange *kept = NEW(arena, VariableChange);
    *kept = change;
    Fix fix = {.summary = summary, .variable = kept};
    if (change.edit == VARIABLE_SET || change.edit == VARIABLE_REMOVE) {
        fix.command = quote_cmd_set(arena, change.name, change.value);
        fix.powershell = quote_powershell_set(arena, change.name, change.value);
    } else if (change.value) {
        // For one terminal, a sound entry in front is as good as a mended one.
        fix.command = quote_cmd_path_first(arena, change.value);
        fix.powershell = quote_powershell_path_first(arena, change.value);
    }
    return fix;
}

// No one-line command edits a list safely: setx cuts it off, and .NET expands it and changes its type.
static Fix list_saving_fix(Arena *arena, const VariableChange *change, unsigned home) {
    const char *edit;
    if (change->edit == VARIABLE_ENTRY_FIRST)
        edit = "put that folder at the top of";
    else if (change->value)
        edit = "correct that entry of";
    else
        edit = "delete that entry from";
    const char *whose = home == HOME_MACHINE ? "the system's" : "your";
    return (Fix){.summary = str_format(arena, "To keep it, %s %s %s in this dialog%s.", edit, whose,
                                       change->name, home == HOME_MACHINE ? ", as administrator" : ""),
                 .command = "rundll32 sysdm.cpl,EditEnvironmentVariables"};
}

// The commands that make the change to the value saved in HOME_USER or HOME_MACHINE.
static Fix variable_saving_fix(Arena *arena, const VariableChange *change, unsigned home) {
    if (change->edit != VARIABLE_SET && change->edit != VARIABLE_REMOVE)
        return list_saving_fix(arena, change, home);
    bool for_machine = home == HOME_MACHINE;
    const char *name = quote_cmd(arena, change->name);
    Fix fix = {
        .summary = str_format(arena, "%s for new terminals%s.", change->value ? "Save it" : "Remove it",
                              for_machine ? ", as administrator" : ""),
        .powershell = str_format(arena, "[Environment]::SetEnvironmentVariable(%s, %s, '%s')",
                                 quote_powershell(arena, change->name),
                                 change->value ? quote_powershell(arena, change->value) : "$null",
                                 for_machine ? "Machine" : "User"),
    };
    const char *key = quote_cmd(arena, for_machine ? SYSTEM_ENVIRONMENT_KEY : USER_ENVIRONMENT_KEY);
    if (!change->value)
        fix.command = str_format(arena, "reg delete %s /v %s /f", key, name);
    else if (strlen(change->value) < SETX_LIMIT)
        fix.command = str_format(arena, "setx %s %s%s", name, quote_cmd(arena, change->value),
                                 for_machine ? " /m" : "");
    else
        fix.command =
            str_format(arena, "reg add %s /v %s /d %s /f", key, name, quote_cmd(arena, change->value));
    return fix;
}

static const char *cargo_advice(Arena *arena, const VariableChange *change) {
    if (!change->value)
        return str_format(arena, "In %s, delete %s from the [env] table.", change->cargo_config,
                          change->name);
    return str_format(arena, "In %s, write %s = \"%s\" in the [env] table.", change->cargo_config,
                      change->name, str_replace(arena, change->value, "\\", "\\\\"));
}

void variable_add_fixes(Arena *arena, Finding *finding, const char *summary, VariableChange change) {
    Fix first = variable_fix(arena, summary, change);
    if (change.homes == HOME_CARGO)
        first = (Fix){.summary = cargo_advice(arena, &change), .variable = first.variable};
    finding_add_fix(arena, finding, first);
    if (change.homes & HOME_USER || !change.homes)
        finding_add_fix(arena, finding, variable_saving_fix(arena, &change, HOME_USER));
    if (change.homes & HOME_MACHINE)
        finding_add_fix(arena, finding, variable_saving_fix(arena, &change, HOME_MACHINE));
    if (change.homes & HOME_CARGO && change.homes != HOME_CARGO)
        finding_add_fix(arena, finding, (Fix){.summary = cargo_advice(arena, &change)});
}
