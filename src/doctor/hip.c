#include "doctor/hip.h"

#include "base/path.h"
#include "diagnose/causes.h"
#include "doctor/toolkits.h"

static const char *describe(Arena *arena, const char *path, const PeImage *image) {
    return image->version.file ? str_format(arena, "%s  (version %s)", path, image->version.file) : path;
}

void hip_check_runtime(Diagnosis *diagnosis, const Attempt *attempt, const Module *runtime) {
    Survey survey = survey_of_attempt(diagnosis, attempt);
    Arena *arena = survey.arena;
    const char *name = path_name(runtime->path);
    if (!runtime->reason || !runtime->reason->importer || diagnosis_find(diagnosis, NULL, name))
        return;
    EACH (folder, runtime->reason->order) {
        const char *path =
            folder->place == PLACE_PATH ? survey_find_below(&survey, folder->path, name) : NULL;
        const PeImage *image =
            toolkit_holding(&survey, "hip", path) ? machine_image(survey.machine, path).pe : NULL;
        if (!image || image->damage ||
            (image->file_size == runtime->image->file_size &&
             str_equal(image->version.file, runtime->image->version.file)))
            continue;
        Finding *finding = finding_for_dependency(arena, attempt, runtime->reason);
        finding->code = "dll-shadowed";
        finding->severity = SEVERITY_WARNING;
        finding->message = str_format(
            arena, "the display driver's %s is loaded in place of the HIP SDK's, which is another build",
            name);
        PUSH(arena, finding->copies, (Copy){.path = path, .is_on_path = true});
        finding_add_evidence(arena, finding, "loaded", describe(arena, runtime->path, runtime->image));
        finding_add_evidence(arena, finding, "the SDK's", describe(arena, path, image));
        finding_add_evidence(
            arena, finding, "note",
            "Editing PATH does not help: System32 comes before it. It matters only if HIP misbehaves");
        advise_best_copy(diagnosis, finding);
        PUSH(arena, diagnosis->findings, finding);
        return;
    }
}
