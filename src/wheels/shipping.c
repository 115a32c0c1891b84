#include "wheels/shipping.h"

#include "base/path.h"
#include "base/quote.h"
#include "diagnose/copies.h"
#include "knowledge/catalogue.h"
#include "wheels/dependencies.h"
#include "wheels/unregistered.h"

static const char debug_advice[] = "Build in Release mode (/MD, not /MDd). The debug runtime comes only with "
                                   "Visual Studio and may not be shipped.";

static void advise(Arena *arena, Finding *finding, const char *summary, const char *command) {
    finding->fixes.count = 0;
    finding_add_fix(arena, finding, (Fix){.summary = summary, .command = command});
}

static void say_not_bundled(Finding *finding, const char *message, const char *group) {
    finding->code = "dll-missing";
    finding->message = message;
    finding->group = group;
}

static void excuse(Arena *arena, Finding *finding, const char *reason) {
    say_not_bundled(finding, str_format(arena, "%s is not bundled: %s", finding->subject, reason), reason);
    finding->severity = SEVERITY_WARNING;
    finding->leaves_doubt = false;
}

static void advise_bundling(Arena *arena, Shipment shipment, Finding *finding, const char *summary) {
    if (shipment.wheel)
        advise(arena, finding, summary,
               str_format(arena, "delvewheel repair --add-path FOLDER_WITH_THE_DLL %s",
                          quote_cmd(arena, path_name(shipment.wheel->argument))));
    else
        advise(arena, finding, "Put it in the archive, beside the program.", NULL);
}

// The entry's supply, or SUPPLY_COUNT for a DLL that the catalogue does not know.
static Supply supply_of(CatalogueEntries entries) {
    return entries.count ? entries.items[0].product.supply : SUPPLY_COUNT;
}

// True when the user's own machine is where the DLL should come from.
static bool review_system_supply(Arena *arena, Shipment shipment, Finding *finding,
                                 CatalogueEntries entries) {
    Supply supply = supply_of(entries);
    // No installer helps a package that asks for its own copy by path.
    if ((supply != SUPPLY_DRIVER && supply != SUPPLY_REDISTRIBUTABLE) ||
        (!finding->dependency->importer && path_within(finding->attempt->request.name, shipment.folder)))
        return false;
    const Product *product = &entries.items[0].product;
    excuse(arena, finding,
           str_format(arena, "%s supplies it", *product->name ? product->name : "a separate installer"));
    if (supply == SUPPLY_DRIVER)
        advise(arena, finding,
               "Do not bundle it. Tell users that they need the driver, or load it only when it is needed.",
               NULL);
    else if (str_after(product->id, "vc-"))
        advise_bundling(arena, shipment, finding,
                        "A clean Windows does not have it. Tell users to install it, or bundle it.");
    else
        advise(arena, finding, "A clean Windows does not have it. Tell users to install it.", NULL);
    return true;
}

static const char *excuse_by_dependency(Diagnosis *diagnosis, Shipment shipment, const Finding *finding,
                                        CatalogueEntries entries) {
    const char *dll = finding->subject;
    const char *reason = dependencies_excuse(diagnosis->machine, shipment.installation, shipment.wheel, dll);
    Supply supply = supply_of(entries);
    if (reason || supply == SUPPLY_DRIVER || supply == SUPPLY_REDISTRIBUTABLE || supply == SUPPLY_UNSHIPPED)
        return reason;
    return dependencies_excuse_by_kinship(diagnosis->arena, shipment.installation, shipment.wheel, dll);
}

static void review_missing(Diagnosis *diagnosis, Shipment shipment, Finding *finding) {
    Arena *arena = diagnosis->arena;
    CatalogueEntries entries = catalogue_find(diagnosis->machine, finding->subject);
    if (supply_of(entries) == SUPPLY_DEBUG) {
        say_not_bundled(finding,
                        str_format(arena, "%s is a debug runtime, which users do not have", finding->subject),
                        debug_advice);
        advise(arena, finding, debug_advice, NULL);
        return;
    }
    if (shipment.wheel && entries.count && str_equal(entries.items[0].product.id, "python") &&
        finding->attempt->request.starts_program) {
        excuse(arena, finding, "Python supplies it, where its folder is on PATH or holds the program");
        finding->fixes.count = 0;
        return;
    }
    const char *reason = shipment.wheel ? excuse_by_dependency(diagnosis, shipment, finding, entries) : NULL;
    if (reason) {
        excuse(arena, finding, reason);
        advise(arena, finding,
               "To check against the real files, name the wheels that supply them on the command line too.",
               NULL);
        return;
    }
    if (review_system_supply(arena, shipment, finding, entries) || supply_of(entries) == SUPPLY_UNSHIPPED ||
        str_equal(finding->code, "dll-other-version"))
        return;
    say_not_bundled(
        finding,
        str_format(arena, "%s is not bundled, and a clean Windows does not have it", finding->subject),
        "not bundled");
    finding->is_root_cause = true; // A package may register a folder only once it has found this file there.
    if (entries.count)
        finding_add_evidence(arena, finding, "it is", entries.items[0].what);
    advise_bundling(arena, shipment, finding, "Bundle it.");
    if (shipment.wheel && entries.count && *entries.items[0].pip)
        finding_add_fix(
            arena, finding,
            (Fix){.summary = str_format(arena, "Or declare a dependency on %s, and register its folder.",
                                        entries.items[0].pip)});
}

