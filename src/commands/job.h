// One run of one command.
#pragma once

#include "base/str.h"
#include "commands/options.h"
#include "report/report.h"

// How a command reaches the person or program that started it. Any function may be NULL.
typedef struct Callbacks {
    void (*progress)(void *context, size_t done, size_t total);
    void *progress_context;
    // Asked before --fix changes anything, with printable lines of text. True for yes.
    bool (*confirm)(void *context, const char *question);
    void *confirm_context;
    const char *probe_program; // The dllwhy executable, for device probes.
} Callbacks;

typedef struct Job {
    Arena *arena;
    const Options *options;
    Callbacks callbacks;
    Machine *machine;
    Diagnosis *diagnosis;
    Report *report;
    bool is_audit; // Of archives: the cure is another build, never a change to the machine.
} Job;

typedef struct Command {
    const char *name;
    size_t min_arguments, max_arguments;
    const char *needs; // Completes "check needs ...".
    // Fills the diagnosis and its own parts of the report. Its help text is data/help/NAME.txt.
    void (*run)(Job *job);
} Command;

// NULL when there is no such command.
const Command *command_find(const char *name);

// The whole story: checks the options, opens the machine, runs the command.
const Report *job_execute(Arena *arena, const Options *options, Callbacks callbacks);
// The machine that the options name, newly opened in `arena`. NULL after a refusal.
Machine *job_open_machine(Job *job, Arena *arena);
// Runs the command on a machine that is already open.
Job *job_run_on(Machine *machine, const Options *options, Callbacks callbacks);
// Gives the job a new diagnosis of its machine, with the options applied. False after a refusal.
bool job_start_diagnosis(Job *job);

// Ends the job with status 2 and one line. The first refusal stands. Always false.
bool job_refuse(Job *job, const char *pattern, ...) PRINTF_LIKE(2, 3);
// The machine's paths for an argument; at least one. Windows' shells leave wildcards to the program.
StrList job_paths_of(Job *job, const char *argument);
// NULL after a refusal when there are several.
const char *job_path_of(Job *job, const char *argument);
// The image of a file that the user named, or NULL after a refusal that names the file and the cause.
const PeImage *job_open_target(Job *job, const char *path);
// For a diagnosing command, once all is examined: looks for deeper causes, and sets the report's findings,
// verdict, status and headline. The command may then overrule any of them.
void job_conclude(Job *job, const char *subject);
