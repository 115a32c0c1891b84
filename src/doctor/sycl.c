#include "doctor/sycl.h"

#include "base/path.h"
#include "diagnose/copies.h"
#include "diagnose/installs.h"
#include "doctor/adapters.h"
#include "doctor/path_entries.h"
#include "doctor/toolkits.h"
#include "gpu/targets.h"
#include "hosts/python.h"
#include "knowledge/catalogue.h"

#define RUNTIME_PATTERN "sycl?.dll"
#define FIRST_RUNTIME_WITH_ADAPTERS "sycl8.dll"

enum { PACKAGE_DEPTH = 3, PACKAGE_FOLDER_BUDGET = 200, BINARIES_READ = 3 };

// A row of sycl-backends.tsv, with the card that it would serve.
typedef struct SyclBackend {
    const char *vendor, *name, *adapter, *plugin, *product, *target, *triple;
    const Adapter *card; // NULL for the processor's.
    Severity severity;
} SyclBackend;

typedef LIST(SyclBackend) SyclBackends;

static SyclBackends backends_with_a_use(const SyclCheck *check) {
    Machine *machine = check->survey->machine;
    const Table *table = machine_table(machine, "doctor/sycl-backends.tsv");
    Adapters adapters = adapters_list(machine);
    SyclBackends backends = {0};
    EACH (row, table->rows) {
        SyclBackend backend = {.vendor = table_field(table, *row, "vendor"),
                               .name = table_field(table, *row, "name"),
                               .adapter = table_field(table, *row, "adapter"),
                               .plugin = table_field(table, *row, "plugin"),
                               .product = table_field(table, *row, "product"),
                               .target = table_field(table, *row, "target"),
                               .triple = table_field(table, *row, "triple")};
        backend.card = *backend.vendor ? adapters_best(&adapters, backend.vendor) : NULL;
        bool is_only_hope = str_equal(backend.vendor, "nvidia") && !adapters_best(&adapters, "intel");
        backend.severity = is_only_hope ? check->severity : check->spared_severity;
        if (backend.card || !*backend.vendor)
            PUSH(machine->arena, backends, backend);
    }
    return backends;
}

static Finding *add_obstacle(SyclCheck *check, const SyclBackend *backend, const char *code,
                             const char *subject, const char *reason) {
    const Survey *survey = check->survey;
    const char *device = backend->card ? backend->card->name : "processor";
    Finding *finding = diagnosis_add(survey->diagnosis, code, backend->severity, subject,
                                     str_format(survey->arena, "SYCL cannot use the %s: %s", device, reason));
    if (!check->gravest || finding->severity < check->gravest->severity)
        check->gravest = finding;
    return finding;
}

bool sycl_is_runtime(const char *name) {
    return str_matches(name, RUNTIME_PATTERN) && name[4] >= '0' && name[4] <= '9';
}

const char *sycl_find_runtime(const Survey *survey) {
    Arena *arena = survey->arena;
    StrList folders = {0};
    if (survey->python)
        strings_extend(arena, &folders, python_library_folders(survey->diagnosis->hosts, survey->python));
    strings_extend(arena, &folders, environment_path_entries(arena, survey->environment));
    Toolkits toolkits = toolkits_find(survey, "oneapi");
    EACH (toolkit, toolkits)
        strings_extend(arena, &folders, toolkit->folders);
    EACH (entry, folders) {
        const char *folder = survey_resolve(survey, *entry);
        StrList paths =
            folder ? machine_glob(survey->machine, path_join(arena, folder, RUNTIME_PATTERN)) : (StrList){0};
        EACH (path, paths)
            if (sycl_is_runtime(path_name(*path)))
                return *path;
    }
    return NULL;
}

// Unified Runtime looks in the folders of this variable and in its own, and nowhere else.
static const char *find_adapter(const Survey *survey, const char *runtime_folder, const char *name) {
    StrList folders =
        str_split(survey->arena, environment_get(survey->environment, "UR_ADAPTERS_SEARCH_PATH"), ',');
    PUSH(survey->arena, folders, runtime_folder);
    EACH (entry, folders) {
        const char *folder = survey_resolve(survey, str_replace(survey->arena, *entry, "\"", ""));
        const char *path = folder ? survey_find_below(survey, folder, name) : NULL;
        if (path)
            return path;
    }
    return NULL;
}

