#include "diagnose/python_builds.h"

#include "base/path.h"
#include "diagnose/causes.h"
#include "diagnose/python_packages.h"
#include "hosts/python/build.h"
#include "hosts/python/follow/finder.h"

static void blame_build(Diagnosis *diagnosis, const Python *python, const char *path, const char *built_for,
                        Finding *finding) {
    Arena *arena = diagnosis->arena;
    finding->code = "python-abi-mismatch";
    finding->subject = path_name(path);
    finding->message = str_format(arena, "%s is built for %s, and this is %s", finding->subject, built_for,
                                  python_describe(arena, python));
    finding_add_evidence(arena, finding, "file", path);
    const PackageFile *owner = python_owner_of(diagnosis->hosts, python, path);
    if (owner) {
        advise_reinstall(arena, python, owner->package, finding);
        return;
    }
    StrList shared =
        str_split(arena, environment_get(diagnosis->hosts->choice.environment, "PYTHONPATH"), ';');
    EACH (entry, shared)
        if (path_within(path, path_normalize(arena, *entry)))
            finding_add_evidence(arena, finding, "because",
                                 "PYTHONPATH leads this Python to packages that were installed for another");
    finding_add_fix(
        arena, finding,
        (Fix){.summary =
                  "Install or build the package with this Python, or use the Python that it was built for."});
}

void blame_extension_name(Diagnosis *diagnosis, const Python *python, const char *path, Finding *finding) {
    Arena *arena = diagnosis->arena;
    const char *name = path_name(path);
    PythonBuild build = python_build_of_extension(name);
    const char *processor = str_ends_with_nocase(name, "-win32.pyd")   ? "x86"
                            : str_ends_with_nocase(name, "_arm64.pyd") ? "ARM64"
                                                                       : "x64";
    const char *built_for =
        build.major ? str_format(arena, "Python %s, %s", python_build_text(arena, build), processor)
        : str_ends_with_nocase(name, ".so") ? "Linux or macOS"
                                            : "another kind of Python";
    blame_build(diagnosis, python, path, built_for, finding);
    finding_add_evidence(
        arena, finding, "expected",
        str_format(arena, "a name that ends in .%s.pyd", python_extension_tag(arena, python)));
}

Finding *explain_other_python(Diagnosis *diagnosis, const Attempt *attempt, const Load *load) {
    Arena *arena = diagnosis->arena;
    const Python *python = attempt->python;
    if (!python || attempt->call != CALL_PYTHON_IMPORT || !load->root->module)
        return NULL;
    const char *path = load->root->module->path;
    EACH (module, load->modules) {
        const char *library = (*module)->was_loaded || (*module)->reason->is_deferred
                                  ? NULL
                                  : python_library_imported((*module)->image);
        if (!library || str_equal_nocase(library, path_name(python->library)))
            continue;
        Finding *finding = finding_for_dependency(arena, attempt, (*module)->reason);
        blame_build(
            diagnosis, python, (*module)->path,
            str_format(arena, "Python %s", python_build_text(arena, python_build_of_library(library))),
            finding);
        finding_add_evidence(arena, finding, "links", library);
        return finding;
    }
    // A file that is loaded by its path, as pywin32's DLLs are, may have any name.
    if (attempt->observed != OBSERVED_NOTHING || !python_build_of_extension(path_name(path)).major ||
        finder_accepts_extension(arena, python, path_name(path)) ||
        finder_is_variant(arena, python, path_name(path)))
        return NULL;
    Finding *finding = finding_for_dependency(arena, attempt, load->root);
    blame_extension_name(diagnosis, python, path, finding);
    return finding;
}
