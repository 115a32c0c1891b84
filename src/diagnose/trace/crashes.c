#include "diagnose/trace/crashes.h"

#include "base/path.h"
#include "diagnose/causes.h"
#include "platform/exit_status.h"

static const char *without_prefixes(const char *instruction) {
    while (str_after(instruction, "66") || str_after(instruction, "F2") || str_after(instruction, "F3") ||
           str_matches(instruction, "4?*"))
        instruction = instruction[1] ? instruction + 2 : "";
    return instruction;
}

// The oldest that the instruction may belong to and the processor lacks, or NULL.
static const char *set_at_fault(Machine *machine, const Crash *crash) {
    const Table *table = machine_table(machine, "processor/instructions.tsv");
    EACH (row, table->rows) {
        if (!crash->instruction || !str_matches(without_prefixes(crash->instruction), strings_at(*row, 0)))
            continue;
        StrList sets = str_split(machine->arena, table_field(table, *row, "sets"), ',');
        EACH (set, sets)
            if (strings_contain(crash->missing_sets, str_trim(machine->arena, *set)))
                return str_trim(machine->arena, *set);
        break;
    }
    return NULL;
}

static bool is_deliberate_trap(const Crash *crash) {
    return crash->instruction && str_after(crash->instruction, "0F0B");
}

// Completes "it crashed with ...", and adds the evidence and the advice that go with it.
static const char *describe_crash(Diagnosis *diagnosis, Finding *finding, const Crash *crash) {
    Arena *arena = diagnosis->arena;
    if (crash->module)
        finding_add_evidence(arena, finding, "crashed in", crash->module);
    if (!crash->code)
        return "an exception";
    if (crash->code != EXIT_ILLEGAL_INSTRUCTION)
        return exit_status_describe(arena, crash->code);
    if (is_deliberate_trap(crash))
        return "a deliberate stop, as after a failed check (0xC000001D)";
    if (crash->instruction)
        finding_add_evidence(arena, finding, "observed",
                             str_format(arena, "exception 0xC000001D at the bytes %s", crash->instruction));
    if (crash->missing_sets.count)
        finding_add_evidence(arena, finding, "CPU lacks", str_join(arena, crash->missing_sets, ", "));
    const char *set = set_at_fault(diagnosis->machine, crash);
    const char *culprit = crash->module ? path_name(crash->module) : finding->subject;
    finding_add_fix(
        arena, finding,
        (Fix){str_format(arena, "Get a build of %s for older processors%s%s, or build it on this computer.",
                         culprit, set ? ", one without " : "", set ? set : "")});
    return set ? str_format(arena, "an instruction of %s, which this processor lacks", set)
               : "an instruction that this processor does not have";
}

Finding *explain_initialiser(Diagnosis *diagnosis, const Attempt *attempt, const Load *load) {
    Arena *arena = diagnosis->arena;
    const InitialiserFault *fault = attempt->initialiser;
    const Dependency *reason = load->root;
    EACH (module, load->modules)
        if (str_equal_nocase((*module)->path, fault->dll))
            reason = (*module)->reason;
    Finding *finding = finding_for_dependency(arena, attempt, reason);
    finding->code = "init-failed";
    finding->subject = path_name(fault->dll);
    finding_add_evidence(arena, finding, "file", fault->dll);
    const char *how = fault->end == INITIALISER_EXITED ? "ended the program" : "reported a failure";
    if (fault->end == INITIALISER_CRASHED)
        how = str_format(arena, "crashed with %s", describe_crash(diagnosis, finding, &fault->crash));
    finding->message = str_format(arena, "%s was found, but its start-up code %s", finding->subject, how);
    if (!finding->fixes.count)
        finding_add_fix(
            arena, finding,
            (Fix){str_format(arena,
                             "Look for a message from %s itself. Update it, with the driver or "
                             "runtime that it works with, and tell its authors if that does not help.",
                             finding->subject)});
    return finding;
}

void explain_crash(Diagnosis *diagnosis, const TracedProcess *process) {
    const char *name = path_name(process->executable);
    if (diagnosis_find(diagnosis, "crashed", name))
        return;
    Finding *finding = diagnosis_add(diagnosis, "crashed", SEVERITY_WARNING, name, NULL);
    finding->message = str_format(diagnosis->arena, "%s crashed with %s", name,
                                  describe_crash(diagnosis, finding, &process->crash));
}
