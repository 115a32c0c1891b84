#include "doctor/causes.h"

#include "doctor/cards.h"
#include "doctor/cuda_fit.h"
#include "doctor/packages.h"
#include "knowledge/catalogue.h"

// The finding keeps its place, severity and load, and says what `cause` says.
static void rewrite(Finding *finding, const Finding *cause) {
    finding->code = cause->code;
    finding->message = cause->message;
    finding->evidence = cause->evidence;
    finding->fixes = cause->fixes;
    finding->copies.count = 0;
    finding->group = cause->fixes.items[0].summary;
    finding->is_root_cause = true;
}

// `doctor` may have said the same before any load was tried.
static void drop_twin(Diagnosis *diagnosis, Finding *finding) {
    Findings *findings = &diagnosis->findings;
    size_t kept = 0;
    bool is_placed = false;
    EACH (other, *findings) {
        bool is_twin =
            *other == finding || (!(*other)->dependency && str_equal((*other)->code, finding->code) &&
                                  str_equal_nocase((*other)->subject, finding->subject));
        if (is_twin && (*other)->severity < finding->severity)
            finding->severity = (*other)->severity;
        if (!is_twin || !is_placed)
            findings->items[kept++] = is_twin ? finding : *other;
        is_placed |= is_twin;
    }
    findings->count = kept;
}

static void explain_absent_driver_file(const Survey *survey, Finding *finding, const Product *product) {
    const char *vendor = str_equal(product->vendor, "any") ? NULL : product->vendor;
    Adapters adapters = adapters_list(survey->machine);
    const Adapter *card = adapters_best(&adapters, vendor);
    bool is_nvidias = str_equal(vendor, "nvidia");
    // A copy that is only off the search path serves, unless it stands in for NVIDIA's driver, as ZLUDA's
    // does on an AMD card.
    bool has_copy = finding->copies.count && finding->copies.items[0].fitness == COPY_WORKS;
    if (has_copy && (!is_nvidias || adapters_best(&adapters, "amd")))
        return;
    // Only nvcuda.dll is sure to be in every driver of its vendor.
    bool is_in_every_driver = str_equal_nocase(finding->subject, CUDA_DRIVER_DLL);
    if (card && card->driver == DRIVER_WORKING && !is_in_every_driver) {
        finding_add_evidence(survey->arena, finding, "card", adapter_describe(survey->machine, card));
        return;
    }
    // A 32-bit program, or a search that leaves out System32, misses a file that is there.
    if (cards_driver_file(survey, finding->subject))
        return;
    const Finding *cause = cards_find_fault(survey, vendor, finding->subject, true);
    if (!cause)
        return;
    rewrite(finding, cause);
    if (finding->dependency->is_deferred)
        finding_add_evidence(survey->arena, finding, "note", "It is loaded only when first called");
    drop_twin(survey->diagnosis, finding);
}

static void explain_driver_symbol(const Survey *survey, Finding *finding, const CatalogueEntry *entry) {
    Arena *arena = survey->arena;
    if (!machine_is_in_windows_folder(survey->machine, finding->dependency->module->path))
        return;
    finding->fixes.count = 0;
    if (str_equal(entry->product.vendor, "nvidia")) {
        const char *driver = cuda_hardware(survey).driver;
        finding->code = "gpu-driver-too-old";
        finding->message = str_format(
            arena, "NVIDIA's driver%s%s is too old: its %s lacks functions that this software calls",
            driver ? " " : "", driver ? driver : "", finding->subject);
        finding->is_root_cause = true;
        finding_add_fix(arena, finding, cuda_driver_update_fix(survey, NULL));
        return;
    }
    finding_add_evidence(arena, finding, "note",
                         "The display driver put this file there; a high version number does not mean that "
                         "it has every function");
    finding_add_fix(arena, finding,
                    (Fix){.summary = "Update the display driver, or get a build of the software for an older "
                                     "version of this interface."});
    if (*entry->pip)
        finding_add_fix(arena, finding,
                        (Fix){.summary = str_format(arena,
                                                    "Or give the software another loader: put the %s of the "
                                                    "pip package %s beside the file that needs it.",
                                                    finding->subject, entry->pip)});
}

// The CUDA libraries that such an extension lacks come with the CUDA build of torch, too.
static void blame_torch(const Survey *survey, Finding *finding) {
    const char *user =
        finding->needed_by.count ? finding->needed_by.items[finding->needed_by.count - 1] : "this software";
    EACH (other, survey->diagnosis->findings) {
        const Dependency *need = (*other)->dependency;
        if (!need || need->module || need->importer != finding->dependency->importer)
            continue;
        CatalogueEntries entries = catalogue_find(survey->machine, (*other)->subject);
        if (!entries.count || !str_equal(entries.items[0].product.stack, "cuda") ||
            entries.items[0].product.supply == SUPPLY_DRIVER)
            continue;
        (*other)->code = "dll-missing";
        packages_blame_torch_without_cuda(survey, *other, user);
        (*other)->is_root_cause = str_equal(entries.items[0].product.id, "torch-cuda");
    }
}

// torch's C++ interface changes with every release.
static void advise_matching_torch(const Survey *survey, Finding *finding) {
    Product torch;
    catalogue_product(survey->machine, "torch", &torch);
    finding->fixes.count = 0;
    finding_add_fix(survey->arena, finding, (Fix){.summary = torch.advice});
    finding_add_fix(survey->arena, finding,
                    (Fix){.summary = "Or get the extension's build for the torch that is installed."});
}

void causes_below_missing_dlls(Diagnosis *diagnosis) {
    Findings met = diagnosis->findings;
    DETACH(diagnosis->arena, met);
    EACH (entry, met) {
        Finding *finding = *entry;
        if (!finding->attempt || !finding->dependency || finding->severity == SEVERITY_NOTE)
            continue;
        bool is_absent = finding->dependency->outcome == OUTCOME_ABSENT;
        if (!is_absent && !str_equal(finding->code, "symbol-missing"))
            continue;
        CatalogueEntries entries = catalogue_find(diagnosis->machine, finding->subject);
        if (!entries.count)
            continue;
        const Product *product = &entries.items[0].product;
        Survey survey = survey_of_attempt(diagnosis, finding->attempt);
        if (product->supply == SUPPLY_DRIVER && is_absent)
            explain_absent_driver_file(&survey, finding, product);
        else if (product->supply == SUPPLY_DRIVER && finding->dependency->module)
            explain_driver_symbol(&survey, finding, entries.items);
        else if (is_absent && str_equal(product->id, "torch-cuda") && packages_torch_without_cuda(&survey))
            blame_torch(&survey, finding);
        else if (!is_absent && str_after(product->id, "torch"))
            advise_matching_torch(&survey, finding);
    }
    cards_withdraw_library_advice(diagnosis);
}
