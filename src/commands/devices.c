// dllwhy devices: which compute platforms and devices answer.
#include "commands/choice.h"
#include "commands/commands.h"
#include "doctor/cards.h"

// The display adapters tell a missing card from a missing driver.
static void explain_by_card(const Survey *survey, Backend *backend) {
    bool is_absent = backend->state == BACKEND_ABSENT;
    if (!*backend->vendor || backend_device_count(backend) || backend->state == BACKEND_NOT_ASKED)
        return;
    Adapters adapters = adapters_list(survey->machine);
    const Adapter *card = adapters_best(&adapters, backend->vendor);
    if (card && card->driver == DRIVER_WORKING)
        return; // Not every card's driver brings every back end.
    const Finding *fault = cards_find_fault(survey, backend->vendor, backend->name, is_absent);
    if (fault && card)
        backend->explanation =
            str_format(survey->arena, "Why: %s. %s", fault->message, fault->fixes.items[0].summary);
    else if (fault)
        backend->explanation = str_format(survey->arena, "Why: %s.", fault->message);
}

static void conclude_listing(Job *job, const Backends *backends) {
    Arena *arena = job->arena;
    Report *report = job->report;
    StrList answering = {0};
    bool was_asked = false;
    EACH (backend, *backends) {
        was_asked = was_asked || backend->state != BACKEND_NOT_ASKED;
        if (backend_device_count(backend))
            PUSH(arena, answering, backend->name);
    }
    if (answering.count) {
        report_set_verdict(report, VERDICT_LOADS);
        report->headline =
            str_format(arena, "devices answer through %s", str_enumerate(arena, answering, answering.count));
    } else if (was_asked) {
        report_set_verdict(report, VERDICT_FAILS);
        report->headline = "no compute device answers";
    } else {
        report_set_verdict(report, VERDICT_UNKNOWN);
        report->headline =
            str_format(arena, "cannot tell which devices answer: %s", backends->items[0].reason);
    }
}

void run_devices(Job *job) {
    ProbeSettings settings = {0};
    if (!read_probe_settings(job, &settings))
        return;
    Backends *backends = NEW(job->arena, Backends);
    *backends = devices_ask_all(job->machine, settings);
    Survey survey = survey_of_terminal(job->diagnosis);
    EACH (backend, *backends)
        explain_by_card(&survey, backend);
    job->report->backends = backends;
    job->report->basis = BASIS_OBSERVED;
    conclude_listing(job, backends);
}
