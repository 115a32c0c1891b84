#include "commands/commands.h"

static const Command COMMANDS[] = {
    {"check", 1, SIZE_MAX, "a program, a DLL or a folder", run_check},
    {"import", 1, SIZE_MAX, "the name of a module", run_import},
    {"run", 1, SIZE_MAX, "a command after --", run_run},
    {"doctor", 0, 1, "at most one topic", run_doctor},
    {"tree", 1, 1, "one program or DLL", run_tree},
    {"info", 1, 1, "one program or DLL", run_info},
    {"which", 1, 1, "the name of one DLL", run_which},
    {"explain", 0, 1, "one log, or one finding code", run_explain},
    {"undo", 0, 0, "no argument", run_undo},
    {"devices", 0, 0, "no argument", run_devices},
    {"replay", 1, 2, "a snapshot, or a good one and a bad one", run_replay},
};

const Command *command_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (str_equal(COMMANDS[i].name, name))
            return &COMMANDS[i];
    return NULL;
}
