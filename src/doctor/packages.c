#include "doctor/packages.h"

#include "base/path.h"
#include "hosts/python/packages.h"
#include "knowledge/catalogue.h"

Finding *packages_note_harmless_warning(const Survey *survey, const char *name) {
    Arena *arena = survey->arena;
    const Table *table = machine_table(survey->machine, "doctor/harmless-warnings.tsv");
    StrList row = rows_find(table->rows, name);
    // Before 3.8 there are no DLL folders to register, so nothing is looked for.
    if (!row.count || !survey->python || survey->python->minor < 8)
        return NULL;
    const char *variable = table_field(table, row, "variable");
    const char *last = table_field(table, row, "up_to");
    const Package *package = python_package(survey->diagnosis->hosts, survey->python, name);
    if (!package || str_compare_versions(package->version, last) > 0 ||
        environment_get(survey->environment, variable))
        return NULL;
    const char *tool = survey_find_on_path(survey, table_field(table, row, "tool"));
    Finding *finding = diagnosis_find(survey->diagnosis, "harmless-warning", variable);
    if (!tool || finding)
        return finding;
    finding = diagnosis_add(
        survey->diagnosis, "harmless-warning", SEVERITY_NOTE, variable,
        str_format(arena, "the warning \"%s\" is harmless here", table_field(table, row, "warning")));
    finding_add_evidence(arena, finding, "because",
                         str_format(arena,
                                    "%s up to %s prints it whenever %s is unset, even after finding %s", name,
                                    last, variable, tool));
    finding_add_fix(
        arena, finding,
        (Fix){.summary = str_format(arena, "Nothing is needed. To silence it, update %s, or set %s to %s.",
                                    name, variable, path_parent(arena, path_parent(arena, tool)))});
    return finding;
}

const char *packages_torch_folder(const Survey *survey) {
    const Python *python = survey->python;
    if (!python)
        return NULL;
    StrList folders = {0};
    EACH (site, python->site_folders)
        PUSH(survey->arena, folders, path_join(survey->arena, *site, "torch\\lib"));
    if (python->has_conda_patch)
        PUSH(survey->arena, folders, path_join(survey->arena, python->base_prefix, "Library\\bin"));
    EACH (folder, folders)
        if (survey_find_below(survey, *folder, "torch_cpu.dll"))
            return *folder;
    return NULL;
}

const char *packages_torch_without_cuda(const Survey *survey) {
    const char *folder = packages_torch_folder(survey);
    return folder && !survey_find_below(survey, folder, "c10_cuda.dll|torch_cuda*.dll") ? folder : NULL;
}

Fix packages_cuda_torch_fix(const Survey *survey) {
    Product product;
    catalogue_product(survey->machine, "torch-cuda", &product);
    return (Fix){.summary = product.advice};
}

void packages_blame_torch_without_cuda(const Survey *survey, Finding *finding, const char *user) {
    Arena *arena = survey->arena;
    const Package *torch = python_package(survey->diagnosis->hosts, survey->python, "torch");
    bool uses_other_cards =
        survey_find_below(survey, packages_torch_folder(survey), "torch_xpu.dll|torch_hip.dll") != NULL;
    finding->message =
        str_format(arena, "the installed torch is %s, and %s needs a CUDA build",
                   uses_other_cards ? "built for another vendor's cards" : "the CPU-only build", user);
    finding->evidence.count = finding->fixes.count = finding->copies.count = 0;
    finding->is_root_cause = true;
    finding->group = "torch without CUDA";
    finding_add_evidence(
        arena, finding, "torch",
        str_format(arena, "%s%s", packages_torch_without_cuda(survey),
                   torch ? str_format(arena, "  (%s)", package_describe(arena, torch)) : ""));
    finding_add_fix(arena, finding,
                    (Fix){.summary = str_format(arena, "Uninstall torch first, or pip keeps it. %s",
                                                packages_cuda_torch_fix(survey).summary)});
}
