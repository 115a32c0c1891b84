#include "doctor/cuda_fit.h"

#include "doctor/cards.h"
#include "doctor/versions.h"
#include "gpu/devices.h"

static void ask_driver(const Survey *survey, CudaHardware *hardware) {
    Backend cuda = survey_ask_backend(survey, "cuda");
    if (cuda.cuda_version)
        hardware->level =
            str_format(survey->arena, "%u.%u", cuda.cuda_version / 1000, cuda.cuda_version % 1000 / 10);
    EACH (platform, cuda.platforms)
        EACH (device, platform->devices)
            if (device->capability)
                PUSH(survey->arena, hardware->cards, (CudaCard){device->name, device->capability});
    if (hardware->level)
        hardware->driver = survey_ask_backend(survey, "nvml").driver_version;
}

CudaHardware cuda_hardware(const Survey *survey) {
    Machine *machine = survey->machine;
    CudaHardware hardware = {0};
    const char *library = cards_driver_file(survey, CUDA_DRIVER_DLL);
    if (library)
        ask_driver(survey, &hardware);
    bool has_answered = hardware.cards.count;
    Adapters adapters = adapters_list(machine);
    EACH (adapter, adapters.list) {
        if (!str_equal(adapter->vendor, "nvidia"))
            continue;
        unsigned capability = version_major(adapter_target(machine, adapter));
        if (capability && !has_answered)
            PUSH(survey->arena, hardware.cards, (CudaCard){adapter->name, capability});
        hardware.has_unknown_card |= !capability && !has_answered;
        if (!hardware.driver)
            hardware.driver = nvidia_driver_number(survey->arena, adapter->driver_version);
    }
    const PeImage *image = library && !hardware.driver ? machine_image(machine, library).pe : NULL;
    if (image)
        hardware.driver = nvidia_driver_number(survey->arena, image->version.file);
    return hardware;
}

const char *cuda_card_describe(Arena *arena, const CudaCard *card) {
    return str_format(arena, "%s (compute capability %u.%u)", card->name, card->capability / 10,
                      card->capability % 10);
}

static const char *capability_fact(Machine *machine, unsigned capability, const char *column) {
    const Table *table = machine_table(machine, "doctor/cuda-capabilities.tsv");
    return table_field(table, rows_find(table->rows, str_format(machine->arena, "%u", capability)), column);
}

const char *cuda_first_release_for(Machine *machine, unsigned capability) {
    return capability_fact(machine, capability, "first");
}

// A release that the table lacks is taken for the last one before it of the same major version.
static StrList release_row(const Survey *survey, const char *version) {
    const Table *table = machine_table(survey->machine, "doctor/cuda-releases.tsv");
    StrList found = {0};
    EACH (row, table->rows) {
        const char *release = table_field(table, *row, "release");
        if (version_major(release) == version_major(version) &&
            (!found.count || str_compare_versions(release, version) <= 0))
            found = *row;
    }
    return found;
}

static const char *release_fact(const Survey *survey, StrList row, const char *column) {
    return table_field(machine_table(survey->machine, "doctor/cuda-releases.tsv"), row, column);
}

// `column` is "floor" or "paired".
static bool is_driver_below(const Survey *survey, const CudaHardware *hardware, StrList row,
                            const char *column) {
    const char *wanted = release_fact(survey, row, column);
    if (hardware->driver)
        return *wanted && str_compare_versions(hardware->driver, wanted) < 0;
    const char *level =
        hardware->level ? release_fact(survey, release_row(survey, hardware->level), "paired") : "";
    return *level && *wanted && str_compare_versions(level, wanted) < 0;
}

Fix cuda_driver_update_fix(const Survey *survey, const char *wanted) {
    return (Fix){.summary =
                     str_format(survey->arena,
                                "Update NVIDIA's driver%s%s, from %s. Another toolkit does not replace it.",
                                wanted ? " to at least " : "", wanted ? wanted : "",
                                vendor_fact(survey->machine, "nvidia", "drivers"))};
}

static Finding *add_old_driver(const Survey *survey, const CudaHardware *hardware, Severity severity,
                               const char *consequence, const char *wanted) {
    Arena *arena = survey->arena;
    Finding *finding = diagnosis_find(survey->diagnosis, "gpu-driver-too-old", CUDA_DRIVER_DLL);
    if (finding && finding->severity <= severity)
        return finding;
    const char *driver =
        hardware->driver ? hardware->driver : str_format(arena, "for CUDA %s", hardware->level);
    const char *message = str_format(arena, "NVIDIA's driver %s %s", driver, consequence);
    if (!finding)
        finding = diagnosis_add(survey->diagnosis, "gpu-driver-too-old", severity, CUDA_DRIVER_DLL, message);
    *finding = *finding_create(arena, finding->code, severity, CUDA_DRIVER_DLL, message);
    finding->is_root_cause = true;
    finding_add_evidence(arena, finding, "wanted", str_format(arena, "driver %s or newer", wanted));
    finding_add_fix(arena, finding, cuda_driver_update_fix(survey, wanted));
    return finding;
}

