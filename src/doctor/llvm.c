#include "doctor/llvm.h"

#include "base/path.h"
#include "doctor/toolkits.h"
#include "doctor/variable_places.h"
#include "doctor/variable_values.h"

#define LINK_SHARED "LLVM_LINK_SHARED"

#define UNSET_ADVICE "Unset " LINK_SHARED ", then build again."

static const char *find_config(const Survey *survey) {
    const char *named = variable_meant(survey, "LLVM_CONFIG");
    if (!named)
        return survey_find_on_path(survey, "llvm-config.exe");
    if (!*path_extension(named))
        named = str_format(survey->arena, "%s.exe", named);
    return path_has_separator(named) ? survey_resolve(survey, named) : survey_find_on_path(survey, named);
}

// A component has a library of its name, and a target has several that start with it.
static StrList components_from_files(const Survey *survey, const char *root) {
    Arena *arena = survey->arena;
    StrList components = {0};
    FolderEntries files =
        machine_list(survey->machine, path_join(arena, root, "lib"), "LLVM*.lib|libLLVM*.a");
    EACH (file, files) {
        const char *name =
            str_lower(arena, path_stem(arena, str_find_nocase(file->name, "LLVM") + strlen("LLVM")));
        PUSH(arena, components, name);
        if (str_ends_with_nocase(name, "codegen"))
            PUSH(arena, components, str_copy_n(arena, name, strlen(name) - strlen("codegen")));
    }
    return components;
}

Llvm llvm_find(const Survey *survey) {
    Arena *arena = survey->arena;
    Llvm llvm = {.config = find_config(survey)};
    if (!llvm.config || !machine_has_file(survey->machine, llvm.config))
        return llvm;
    const char *folder = path_parent(arena, llvm.config);
    const char *root = path_parent(arena, folder);
    llvm.version = version_in_text(arena, survey_ask_tool(survey, llvm.config, "--version"));
    if (!llvm.version)
        llvm.version = toolkit_version(survey, "llvm", root);
    const char *components = survey_ask_tool(survey, llvm.config, "--components");
    llvm.components = components ? str_split(arena, components, ' ') : components_from_files(survey, root);

    // llvm-config looks for the one DLL, or a DLL for each component, in its own folder and nowhere else.
    // A file of that name counts only if LLVM was configured to build it, which MSVC builds cannot be.
    const char *mode = survey_ask_tool(survey, llvm.config, "--shared-mode");
    bool has_dll = survey_find_below(survey, folder,
                                     "LLVM-*.*.dll|LLVM-1?.dll|LLVM-2?.dll|libLLVM*.dll|LLVMSupport.dll") &&
                   !survey_find_below(survey, root, "lib\\LLVMSupport.lib");
    llvm.linkage = str_equal(mode, "shared") || has_dll ? LINKAGE_HAS_SHARED : LINKAGE_STATIC_ONLY;
    return llvm;
}

static Finding *add_link_mode_finding(Diagnosis *diagnosis, const char *version, Severity severity) {
    Arena *arena = diagnosis->arena;
    const char *dll =
        version ? str_format(arena, "LLVM-%s.dll", version_release(arena, version)) : "LLVM's DLL";
    Finding *finding = diagnosis_add(
        diagnosis, "llvm-no-shared-library", severity, LINK_SHARED,
        str_format(arena, LINK_SHARED " is set, so the build asks for %s, which a static LLVM does not have",
                   dll));
    finding->is_root_cause = true;
    finding_add_evidence(arena, finding, "note", "Any value counts as set, 0 included");
    finding_add_evidence(arena, finding, "note",
                         str_format(arena,
                                    "Do not hunt for %s or rebuild LLVM: MSVC cannot build that file, and "
                                    "llvm-config would not accept a copy",
                                    dll));
    return finding;
}

Finding *llvm_check_link_mode(const Survey *survey, const Llvm *llvm, Severity severity) {
    Arena *arena = survey->arena;
    Survey build = *survey;
    build.reads_cargo = true;
    VariablePlaces places = variable_places(&build, LINK_SHARED);
    VariableChange change = variable_removal(&places);
    if (!change.homes || llvm->linkage == LINKAGE_HAS_SHARED)
        return NULL;
    Finding *finding = diagnosis_find(survey->diagnosis, "llvm-no-shared-library", LINK_SHARED);
    if (finding)
        return finding;
    finding = add_link_mode_finding(survey->diagnosis, llvm->version, severity);
    finding_add_evidence(arena, finding, "set in",
                         variable_homes_text(arena, change.homes, change.cargo_config));
    if (llvm->config)
        finding_add_evidence(arena, finding, "LLVM", llvm->config);
    variable_add_fixes(arena, finding, UNSET_ADVICE, change);
    return finding;
}

Finding *llvm_add_link_mode_advice(Diagnosis *diagnosis, const char *version) {
    Arena *arena = diagnosis->arena;
    Finding *finding = add_link_mode_finding(diagnosis, version, SEVERITY_ERROR);
    VariableChange change = {.name = LINK_SHARED, .edit = VARIABLE_REMOVE, .homes = HOME_PROCESS};
    Fix unset = variable_fix(arena, UNSET_ADVICE, change);
    // It is another machine's variable: there is nothing here for --fix to change.
    unset.variable = NULL;
    finding_add_fix(arena, finding, unset);
    finding_add_fix(
        arena, finding,
        (Fix){.summary = "It may also be saved, or stand in Cargo's [env] table. This finds it, when run "
                         "in the project's folder.",
              .command = "dllwhy doctor rust-cuda"});
    return finding;
}
