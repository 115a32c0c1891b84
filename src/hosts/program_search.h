// Which file a program's name stands for.
#pragma once

#include "loader/process.h"
#include "machine/machine.h"

// As cmd.exe looks: the working folder and then PATH, with the endings of PATHEXT that need no other program
// to run them. NULL when there is none.
const char *program_as_shell_finds(Machine *machine, Environment environment, const char *working_folder,
                                   const char *name);
// As CreateProcess looks when `parent` calls it.
const char *program_as_process_finds(Machine *machine, const Process *parent, const char *name);