static void report_absent(SyclCheck *check, const SyclBackend *backend, const Attempt *attempt,
                          const char *folder) {
    const Survey *survey = check->survey;
    Arena *arena = survey->arena;
    const char *name = path_name(attempt->request.name);
    Finding *finding = add_obstacle(
        check, backend, "gpu-backend-missing", name,
        str_format(arena, "its %s adapter, %s, is not installed beside the runtime", backend->name, name));
    finding_add_evidence(arena, finding, "runtime in", folder);
    StrList copies = copies_locate(survey->diagnosis, attempt, name);
    const char *advice = str_format(arena, "Reinstall the SYCL runtime: %s is part of it.", name);
    Product product;
    if (copies.count) {
        finding_add_evidence(arena, finding, "found", copies.items[0]);
        advice = str_format(arena, "Copy %s into %s, if both are of the same oneAPI release.",
                            copies.items[0], folder);
    } else if (catalogue_product(survey->machine, backend->product, &product)) {
        advice = str_format(arena, "%s Here, %s belongs in %s.", product.advice, name, folder);
    }
    finding_add_fix(arena, finding, (Fix){.summary = advice});
}

static void report_unloadable(SyclCheck *check, const SyclBackend *backend, const Attempt *attempt,
                              const Dependency *fault) {
    const Survey *survey = check->survey;
    Arena *arena = survey->arena;
    const char *name = path_name(attempt->request.name);
    const char *needed = path_name(fault->name);
    bool is_absent = fault->outcome == OUTCOME_ABSENT;
    const char *reason = !fault->importer ? "it is damaged, or built for another processor"
                         : is_absent      ? str_format(arena, "it does not find %s", needed)
                                     : str_format(arena, "the %s that it finds does not suit it", needed);
    Finding *finding = add_obstacle(check, backend, "gpu-backend-missing", name,
                                    str_format(arena, "%s cannot load, because %s", name, reason));
    finding_add_evidence(arena, finding, "adapter", attempt->request.name);
    if (fault->importer && fault->decisive.path)
        finding_add_evidence(arena, finding, "it finds", fault->decisive.path);
    Copies copies = fault->importer ? copies_find(survey->diagnosis, attempt, fault) : (Copies){0};
    CatalogueEntries entries = catalogue_find(survey->machine, needed);
    if (copies.count && copies.items[0].fitness <= COPY_LACKS_DEPENDENCY) {
        finding_add_evidence(arena, finding, "found", copies.items[0].path);
        finding_add_evidence(arena, finding, "note",
                             "An adapter searches PATH, but neither its own folder nor added ones");
        path_add_first_fixes(survey, finding, copies.items[0].path);
    } else if (entries.count) {
        installs_add_fixes(arena, finding, entries.items, survey->python, attempt->process.arch);
    } else {
        finding_add_fix(
            arena, finding,
            (Fix){.summary = "Reinstall the adapter, from the same oneAPI release as the runtime."});
    }
}

// What the runtime lacks too is reported with the runtime.
static const Dependency *first_own_fault(const Load *adapter, const Load *runtime) {
    EACH (fault, adapter->faults) {
        bool is_shared = false;
        EACH (other, runtime->faults)
            is_shared |= dependency_error(*other) && str_equal_nocase((*other)->name, (*fault)->name);
        if (dependency_error(*fault) && !is_shared)
            return *fault;
    }
    return NULL;
}

// The load that was seen to bring the runtime in, or else a plain program's.
static Examined load_of_runtime(const Survey *survey, const char *runtime) {
    Diagnosis *diagnosis = survey->diagnosis;
    EACH (examined, diagnosis->examined)
        EACH (module, examined->load->modules)
            if (str_equal_nocase((*module)->path, runtime))
                return *examined;
    Attempt *plain = NEW(survey->arena, Attempt);
    plain->process = hosts_new_process(diagnosis->hosts, NULL, ARCH_X64);
    plain->process.environment =
        environment_with_path_first(survey->arena, survey->environment, path_parent(survey->arena, runtime));
    return (Examined){plain, loader_load(diagnosis->loader, &plain->process, (LoadRequest){.name = runtime})};
}