// A copy that is shipped, or NULL. Under --root the machine may have others, which users will not.
static const char *shipped_copy(Shipment shipment, const Finding *finding) {
    EACH (copy, finding->copies)
        if (copy_is_usable(copy) && path_within(copy->path, shipment.folder))
            return copy->path;
    return NULL;
}

// As msvcp140.dll delay-imports concrt140.dll for a feature that hardly any program uses.
static bool is_own_business(Machine *machine, const Dependency *fault) {
    CatalogueEntries wanted = catalogue_find(machine, fault->name);
    CatalogueEntries user =
        catalogue_find(machine, dll_name_without_hash(machine->arena, path_name(fault->importer->path)));
    return supply_of(wanted) == SUPPLY_REDISTRIBUTABLE && user.count &&
           str_equal(user.items[0].product.id, wanted.items[0].product.id);
}

static void review_finding(Diagnosis *diagnosis, Shipment shipment, Finding *finding) {
    const Dependency *fault = finding->dependency;
    if (!fault || finding->severity == SEVERITY_NOTE || str_equal(finding->code, "cannot-tell"))
        return;
    if (fault->is_deferred) {
        finding->fixes.count = 0;
        if (is_own_business(diagnosis->machine, fault))
            finding->severity = SEVERITY_NOTE;
    } else if (fault->outcome == OUTCOME_NO_ASSEMBLY && str_matches(finding->subject, "Microsoft.VC*") &&
               !str_matches(finding->subject, "*Debug*")) {
        finding->severity = SEVERITY_WARNING;
    } else if (fault->outcome == OUTCOME_ABSENT && !str_equal(finding->code, "os-lacks-feature")) {
        const char *copy = shipped_copy(shipment, finding);
        if (!copy)
            review_missing(diagnosis, shipment, finding);
        else if (shipment.wheel)
            unregistered_review(diagnosis, shipment, finding, copy);
        else
            advise(diagnosis->arena, finding, "Put it beside the program that needs it.", NULL);
    }
}

// A debug runtime that is found, in the archive or on a developer's machine, is no fault of the load.
static void warn_of_debug_runtimes(Diagnosis *diagnosis, Examined examined) {
    Arena *arena = diagnosis->arena;
    EACH (module, examined.load->modules) {
        const char *name = path_name((*module)->path);
        if (!(*module)->reason || !(*module)->reason->importer ||
            supply_of(catalogue_find(diagnosis->machine, name)) != SUPPLY_DEBUG ||
            diagnosis_find(diagnosis, NULL, name))
            continue;
        Finding *finding =
            diagnosis_add(diagnosis, "debug-runtime", SEVERITY_WARNING, name,
                          str_format(arena, "%s is a debug runtime, which may not be shipped", name));
        finding->needed_by = module_chain(arena, (*module)->reason->importer);
        finding->group = debug_advice;
        finding_add_evidence(arena, finding, "found in", path_parent(arena, (*module)->path));
        advise(arena, finding, debug_advice, NULL);
    }
}

static Finding *same_among(Findings findings, size_t count, const Finding *finding) {
    for (size_t i = 0; i < count; i++)
        if (findings.items[i]->severity == finding->severity &&
            str_equal(findings.items[i]->message, finding->message))
            return findings.items[i];
    return NULL;
}

// What an earlier archive was told already is said once.
static void merge_repeats(Diagnosis *diagnosis, size_t first_finding) {
    Findings *findings = &diagnosis->findings;
    size_t kept = first_finding;
    for (size_t i = first_finding; i < findings->count; i++) {
        Finding *finding = findings->items[i];
        Finding *earlier = finding->attempt ? same_among(*findings, first_finding, finding) : NULL;
        if (earlier) {
            strings_add_unique(diagnosis->arena, &earlier->other_users, finding->attempt->request.name);
            strings_extend(diagnosis->arena, &earlier->other_users, finding->other_users);
        } else {
            findings->items[kept++] = finding;
        }
    }
    findings->count = kept;
}

void shipping_review(Diagnosis *diagnosis, Shipment shipment, size_t first_examined, size_t first_finding) {
    for (size_t i = first_finding; i < diagnosis->findings.count; i++)
        review_finding(diagnosis, shipment, diagnosis->findings.items[i]);
    for (size_t i = first_examined; i < diagnosis->examined.count; i++)
        warn_of_debug_runtimes(diagnosis, diagnosis->examined.items[i]);
    merge_repeats(diagnosis, first_finding);
    // One archive's excuse for a missing DLL is not the next one's.
    diagnosis->findings_by_cause = (Map){0};
}
