#include "diagnose/python_packages.h"

#include <inttypes.h>

#include "base/path.h"
#include "base/quote.h"
#include "hosts/python/prediction.h"

enum { CHANGED_FILES_SHOWN = 5 };

void advise_reinstall(Arena *arena, const Python *python, const Package *package, Finding *finding) {
    finding_add_first_fix(arena, finding,
                          (Fix){.summary = str_format(arena, "Reinstall %s.", package->name),
                                .command = package_reinstall_command(arena, python, package)});
}

void blame_lost_file(Arena *arena, const Python *python, const PackageFile *file, Finding *finding) {
    finding->message = str_format(arena, "%s was installed with %s, but the file is gone",
                                  path_name(file->path), file->package->name);
    finding_add_evidence(arena, finding, "gone",
                         str_format(arena, "%s  (%s)", file->path, package_describe(arena, file->package)));
    finding_add_evidence(arena, finding, "perhaps",
                         "an antivirus took it, or removing another package that listed it too");
    finding->fixes.count = 0;
    advise_reinstall(arena, python, file->package, finding);
}

// Completes "the file is ..."; NULL when it is as its package lists it.
static const char *describe_change(Machine *machine, const PackageFile *file) {
    FileInfo info = machine_file(machine, file->path);
    if (info.kind == FILE_ABSENT)
        return "gone";
    if (info.kind != FILE_REGULAR || !file->has_size || info.size == file->size)
        return NULL;
    return str_format(machine->arena, "%" PRIu64 " bytes, not the %" PRIu64 " that were installed", info.size,
                      file->size);
}

// Evidence about a file is "PLACE" or "PLACE  (remarks)"; the owner goes first among the remarks.
static bool add_remark(Arena *arena, Finding *finding, const char *place, const char *remark) {
    EACH (line, finding->evidence) {
        const char *rest = str_after(line->text, place);
        const char *remarks = rest ? str_after(rest, "  (") : NULL;
        if (!rest || (*rest && !remarks))
            continue;
        line->text = remarks ? str_format(arena, "%s  (%s; %s", place, remark, remarks)
                             : str_format(arena, "%s  (%s)", place, remark);
        return true;
    }
    return false;
}

static void name_owner_of_winner(Diagnosis *diagnosis, const Python *python, Finding *finding,
                                 const char *path) {
    Arena *arena = diagnosis->arena;
    const PackageFile *file = python_owner_of(diagnosis->hosts, python, path);
    const char *change = file ? describe_change(diagnosis->machine, file) : NULL;
    if (file && !add_remark(arena, finding, path, package_describe(arena, file->package)))
        finding_add_evidence(arena, finding, "part of", package_describe(arena, file->package));
    if (!change)
        return;
    finding_add_evidence(arena, finding, "changed", str_format(arena, "the file is %s", change));
    if (!str_equal(finding->code, "python-abi-mismatch"))
        advise_reinstall(arena, python, file->package, finding);
}

static bool was_tried(const Dependency *dependency, const char *path) {
    EACH (step, dependency->steps)
        if (str_equal_nocase(step->path, path))
            return true;
    return false;
}

static void notice_lost_file(Diagnosis *diagnosis, const Python *python, Finding *finding) {
    PackageFiles listed = python_listed_binaries(diagnosis->hosts, python, finding->subject);
    bool has_no_copy = !str_equal(finding->code, "dll-not-on-search-path");
    EACH (file, listed) {
        if (machine_file(diagnosis->machine, file->path).kind != FILE_ABSENT ||
            !(has_no_copy || was_tried(finding->dependency, file->path)))
            continue;
        if (has_no_copy)
            finding->code = "dll-missing";
        finding->group = NULL;
        blame_lost_file(diagnosis->arena, python, file, finding);
        return;
    }
}

// Before 3.8 conda's own DLLs are found only through the PATH that activation sets.
static void advise_activation(Arena *arena, const Python *python, Finding *finding) {
    if (python->is_conda && python->minor < 8 && str_equal(finding->code, "dll-not-on-search-path") &&
        finding->copies.count &&
        path_within(finding->copies.items[0].path, path_join(arena, python->prefix, "Library")))
        finding_add_fix(
            arena, finding,
            (Fix){
                .summary =
                    "Or activate the environment first, and start Python or your editor from that terminal.",
                .command = str_format(arena, "conda activate %s", quote_cmd(arena, python->prefix))});
}

