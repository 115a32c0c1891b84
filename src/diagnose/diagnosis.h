// Turns the loader's results into findings.
#pragma once

#include "diagnose/finding.h"
#include "hosts/hosts.h"

typedef enum Verdict { VERDICT_LOADS, VERDICT_FAILS, VERDICT_UNKNOWN } Verdict;

typedef struct Examined {
    const Attempt *attempt;
    const Load *load;
} Examined;

typedef LIST(Examined) ExaminedList;

typedef struct Diagnosis {
    Arena *arena;
    Machine *machine;
    Loader *loader;
    Hosts *hosts;
    StrList search_folders; // --search
    bool follows_fix;       // What a log shows may have been cured a moment ago.

    ExaminedList examined;
    Findings findings;
    Map findings_by_cause; // So that one cause gives one finding, however many loads meet it.
    Map neighbourhoods;    // Kept by diagnose/copies.h.
} Diagnosis;

Diagnosis *diagnosis_create(Machine *machine, HostChoice choice, StrList search_folders);

// Runs the attempt through the loader model and adds a finding for each fault.
const Load *diagnose_attempt(Diagnosis *diagnosis, const Attempt *attempt);
// The same for an imagined load: its findings go to `*findings`, and the diagnosis keeps nothing of it.
const Load *diagnose_apart(Diagnosis *diagnosis, const Attempt *attempt, Findings *findings);
// Adds a finding of another origin.
Finding *diagnosis_add(Diagnosis *diagnosis, const char *code, Severity severity, const char *subject,
                       const char *message);
void diagnosis_remove(Diagnosis *diagnosis, const Finding *finding);
// The first finding with this code and subject (either may be NULL for any), or NULL.
Finding *diagnosis_find(const Diagnosis *diagnosis, const char *code, const char *subject);
Verdict diagnosis_verdict(const Diagnosis *diagnosis);

const char *verdict_id(Verdict verdict);
