// `doctor`: runs the checks of a topic, as data/doctor/topics.tsv and checks.tsv list them.
#pragma once

#include "doctor/survey.h"

typedef enum CheckStatus { CHECK_OK, CHECK_ABSENT, CHECK_UNKNOWN, CHECK_WARNING, CHECK_PROBLEM } CheckStatus;

typedef struct CheckLine {
    const char *section; // The topic's title.
    const char *title, *detail;
    CheckStatus status;
    bool leaves_doubt;      // It is needed, and could not be made.
    const Finding *finding; // The gravest that it led to, or NULL.
} CheckLine;

typedef struct Checkup {
    const char *topic; // NULL when none was named.
    const char *title; // Such as "PyCUDA"; NULL with the topic.
    LIST(CheckLine) lines;
    LIST(Fix) steps;      // What is left to do, in order.
    size_t moot_findings; // How many of the last findings are not worth mending, for want of the card.
} Checkup;

// The topic with this name or alias, in any letter case; or NULL.
const char *checkup_find_topic(Machine *machine, const char *name);
StrList checkup_topics(Machine *machine);
// Adds its findings to the survey's diagnosis. With no topic, it covers whatever is installed.
Checkup *checkup_run(const Survey *survey, const char *topic);
// Once the findings are final and in order: fills in the lines that rest on them, and the steps.
void checkup_finish(Arena *arena, Checkup *checkup, Findings findings);
const char *check_status_id(CheckStatus status);
