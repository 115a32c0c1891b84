// Sends each fault to its explanation, and explains files that were found but cannot be used.
#include "diagnose/causes.h"

#include "base/path.h"
#include "diagnose/copies.h"
#include "diagnose/wording.h"

Finding *finding_for_dependency(Arena *arena, const Attempt *attempt, const Dependency *dependency) {
    Finding *finding = finding_create(arena, NULL, SEVERITY_ERROR, path_name(dependency->name), NULL);
    finding->attempt = attempt;
    finding->dependency = dependency;
    if (attempt->caller && attempt->call != CALL_PYTHON_IMPORT)
        PUSH(arena, finding->needed_by, path_name(attempt->caller));
    strings_extend(arena, &finding->needed_by, module_chain(arena, dependency->importer));
    if (dependency->kind == DEPENDENCY_FORWARDER)
        finding_add_evidence(arena, finding, "because",
                             str_format(arena, "%s forwards %s to it", path_name(dependency->importer->path),
                                        describe_symbols(arena, dependency->symbols, 3)));
    return finding;
}

void advise_best_copy(Diagnosis *diagnosis, Finding *finding) {
    finding_add_fix(diagnosis->arena, finding, (Fix){.summary = "Use the right copy.", .uses_copy = true});
}

bool offer_copies(Diagnosis *diagnosis, Finding *finding, const char *label) {
    // Another copy is of no use to a call that names its file in full.
    if (finding->dependency->decisive.path && finding->dependency->decisive.place == PLACE_GIVEN_PATH)
        return false;
    finding->copies = copies_find(diagnosis, finding->attempt, finding->dependency);
    finding_show_copies(diagnosis->arena, finding, label);
    bool has_usable = finding->copies.count && copy_is_usable(&finding->copies.items[0]);
    if (has_usable)
        advise_best_copy(diagnosis, finding);
    return has_usable;
}

static void explain_wrong_architecture(Diagnosis *diagnosis, Finding *finding) {
    Arena *arena = diagnosis->arena;
    const Attempt *attempt = finding->attempt;
    Step step = finding->dependency->decisive;
    const char *actual = describe_file_fault(diagnosis->machine, step);
    Arch wanted = attempt->process.arch;
    const char *user = attempt->python ? "this Python" : strings_at(finding->needed_by, 0);
    if (!finding->dependency->importer && (attempt->request.starts_program || !attempt->process.executable) &&
        !attempt->python) {
        wanted =
            diagnosis->machine->profile.arch == ARCH_UNKNOWN ? ARCH_X64 : diagnosis->machine->profile.arch;
        user = "this computer";
    } else if (!*user) {
        user = describe_seeker(attempt);
    }
    finding->code = "wrong-architecture";
    finding->message =
        str_format(arena, "%s is %s, but %s is %s", finding->subject, actual, user, arch_description(wanted));
    finding_add_evidence(arena, finding, "file",
                         str_format(arena, "%s  (%s)", step.path, place_description(step.place)));
    if (offer_copies(diagnosis, finding, "right copy"))
        return;
    finding_add_fix(
        arena, finding,
        (Fix){.summary = str_format(arena, "Get the %s build of %s from whoever supplied this one.",
                                    arch_description(wanted), finding->subject)});
}

static void explain_bad_image(Diagnosis *diagnosis, Finding *finding) {
    Arena *arena = diagnosis->arena;
    Step step = finding->dependency->decisive;
    finding->code = "bad-image";
    finding->message =
        str_format(arena, "%s is %s", finding->subject, describe_file_fault(diagnosis->machine, step));
    finding_add_evidence(arena, finding, "file",
                         str_format(arena, "%s  (%s)", step.path, place_description(step.place)));
    if (offer_copies(diagnosis, finding, "good copy"))
        return;
    const char *summary = "Reinstall or download again whatever brought this file.";
    if (step.outcome == OUTCOME_UNREADABLE)
        summary = machine_has_folder(diagnosis->machine, step.path)
                      ? "Move that folder out of the way: Windows stops searching when it meets it."
                      : "Close the program that holds the file, or give your account the right to read it.";
    finding_add_fix(arena, finding, (Fix){.summary = summary});
}

static const Table *assembly_table(Machine *machine) {
    return machine_table(machine, "windows/assemblies.tsv");
}

static StrList assembly_row(Machine *machine, const char *name) {
    EACH (row, assembly_table(machine)->rows)
        if (str_matches(name, strings_at(*row, 0)))
            return *row;
    return (StrList){0};
}

bool is_part_of_missing_assembly(Machine *machine, Dependencies assemblies, const Dependency *fault) {
    for (size_t i = 0; fault->outcome == OUTCOME_ABSENT && i < assemblies.count; i++) {
        StrList row = assembly_row(machine, assemblies.items[i]->name);
        const char *files = table_field(assembly_table(machine), row, "files");
        if (row.count && str_matches_any(fault->name, str_split(machine->arena, files, ' ')))
            return true;
    }
    return false;
}

