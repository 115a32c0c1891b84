#include "doctor/checks/check.h"

#include "diagnose/python_import.h"
#include "doctor/packages.h"
#include "hosts/python/packages.h"
#include "hosts/python/prediction.h"

CheckLine check_python(const Check *check) {
    const Survey *survey = check->survey;
    Arena *arena = survey->arena;
    const Python *python = survey->python;
    if (!python)
        return check_result(check_add_missing(check, "Python", "no Python was found",
                                              "Install a 64-bit Python, or name yours with --python.", NULL),
                            NULL);
    const char *detail = str_format(arena, "%s: %s", python_describe(arena, python), python->executable);
    if (python->arch != ARCH_X86)
        return check_line(CHECK_OK, detail);
    Finding *finding =
        diagnosis_add(survey->diagnosis, "wrong-architecture", check->severity, "python.exe",
                      "this Python is 32-bit, and GPU libraries exist only for 64-bit programs");
    finding->is_root_cause = true;
    finding_add_evidence(arena, finding, "Python", python->executable);
    finding_add_fix(arena, finding, (Fix){.summary = "Install a 64-bit Python."});
    return check_result(finding, NULL);
}

// The module is named like the package, up to any wildcard.
static const char *locate(const Survey *survey, const char *package) {
    const char *module = str_copy_n(survey->arena, package, strcspn(package, "*."));
    return python_locate(survey->diagnosis->hosts, survey->python, module);
}

static Finding *add_not_installed(const Check *check, const char *name, Fix fix) {
    const Survey *survey = check->survey;
    Finding *finding = diagnosis_add(survey->diagnosis, "module-not-found", check->severity, name,
                                     str_format(survey->arena, "%s is not installed for this Python", name));
    finding_add_evidence(survey->arena, finding, "Python", survey->python->executable);
    finding_add_fix(survey->arena, finding, fix);
    return finding;
}

CheckLine check_package(const Check *check) {
    const Survey *survey = check->survey;
    Arena *arena = survey->arena;
    if (!survey->python)
        return (CheckLine){0};
    const Package *package = python_package(survey->diagnosis->hosts, survey->python, check->subject);
    const char *place = locate(survey, check->subject);
    if (package || place)
        return check_line(CHECK_OK, package ? package_describe(arena, package) : place);
    const char *name = str_replace(arena, check->subject, "*", "");
    Fix fix = {.summary = str_format(arena, "Install %s.", name),
               .command = python_install_command(arena, survey->python, strings_at(check->rest, 0))};
    return check_result(add_not_installed(check, name, fix), NULL);
}

CheckLine check_import(const Check *check) {
    const Survey *survey = check->survey;
    if (!survey->python || !locate(survey, check->subject))
        return (CheckLine){0};
    diagnose_import(survey->diagnosis, survey->python, STRINGS(survey->arena, check->subject));
    return check_line(CHECK_OK, str_format(survey->arena, "%s finds its DLLs", check->subject));
}

CheckLine check_torch_build(const Check *check) {
    const Survey *survey = check->survey;
    if (!survey->python)
        return (CheckLine){0};
    if (!locate(survey, "torch"))
        return check_result(add_not_installed(check, "torch", packages_cuda_torch_fix(survey)), NULL);
    if (!packages_torch_folder(survey))
        return (CheckLine){.status = CHECK_UNKNOWN,
                           .leaves_doubt = true,
                           .detail = "its DLLs were not found, so its build is not known"};
    if (!packages_torch_without_cuda(survey))
        return check_line(CHECK_OK, "a CUDA build");
    Finding *finding = diagnosis_add(survey->diagnosis, "gpu-backend-missing", check->severity, "torch", "");
    packages_blame_torch_without_cuda(survey, finding, "the card");
    return check_result(finding, NULL);
}