static void name_owners(Diagnosis *diagnosis, const Python *python, Finding *finding) {
    Arena *arena = diagnosis->arena;
    const Dependency *dependency = finding->dependency;
    EACH (copy, finding->copies) {
        const PackageFile *file = python_owner_of(diagnosis->hosts, python, copy->path);
        if (file)
            add_remark(arena, finding, path_parent(arena, copy->path),
                       package_describe(arena, file->package));
    }
    advise_activation(arena, python, finding);
    if (dependency->outcome == OUTCOME_ABSENT)
        notice_lost_file(diagnosis, python, finding);
    else if (dependency->decisive.path)
        name_owner_of_winner(diagnosis, python, finding, dependency->decisive.path);
    const Module *importer = finding->copies.count ? NULL : dependency->importer;
    const PackageFile *user = importer ? python_owner_of(diagnosis->hosts, python, importer->path) : NULL;
    if (user && !str_find_nocase(finding->message, "the file is gone"))
        finding_add_evidence(arena, finding, "wanted by", package_describe(arena, user->package));
}

void owners_name(Diagnosis *diagnosis) {
    EACH (finding, diagnosis->findings) {
        const Attempt *attempt = (*finding)->attempt;
        // A wheel's own list describes the archive, not the files as they would be installed.
        if (attempt && (*finding)->dependency && (*finding)->severity != SEVERITY_NOTE && attempt->python &&
            !attempt->python->is_assumed)
            name_owners(diagnosis, attempt->python, *finding);
    }
}

static bool is_already_blamed(const Diagnosis *diagnosis, const PackageFile *file) {
    const char *name = path_name(file->path);
    EACH (finding, diagnosis->findings) {
        const char *subject = (*finding)->subject, *leaf = strrchr(subject, '.');
        bool is_its_module =
            leaf && str_equal((*finding)->code, "module-not-found") && str_after(name, leaf + 1);
        if ((*finding)->severity != SEVERITY_NOTE && (str_equal_nocase(subject, name) || is_its_module))
            return true;
    }
    return false;
}

// A RECORD that came inside a conda package does not know how conda laid the files out.
static bool came_through_conda(Hosts *hosts, const Python *python, const Package *package) {
    Packages packages = python_packages(hosts, python);
    EACH (other, packages)
        if (!package->is_conda && (*other)->is_conda && str_equal((*other)->name, package->name) &&
            str_equal((*other)->version, package->version))
            return true;
    return false;
}

const Package *package_of_module(Hosts *hosts, const Python *python, const char *module) {
    const char *top_name = python_top_name(hosts->arena, module);
    const char *place = python_locate(hosts, python, top_name);
    return place && str_find_nocase(place, "site-packages")
               ? python_package_providing(hosts, python, top_name)
               : NULL;
}

PackageFiles lost_dlls_of_module(Hosts *hosts, const Python *python, const char *module) {
    const Package *package = python->is_assumed ? NULL : package_of_module(hosts, python, module);
    PackageFiles lost = {0};
    if (!package || came_through_conda(hosts, python, package))
        return lost;
    PackageFiles files = package_binaries(hosts, package);
    EACH (file, files)
        if (str_ends_with_nocase(file->path, ".dll") &&
            machine_file(hosts->machine, file->path).kind == FILE_ABSENT)
            PUSH(hosts->arena, lost, *file);
    return lost;
}

static const char *describe_overwriter(Diagnosis *diagnosis, const Python *python, const PackageFile *file) {
    PackageFiles namesakes = python_listed_binaries(diagnosis->hosts, python, path_name(file->path));
    EACH (other, namesakes)
        if (other->package != file->package && str_equal_nocase(other->path, file->path))
            return str_format(diagnosis->arena, "; %s installs the same file", other->package->name);
    return "";
}

void check_package_files(Diagnosis *diagnosis, const Python *python, const Package *package) {
    Arena *arena = diagnosis->arena;
    if (python->is_assumed || came_through_conda(diagnosis->hosts, python, package))
        return;
    PackageFiles files = package_binaries(diagnosis->hosts, package);
    Finding *finding = NULL;
    size_t count = 0;
    EACH (file, files) {
        const char *change =
            str_ends_with_nocase(file->path, ".exe") ? NULL : describe_change(diagnosis->machine, file);
        if (!change || is_already_blamed(diagnosis, file) || ++count > CHANGED_FILES_SHOWN)
            continue;
        finding = finding
                      ? finding
                      : diagnosis_add(diagnosis, "package-damaged", SEVERITY_WARNING, package->name, NULL);
        finding_add_evidence(arena, finding, "file",
                             str_format(arena, "%s  (%s%s)", file->path, change,
                                        describe_overwriter(diagnosis, python, file)));
    }
    if (!finding)
        return;
    finding->message = str_format(arena, "%s of %s %s not as installed", str_count(arena, count, "file"),
                                  package->name, count == 1 ? "is" : "are");
    advise_reinstall(arena, python, package, finding);
}