static void explain_missing_assembly(Diagnosis *diagnosis, Finding *finding) {
    Arena *arena = diagnosis->arena;
    finding->code = "assembly-missing";
    finding->message = str_format(arena, "the component %s (%s) is not installed", finding->subject,
                                  finding->dependency->detail);
    finding_add_evidence(arena, finding, "looked in",
                         "Windows' WinSxS store, and beside the file whose manifest asks for it");
    Fix fix = {.summary = "Reinstall the program: its installer should bring this component."};
    const Table *table = assembly_table(diagnosis->machine);
    StrList row = assembly_row(diagnosis->machine, finding->subject);
    if (row.count) {
        const char *command = table_field(table, row, "command");
        fix.summary = str_format(arena, "It is %s.", table_field(table, row, "what"));
        fix.command =
            *command ? str_replace(arena, command, "ARCH", arch_name(finding->attempt->process.arch)) : NULL;
    }
    finding_add_fix(arena, finding, fix);
}

static void explain_bad_manifest(Diagnosis *diagnosis, Finding *finding) {
    Arena *arena = diagnosis->arena;
    finding->code = "assembly-missing";
    finding->message =
        str_format(arena, "the manifest of %s is broken, so Windows cannot tell which components it needs",
                   finding->subject);
    finding_add_evidence(arena, finding, "file", finding->dependency->decisive.path);
    finding_add_evidence(arena, finding, "problem", finding->dependency->detail);
    finding_add_fix(arena, finding,
                    (Fix){.summary = "Reinstall the program. If that does not help, tell its authors."});
}

static void explain_unknown(Diagnosis *diagnosis, Finding *finding) {
    Arena *arena = diagnosis->arena;
    const Dependency *fault = finding->dependency;
    finding->code = "cannot-tell";
    finding->severity = SEVERITY_WARNING;
    finding->leaves_doubt = true;
    if (fault->kind == DEPENDENCY_ASSEMBLY)
        finding->message =
            str_format(arena, "the manifest of %s was not read, because %s", finding->subject, fault->detail);
    else if (fault->detail)
        finding->message = str_format(arena, "%s could not be checked: %s", finding->subject, fault->detail);
    else
        finding->message =
            str_format(arena, "%s could not be checked: %s is %s", finding->subject, fault->decisive.path,
                       describe_file_fault(diagnosis->machine, fault->decisive));
    finding_add_fix(
        arena, finding,
        (Fix){.summary =
                  "To settle it, start the program on the Windows machine itself under `dllwhy run`."});
}

static void explain_invalid_flags(Diagnosis *diagnosis, Finding *finding) {
    finding->code = "invalid-load-flags";
    finding->message = str_format(diagnosis->arena, "Windows refuses to load %s with the flags 0x%x",
                                  finding->subject, finding->attempt->request.flags);
    finding_add_fix(diagnosis->arena, finding,
                    (Fix){.summary = "The calling code must change: 0x8 cannot go with a LOAD_LIBRARY_SEARCH "
                                     "flag, and 0x100 needs a full path."});
}

static void defer(Arena *arena, Finding *finding) {
    if (finding->severity == SEVERITY_NOTE)
        return;
    finding->code = "delay-load-missing";
    finding->severity = SEVERITY_WARNING;
    finding->leaves_doubt = false;
    finding->message =
        str_format(arena, "%s; this matters only once the feature that needs it is used", finding->message);
}

Finding *explain_fault(Diagnosis *diagnosis, const Attempt *attempt, const Dependency *fault) {
    static void (*const explainers[])(Diagnosis *, Finding *) = {
        [OUTCOME_FOUND] = explain_missing_symbols,
        [OUTCOME_ABSENT] = explain_absence,
        [OUTCOME_OTHER_BITNESS] = explain_wrong_architecture,
        [OUTCOME_OTHER_PROCESSOR] = explain_wrong_architecture,
        [OUTCOME_DAMAGED] = explain_bad_image,
        [OUTCOME_UNREADABLE] = explain_bad_image,
        [OUTCOME_UNKNOWN] = explain_unknown,
        [OUTCOME_NO_API_SET_HOST] = explain_absence,
        [OUTCOME_INVALID_FLAGS] = explain_invalid_flags,
        [OUTCOME_NO_ASSEMBLY] = explain_missing_assembly,
        [OUTCOME_BAD_MANIFEST] = explain_bad_manifest,
    };
    Finding *finding = finding_for_dependency(diagnosis->arena, attempt, fault);
    explainers[fault->outcome](diagnosis, finding);
    if (finding->severity == SEVERITY_ERROR &&
        !(finding->copies.count && copy_is_usable(&finding->copies.items[0])))
        blame_shadowing_importer(diagnosis, finding);
    if (fault->is_deferred)
        defer(diagnosis->arena, finding);
    return finding;
}