Finding *cuda_check_driver(const Survey *survey, const CudaHardware *hardware, CudaUser user,
                           Severity severity) {
    Arena *arena = survey->arena;
    StrList row = release_row(survey, user.version);
    const char *release = version_release(arena, user.version);
    Finding *finding = NULL;
    if (is_driver_below(survey, hardware, row, "floor"))
        finding =
            add_old_driver(survey, hardware, severity, str_format(arena, "is too old for CUDA %s", release),
                           release_fact(survey, row, "floor"));
    else if (is_driver_below(survey, hardware, row, "paired"))
        finding = add_old_driver(
            survey, hardware, severity_at_most(severity, SEVERITY_WARNING),
            str_format(arena,
                       "is older than CUDA %s: compiled kernels run, but its PTX and newer features fail",
                       release),
            release_fact(survey, row, "paired"));
    if (finding && finding->evidence.count == 1)
        finding_add_evidence(arena, finding, "by", user.title);
    return finding;
}

Finding *cuda_check_ptx(const Survey *survey, const CudaHardware *hardware, const char *file,
                        unsigned ptx_version, Severity severity) {
    const Table *table = machine_table(survey->machine, "doctor/cuda-releases.tsv");
    EACH (row, table->rows) {
        if (!ptx_version || version_major(table_field(table, *row, "ptx")) != ptx_version)
            continue;
        if (!is_driver_below(survey, hardware, *row, "paired"))
            return NULL;
        return add_old_driver(survey, hardware, severity,
                              str_format(survey->arena,
                                         "cannot compile the PTX %u.%u in %s, its only code for this card",
                                         ptx_version / 10, ptx_version % 10, file),
                              table_field(table, *row, "paired"));
    }
    return NULL;
}

// True when every card's release in this column lies on the wrong side (-1 or 1) of `version`.
static bool all_beyond(const Survey *survey, const CudaHardware *hardware, const char *version,
                       const char *column, int side) {
    EACH (card, hardware->cards) {
        const char *limit = capability_fact(survey->machine, card->capability, column);
        if (!*limit || str_compare_versions(limit, version) * side <= 0)
            return false;
    }
    return hardware->cards.count && !hardware->has_unknown_card;
}

static Finding *add_unsuited(const Survey *survey, const CudaCard *card, CudaUser user, Severity severity,
                             const char *problem, const char *advice) {
    Arena *arena = survey->arena;
    Finding *finding = diagnosis_find(survey->diagnosis, "gpu-target-missing", user.subject);
    if (finding)
        return finding;
    finding = diagnosis_add(
        survey->diagnosis, "gpu-target-missing", severity, user.subject,
        str_format(arena, "CUDA %s %s the %s", version_release(arena, user.version), problem, card->name));
    finding->is_root_cause = true;
    finding_add_evidence(arena, finding, "card", cuda_card_describe(arena, card));
    finding_add_evidence(arena, finding, "used by", user.title);
    finding_add_fix(arena, finding, (Fix){.summary = advice});
    return finding;
}

bool cuda_has_dropped_cards(const Survey *survey, const CudaHardware *hardware, const char *version) {
    return all_beyond(survey, hardware, version_release(survey->arena, version), "last", -1);
}

Finding *cuda_check_old_cards(const Survey *survey, const CudaHardware *hardware, CudaUser user,
                              Severity severity) {
    if (!cuda_has_dropped_cards(survey, hardware, user.version))
        return NULL;
    const CudaCard *card = hardware->cards.items;
    return add_unsuited(survey, card, user, severity, "no longer supports",
                        str_format(survey->arena, "Use CUDA %s or older, and software that was built for it.",
                                   capability_fact(survey->machine, card->capability, "last")));
}

Finding *cuda_check_new_cards(const Survey *survey, const CudaHardware *hardware, CudaUser user,
                              Severity severity) {
    if (!all_beyond(survey, hardware, user.version, "first", 1))
        return NULL;
    const CudaCard *card = hardware->cards.items;
    return add_unsuited(survey, card, user, severity, "is too old to compile for",
                        str_format(survey->arena,
                                   "Install CUDA %s or newer. Until then, the card runs only code for older "
                                   "cards that includes PTX, or is of its own generation.",
                                   cuda_first_release_for(survey->machine, card->capability)));
}
