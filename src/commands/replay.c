// dllwhy replay: a saved diagnosis made again, or two of them compared.
#include "snapshot/replay.h"

#include "base/path.h"
#include "commands/commands.h"
#include "platform/named_file.h"
#include "snapshot/gaps.h"
#include "snapshot/redact.h"

typedef struct Replayed {
    const char *file;
    Snapshot *snapshot;
    Job *job;
} Replayed;

static Snapshot *open_snapshot(Job *job, const char *file) {
    Bytes contents = {0};
    const char *error = map_named_file(job->arena, file, &contents);
    Snapshot *snapshot = error ? NULL : snapshot_read(job->arena, contents, &error);
    if (!snapshot)
        job_refuse(job, "%s %s", file, error);
    return snapshot;
}

static bool refuse_newer(Job *job, const Replayed *replayed, const char *dashes, const char *name) {
    return job_refuse(job,
                      "%s was saved by dllwhy %s with %s%s, which this release cannot replay; update dllwhy",
                      replayed->file, replayed->snapshot->written_by, dashes, name);
}

// Only a diagnosis is ever replayed, whatever the file says.
static bool restore_options(Job *job, const Replayed *replayed, Options *options) {
    const Consultation *saved = &replayed->snapshot->consultation;
    if (!strings_contain(str_split(job->arena, option_spec(OPTION_SAVE)->commands, ' '), saved->command))
        return refuse_newer(job, replayed, "", saved->command);
    *options = (Options){.command = saved->command, .arguments = saved->arguments};
    EACH (row, saved->options) {
        OptionId id = option_find(strings_at(*row, 0));
        if (id == OPTION_COUNT)
            return refuse_newer(job, replayed, "--", strings_at(*row, 0));
        if (option_is_replayed(id))
            PUSH(job->arena, options->values[id], strings_at(*row, 1));
    }
    return true;
}

static bool asks_what_if(const Job *job) {
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (option_is_set(job->options, id))
            return true;
    return false;
}

// A path may be typed with the real name of the user whom the snapshot calls USERNAME.
static void add_what_if(Job *job, Options *options) {
    Redactor *redactor = redactor_create(job->arena, NULL);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        EACH (value, job->options->values[id]) {
            if (!option_spec(id)->repeats)
                options->values[id].count = 0;
            PUSH(job->arena, options->values[id], redact(redactor, *value));
        }
    }
}

// A new report of the parts that stay true: the others, such as a list of checks, may speak of absence.
static Report *withhold(Arena *arena, const Report *report, Findings findings) {
    Report *guarded = NEW(arena, Report);
    bool fails = findings.items[0]->severity == SEVERITY_ERROR;
    *guarded = (Report){.command = report->command,
                        .machine = report->machine,
                        .basis = report->basis,
                        .subject = report->subject ? report->subject : report->command,
                        .context = report->context,
                        .assumptions = report->assumptions,
                        .findings = findings};
    report_set_verdict(guarded, fails ? VERDICT_FAILS : VERDICT_UNKNOWN);
    const char *message = findings.items[0]->message;
    guarded->headline = fails ? str_format(arena, "%s fails: %s", guarded->subject, message)
                              : str_format(arena, "cannot tell: %s", message);
    return guarded;
}

static void guard_against_gaps(const Replayed *replayed, StrList gaps, bool is_what_if) {
    Job *job = replayed->job;
    const Consultation *saved = is_what_if ? NULL : &replayed->snapshot->consultation;
    const Report *report = job->report;
    if (!report->refusal && gaps_change_nothing(saved, report->verdict, report->findings))
        PUSH(job->arena, job->report->assumptions,
             str_format(
                 job->arena,
                 "The snapshot does not say %s. The findings are those that were made when it was saved.",
                 str_enumerate(job->arena, gaps, 1)));
    else
        job->report = withhold(job->arena, report,
                               gaps_findings(job->arena, saved, report->findings, gaps, report->headline));
    job->report->unanswered = gaps;
}

// Where only a prediction can answer "what if", it must first predict what really happened.
static void switch_to_prediction(Job *job, Machine *machine, const Consultation *saved, Options *options) {
    const Options *predicting = options_for_prediction(job->arena, options);
    if (!predicting)
        return;
    *options = *predicting;
    if (!str_equal(verdict_id(job_run_on(machine, options, job->callbacks)->report->verdict), saved->verdict))
        replay_add_gap(machine,
                       "what the import would do with that change: only running it showed how it ends");
}

static bool replay(Job *job, Replayed *replayed, bool takes_what_if) {
    Arena *arena = job->arena;
    Options *options = NEW(arena, Options);
    replayed->snapshot = open_snapshot(job, replayed->file);
    if (!replayed->snapshot || !restore_options(job, replayed, options))
        return false;
    Machine *machine = replay_open(arena, replayed->snapshot);
    bool is_what_if = takes_what_if && asks_what_if(job);
    if (is_what_if) {
        switch_to_prediction(job, machine, &replayed->snapshot->consultation, options);
        add_what_if(job, options);
    }
    replayed->job = job_run_on(machine, options, job->callbacks);
    StrList gaps = replay_gaps(machine);
    if (gaps.count)
        guard_against_gaps(replayed, gaps, is_what_if);
    Report *report = replayed->job->report;
    if (report->refusal)
        return job_refuse(job, "%s: %s", replayed->file, report->refusal);
    PUSH(arena, report->context,
         (Evidence){"Snapshot",
                    str_format(arena, "%s, saved by dllwhy %s with `%s`", path_name(replayed->file),
                               replayed->snapshot->written_by,
                               str_trim(arena, str_format(arena, "%s %s", options->command,
                                                          str_join(arena, options->arguments, " "))))});
    return true;
}

static Side side_of(const Replayed *replayed) {
    return (Side){replayed->file, replayed->job->diagnosis, replayed->job->report->verdict,
                  replayed->snapshot->variables_kept};
}

static bool check_options(Job *job) {
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (option_is_set(job->options, id) && (id == OPTION_ROOT || !option_is_replayed(id)))
            return job_refuse(job, "--%s does not go with replay: a snapshot is only the record of a machine",
                              option_spec(id)->name);
    return true;
}

void run_replay(Job *job) {
    StrList files = job->options->arguments;
    Replayed good = {.file = files.items[0]};
    Replayed last = {.file = files.items[files.count - 1]};
    if (!check_options(job) || (files.count > 1 && !replay(job, &good, false)) || !replay(job, &last, true))
        return;
    job->report = last.job->report;
    if (good.job && good.job->diagnosis && last.job->diagnosis)
        job->report->comparison = compare_sides(job->arena, side_of(&good), side_of(&last));
}