void sycl_check_adapters(SyclCheck *check, const char *runtime) {
    const Survey *survey = check->survey;
    const char *folder = path_parent(survey->arena, runtime);
    if (environment_get(survey->environment, "UR_ADAPTERS_FORCE_LOAD"))
        return;
    // What the runtime itself needs is in the process by the time it opens an adapter.
    Examined started = load_of_runtime(survey, runtime);
    Attempt attempt = {.process = process_copy(survey->arena, &started.attempt->process),
                       .call = CALL_LOAD_LIBRARY,
                       .python = survey->python};
    process_commit(survey->arena, &attempt.process, started.load);

    bool has_adapters = str_compare_nocase(path_name(runtime), FIRST_RUNTIME_WITH_ADAPTERS) >= 0;
    SyclBackends backends = backends_with_a_use(check);
    EACH (backend, backends) {
        const char *name = has_adapters ? backend->adapter : backend->plugin;
        const char *path = find_adapter(survey, folder, name);
        attempt.request.name = path ? path : path_join(survey->arena, folder, name);
        if (diagnosis_find(survey->diagnosis, "gpu-backend-missing", name))
            continue;
        if (!path) {
            if (backend->card)
                report_absent(check, backend, &attempt, folder);
            continue;
        }
        const Dependency *fault = first_own_fault(
            loader_load(survey->diagnosis->loader, &attempt.process, attempt.request), started.load);
        if (fault && (backend->card || check->includes_processor))
            report_unloadable(check, backend, &attempt, fault);
        else if (!fault)
            PUSH(survey->arena, check->passed, backend->name);
    }
}

StrList sycl_binaries_in(const Survey *survey, const char *folder) {
    size_t budget = PACKAGE_FOLDER_BUDGET;
    StrList files = machine_walk(survey->machine, folder, "*.pyd|*.dll", PACKAGE_DEPTH, &budget);
    StrList binaries = {0};
    for (size_t i = 0; i < files.count && binaries.count < BINARIES_READ; i++) {
        const PeImage *image = machine_image(survey->machine, files.items[i]).pe;
        if (image && gpu_has_code(image, GPU_SYCL))
            PUSH(survey->arena, binaries, files.items[i]);
    }
    return binaries;
}

static const char *build_advice(const Survey *survey, const SyclBackend *backend, const char *subject) {
    const Table *table = machine_table(survey->machine, "doctor/sycl-builds.tsv");
    const char *setting = str_format(survey->arena, "-fsycl-targets=%s", backend->triple);
    EACH (row, table->rows)
        if (str_equal_nocase(table_field(table, *row, "package"), subject) &&
            str_equal(table_field(table, *row, "target"), backend->target))
            setting = table_field(table, *row, "setting");
    return str_format(survey->arena, "Build %s from source for %s (%s), with the oneAPI compiler%s.", subject,
                      backend->triple, setting, *backend->product ? " and Codeplay's plug-in" : "");
}

void sycl_check_targets(SyclCheck *check, StrList binaries, const char *subject) {
    const Survey *survey = check->survey;
    Arena *arena = survey->arena;
    StrList built_for = {0};
    EACH (path, binaries) {
        GpuTargets targets = gpu_targets(survey->machine, *path);
        if (targets.gap)
            return;
        EACH (target, targets.list)
            if (target->code == GPU_SYCL)
                strings_add_unique(arena, &built_for, target->name);
    }
    check->passed = built_for;
    const char *names = str_enumerate(arena, built_for, built_for.count);
    check->gravest = diagnosis_find(survey->diagnosis, "gpu-target-missing", subject);
    SyclBackends backends =
        built_for.count && !check->gravest ? backends_with_a_use(check) : (SyclBackends){0};
    EACH (backend, backends) {
        if (!backend->card || strstr(names, backend->target))
            continue;
        Finding *finding = add_obstacle(check, backend, "gpu-target-missing", subject,
                                        str_format(arena, "%s was built only for %s", subject, names));
        finding_add_evidence(arena, finding, "read from", binaries.items[0]);
        finding_add_evidence(arena, finding, "wanted", backend->triple);
        finding_add_fix(arena, finding, (Fix){.summary = build_advice(survey, backend, subject)});
    }
}
