#include "doctor/target_fit.h"

#include "base/path.h"
#include "doctor/adapters.h"
#include "gpu/targets.h"

enum { TARGETS_SHOWN = 12 };

static Finding *add_no_code(const Survey *survey, const char *path, const char *card, StrList built_for,
                            Severity severity, const char *advice) {
    Arena *arena = survey->arena;
    Finding *finding = diagnosis_add(survey->diagnosis, "gpu-target-missing", severity, path_name(path),
                                     str_format(arena, "%s has no code for the %s", path_name(path), card));
    finding->is_root_cause = true;
    finding->group = str_join(arena, built_for, " ");
    finding_add_evidence(arena, finding, "built for", str_enumerate(arena, built_for, TARGETS_SHOWN));
    finding_add_fix(arena, finding, (Fix){.summary = advice});
    return finding;
}

static const char *nvidia_advice(const Survey *survey, const CudaCard *card) {
    const char *first = cuda_first_release_for(survey->machine, card->capability);
    return str_format(survey->arena,
                      "Get a build that includes sm_%u, or compile it with nvcc -arch=sm_%u%s.",
                      card->capability, card->capability,
                      *first ? str_format(survey->arena, " (CUDA %s or newer)", first) : "");
}

Finding *targets_check_nvidia(const Survey *survey, const CudaHardware *hardware, const char *path,
                              Severity severity) {
    if (!hardware->cards.count || hardware->has_unknown_card)
        return NULL;
    GpuTargets targets = gpu_targets(survey->machine, path);
    StrList built_for = {0};
    const GpuTarget *ptx = NULL;
    EACH (target, targets.list) {
        if (target->code != GPU_CUBIN && target->code != GPU_PTX)
            continue;
        PUSH(survey->arena, built_for, target->name);
        EACH (card, hardware->cards) {
            if (!gpu_target_suits_nvidia(target, card->capability))
                continue;
            if (target->code == GPU_CUBIN)
                return NULL;
            if (!ptx || target->ptx_version < ptx->ptx_version)
                ptx = target;
        }
    }
    if (targets.gap || !built_for.count)
        return NULL;
    if (ptx)
        return cuda_check_ptx(survey, hardware, path_name(path), ptx->ptx_version, severity);
    const CudaCard *card = hardware->cards.items;
    return add_no_code(survey, path, cuda_card_describe(survey->arena, card), built_for, severity,
                       nvidia_advice(survey, card));
}

// A processor's own graphics has no row among the cards, and is not what HIP software is meant for.
Finding *targets_check_amd(const Survey *survey, const char *path, Severity severity) {
    Machine *machine = survey->machine;
    Adapters adapters = adapters_list(machine);
    const Adapter *unsuited = NULL;
    StrList built_for = {0};
    EACH (adapter, adapters.list) {
        const char *processor = str_equal(adapter->vendor, "amd") ? adapter_target(machine, adapter) : "";
        GpuTargets targets = *processor ? gpu_targets(machine, path) : (GpuTargets){0};
        EACH (target, targets.list) {
            if (target->code != GPU_HIP)
                continue;
            // Features such as xnack+ cannot be told from the card's id.
            GpuTarget plain = {.code = GPU_HIP,
                               .name = str_copy_n(survey->arena, target->name, strcspn(target->name, ":"))};
            if (targets.gap || gpu_target_suits_amd(&plain, processor))
                return NULL;
            strings_add_unique(survey->arena, &built_for, target->name);
            unsuited = adapter;
        }
    }
    if (!unsuited)
        return NULL;
    const char *processor = adapter_target(machine, unsuited);
    return add_no_code(
        survey, path, str_format(survey->arena, "%s (%s)", unsuited->name, processor), built_for, severity,
        str_format(survey->arena, "Get a build that includes %s, or compile it with --offload-arch=%s.",
                   processor, processor));
}
