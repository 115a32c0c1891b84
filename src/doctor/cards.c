#include "doctor/cards.h"

#include "knowledge/catalogue.h"

static bool has_only_placeholder(const Adapters *adapters) {
    EACH (adapter, adapters->list)
        if (!adapter_is_placeholder(adapter))
            return false;
    return adapters->list.count > 0;
}

static Finding *no_card(const Survey *survey, const Adapters *adapters, const char *vendor, const char *dll) {
    Arena *arena = survey->arena;
    const char *maker = vendor_fact(survey->machine, vendor, "name");
    bool is_hidden = has_only_placeholder(adapters);
    Finding *finding =
        finding_create(arena, "gpu-absent", SEVERITY_ERROR, dll,
                       str_format(arena, "this machine has no %s card%s, and no toolkit will help", maker,
                                  is_hidden ? " that Wine can see" : ""));
    finding_add_evidence(arena, finding, "because",
                         str_format(arena, "%s comes only with the driver of an %s card", dll, maker));
    EACH (adapter, adapters->list)
        finding_add_evidence(arena, finding, "graphics", adapter_describe(survey->machine, adapter));
    finding_add_fix(arena, finding,
                    (Fix){.summary = str_format(arena,
                                                "Use a machine with an %s card, or a build of the software "
                                                "that does not need one.",
                                                maker)});
    if (!survey->machine->profile.is_wine)
        finding_add_fix(arena, finding,
                        (Fix){.summary =
                                  "If it should have one: a laptop's power-saving mode or the firmware's "
                                  "settings can switch a card off."});
    return finding;
}

static Finding *no_driver(const Survey *survey, const Adapters *adapters, const Adapter *card,
                          const char *dll) {
    Arena *arena = survey->arena;
    Machine *machine = survey->machine;
    const char *maker = vendor_fact(machine, card->vendor, "name");
    const char *place = vendor_fact(machine, card->vendor, "drivers");
    const char *cure = str_format(arena, "Install the card's driver from %s, then restart Windows.",
                                  *place ? place : "its maker");
    const char *message =
        str_format(arena, "the %s card has no driver, and %s comes with the driver", maker, dll);
    if (card->driver == DRIVER_TROUBLED) {
        message = str_format(arena, "the %s card %s (code %u in Device Manager)", maker,
                             device_problem_fact(machine, card->problem, "meaning"), card->problem);
        cure = device_problem_fact(machine, card->problem, "cure");
    } else if (card->driver == DRIVER_WORKING) {
        message = str_format(arena, "the %s card's driver is incomplete: it lacks %s", maker, dll);
    } else if (card->driver == DRIVER_UNKNOWN) {
        message = str_format(arena, "Wine sees the %s card, but has no driver that supplies %s", maker, dll);
        cure = "Run the software on Windows, or its Linux build on this computer.";
    }
    Finding *finding = finding_create(arena, "gpu-driver-missing", SEVERITY_ERROR, dll, message);
    finding_add_evidence(arena, finding, "card", adapter_describe(machine, card));
    if (adapters->is_remembered)
        finding_add_evidence(arena, finding, "note",
                             "The registry says so; it also lists cards that were taken out");
    finding_add_evidence(arena, finding, "note",
                         "No toolkit folder, pip package or conda package replaces the driver");
    finding_add_fix(arena, finding, (Fix){.summary = cure});
    return finding;
}

Finding *cards_find_fault(const Survey *survey, const char *vendor, const char *dll, bool is_dll_missing) {
    Adapters adapters = adapters_list(survey->machine);
    const Adapter *card = adapters_best(&adapters, vendor);
    // Under Wine, a library of the driver's name may pass the calls on to a card that Wine does not list.
    bool may_be_hidden = has_only_placeholder(&adapters) && !is_dll_missing;
    if (!adapters.is_known || (!card && (!vendor || may_be_hidden)))
        return NULL;
    if (card && !is_dll_missing && (card->driver == DRIVER_WORKING || card->driver == DRIVER_UNKNOWN))
        return NULL;
    Finding *finding =
        card ? no_driver(survey, &adapters, card, dll) : no_card(survey, &adapters, vendor, dll);
    finding->is_root_cause = true;
    return finding;
}

Finding *cards_add_fault(const Survey *survey, Finding *fault, Severity severity) {
    Finding *earlier = diagnosis_find(survey->diagnosis, fault->code, fault->subject);
    if (earlier) {
        earlier->severity = severity < earlier->severity ? severity : earlier->severity;
        return earlier;
    }
    fault->severity = severity;
    PUSH(survey->arena, survey->diagnosis->findings, fault);
    return fault;
}

const char *cards_driver_file(const Survey *survey, const char *dll) {
    return survey_find_below(survey, machine_system32(survey->machine), dll);
}

void cards_withdraw_library_advice(Diagnosis *diagnosis) {
    const Finding *cause = diagnosis_find(diagnosis, "gpu-absent", CUDA_DRIVER_DLL);
    if (!cause || cause->severity != SEVERITY_ERROR)
        return;
    EACH (entry, diagnosis->findings) {
        Finding *finding = *entry;
        if (!str_equal(finding->code, "dll-missing") && !str_equal(finding->code, "dll-other-version"))
            continue;
        CatalogueEntries entries = catalogue_find(diagnosis->machine, finding->subject);
        if (!entries.count || !str_equal(entries.items[0].product.vendor, "nvidia"))
            continue;
        finding->group = "no card";
        finding->fixes.count = 0;
        finding_add_fix(diagnosis->arena, finding,
                        (Fix){.summary = "Installing it is of no use without the card."});
    }
}
