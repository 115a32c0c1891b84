#include "wheels/promises.h"

#include "base/path.h"
#include "hosts/python/build.h"

static Finding *add_mismatch(Diagnosis *diagnosis, Severity severity, const char *subject,
                             const char *message, const char *advice) {
    Finding *finding = diagnosis_add(diagnosis, "python-abi-mismatch", severity, subject, message);
    finding->group = advice;
    finding_add_fix(diagnosis->arena, finding, (Fix){.summary = advice});
    return finding;
}

static bool is_stated(Arena *arena, const Bundle *wheel) {
    EACH (text, wheel->stated_tags) {
        WheelTags stated = tags_parse(arena, *text);
        if (stated.is_for_windows && stated.arch == wheel->tags.arch && stated.minor == wheel->tags.minor &&
            stated.is_stable_abi == wheel->tags.is_stable_abi)
            return true;
    }
    return !wheel->stated_tags.count;
}

void promises_check_tags(Diagnosis *diagnosis, const Installation *installation, const Bundle *wheel) {
    Arena *arena = diagnosis->arena;
    const char *name = path_name(wheel->argument);
    const Python *python = installation->python;
    WheelTags chosen = {.arch = python->arch,
                        .minor = python->minor,
                        .is_exact = true,
                        .is_free_threaded = python->is_free_threaded};
    if (!tags_combine(&chosen, wheel->tags))
        add_mismatch(diagnosis, SEVERITY_ERROR, name,
                     str_format(arena, "%s is not for this interpreter (%s), so pip would refuse it", name,
                                python_describe(arena, python)),
                     "Use the wheel that was built for this interpreter, or leave out --python.");
    if (!is_stated(arena, wheel))
        add_mismatch(
            diagnosis, SEVERITY_WARNING, name,
            str_format(arena, "the wheel is named %s, but its WHEEL file says %s", wheel->tags.text,
                       str_enumerate(arena, wheel->stated_tags, 3)),
            "Renaming a wheel does not change what it was built for. Build it for that Python, or change its "
            "tags with `wheel tags`.");
}

static bool is_same_build(PythonBuild build, const Python *python) {
    return build.major == python->major && build.minor == python->minor &&
           build.is_free_threaded == python->is_free_threaded;
}

// Some wheels carry a build of one extension for each of several Pythons, and import picks the right one.
// That one, or NULL when `member` is not of such a set or none suits.
static const char *chosen_build(Arena *arena, const Bundle *wheel, const Python *python, const char *member) {
    const char *name = path_name(member);
    const char *module = str_copy_n(arena, member, (size_t)(name - member) + strcspn(name, ".") + 1);
    const char *suitable = str_format(arena, "%s%s.pyd", module, python_extension_tag(arena, python));
    size_t builds = 0;
    EACH (other, wheel->binaries)
        builds += str_after_nocase(*other, module) && str_ends_with_nocase(*other, ".pyd");
    return builds > 1 && strings_contain_nocase(wheel->binaries, suitable) ? suitable : NULL;
}

// Completes "the extension ...", or is NULL when it is all that the tags promise.
static const char *broken_promise(Arena *arena, const Bundle *wheel, const Python *python, const char *name,
                                  const PeImage *image) {
    const char *library = image ? python_library_imported(image) : NULL;
    PythonBuild builds[] = {library ? python_build_of_library(library) : (PythonBuild){0},
                            python_build_of_extension(name)};
    for (size_t i = 0; i < COUNT_OF(builds); i++)
        if (builds[i].major && (!wheel->tags.is_exact || !is_same_build(builds[i], python)))
            return str_format(arena, "works only with Python %s (%s)", python_build_text(arena, builds[i]),
                              i ? "as its name says" : str_format(arena, "it links to %s", library));
    if (!wheel->tags.arch)
        return "works only on one kind of Windows";
    // Where the processor is wrong too, the loader has more to say.
    bool is_misnamed = builds[1].major &&
                       !str_ends_with_nocase(name, str_format(arena, "-%s.pyd", tags_platform(python->arch)));
    return is_misnamed && image && image->arch == python->arch
               ? "is named for another processor, so import will not find it"
               : NULL;
}

bool promises_check_extension(Diagnosis *diagnosis, const Installation *installation, const Bundle *wheel,
                              const char *member) {
    Arena *arena = diagnosis->arena;
    const Python *python = installation->python;
    const char *chosen = chosen_build(arena, wheel, python, member);
    if (chosen)
        return str_equal_nocase(chosen, member);
    const char *name = path_name(member);
    const PeImage *image =
        machine_image(diagnosis->machine, bundle_installed_path(arena, wheel, installation->prefix, member))
            .pe;
    const char *fault = broken_promise(arena, wheel, python, name, image);
    if (!fault)
        return true;
    Finding *finding =
        add_mismatch(diagnosis, SEVERITY_ERROR, name,
                     str_format(arena, "the wheel is tagged %s, but %s %s", wheel->tags.text, name, fault),
                     "Build the extension for the Python that the tags name, or give the wheel the tags of "
                     "the Python that built it.");
    finding_add_evidence(arena, finding, "wheel", path_name(wheel->argument));
    return false;
}

void promises_check_record(Diagnosis *diagnosis, const Bundle *wheel) {
    Arena *arena = diagnosis->arena;
    EACH (member, wheel->lost) {
        const char *name = path_name(*member);
        Finding *finding = diagnosis_find(diagnosis, "dll-missing", name);
        if (!finding)
            finding = diagnosis_add(diagnosis, "dll-missing", SEVERITY_ERROR, name, "");
        finding->severity = SEVERITY_ERROR;
        finding->leaves_doubt = false;
        finding->group = NULL;
        finding->message =
            str_format(arena, "%s is not in the wheel, although the wheel's RECORD lists it", name);
        finding->fixes.count = 0;
        finding_add_evidence(arena, finding, "listed as",
                             str_format(arena, "%s in %s", *member, path_name(wheel->argument)));
        finding_add_fix(
            arena, finding,
            (Fix){.summary = "The file was taken out after the wheel was built. Build the wheel again."});
    }
}
