// dllwhy devices: which compute platforms and devices answer.
#include "commands/choice.h"
#include "commands/commands.h"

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
        report->verdict = VERDICT_LOADS;
        report->status = STATUS_LOADS;
        report->headline =
            str_format(arena, "devices answer through %s", str_enumerate(arena, answering, answering.count));
    } else if (was_asked) {
        report->verdict = VERDICT_FAILS;
        report->status = STATUS_FAILS;
        report->headline = "no compute device answers";
    } else {
        report->verdict = VERDICT_UNKNOWN;
        report->status = STATUS_UNKNOWN;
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
    job->report->backends = backends;
    job->report->basis = BASIS_OBSERVED;
    conclude_listing(job, backends);
}
