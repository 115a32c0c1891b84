#include "logs/collector.h"

#include <string.h>

#include "base/path.h"
#include "logs/scraps.h"
#include "logs/surroundings.h"

// How far apart, in bytes, two things may stand and still belong together.
enum {
    REACH_ADJOINING = 12,
    REACH_SUBJECT = 24,
    REACH_WRAPPED = 60,
    REACH_REASON = 160,
    REACH_MENTION = 400,
    REACH_AWAITED = 600, // Some programs list what may be wrong before they quote Windows.
    REACH_PROGRAM = 1500,
};

enum { MOST_PUNCTUATION = 6 }; // Round words that are all of a text.

typedef struct Mention {
    char name[LOG_LONGEST_NAME + 1];
    Position position;
} Mention;

struct Collector {
    Arena *arena;
    LogErrors errors;
    Failure open; // The latest failure, to which more may yet be added.
    KeptFailures kept;
    Scraps scraps;
    Surroundings surroundings;

    Mention library, program, function;
    const char *function_tag; // Of the pattern that names it.
    uint32_t stray_error;     // The latest reason that belonged to no earlier message.
    Position stray_position;
    uint32_t leading_number; // The latest such that is only a number, which any program may print.
    Position number_position;
};

Collector *collector_create(Arena *arena, LogErrors errors) {
    Collector *collector = NEW(arena, Collector);
    collector->arena = arena;
    collector->errors = errors;
    return collector;
}

// "Could not load X" may be said of any file. It is about a DLL if X is named like one, or Windows says so.
static bool names_library(const Failure *failure) {
    const char *file = failure->captures.fields[FIELD_FILE];
    return failure->captures.fields[FIELD_DLL][0] ||
           (name_is_of_binary(file) && !str_ends_with_nocase(file, ".so"));
}

static bool is_wrapped(Position earlier, Position later) {
    return later.line <= earlier.line + 1 && is_near(earlier.end, later, REACH_WRAPPED);
}

// In "cannot locate the function GetThreadId in a.dll" the name must follow the complaint at once. Elsewhere
// it is as likely the one that was called, unless the words call it an entry point, or say that it is
// lacking.
static void name_function(Failure *failure, Mention *function, const char *tag) {
    enum { PROCEDURE_NOT_FOUND = 127 };
    Position message = failure->position, name = function->position;
    bool is_beside = is_wrapped(message, name) && is_wrapped(name, message);
    bool follows = name.start >= message.end && is_near(message.end, name, REACH_ADJOINING) &&
                   str_equal(failure->captures.fields[FIELD_TAG], "failure");
    bool is_meant = failure->error == PROCEDURE_NOT_FOUND
                        ? is_beside && !str_is_empty(tag)
                        : (follows || (is_beside && str_equal(tag, "lacking"))) &&
                              str_equal(failure->kind, SIGHTING_VAGUE);
    if (!failure->kind || !is_meant)
        return;
    if (!failure->captures.fields[FIELD_SYMBOL][0])
        name_copy(failure->captures.fields[FIELD_SYMBOL], function->name);
    function->name[0] = 0;
}

static void close_open(Collector *collector) {
    Failure *open = &collector->open;
    name_function(open, &collector->function, collector->function_tag);
    if (open->kind && open->is_claim)
        surroundings_mark(open, "claim");
    if (open->kind && open->has_comment && !open->error)
        surroundings_mark(open, "unknown-reason");
    if (open->kind && (!open->is_loose || (names_library(open) && !open->is_unsure)))
        failures_keep(collector->arena, &collector->kept, open);
    open->kind = NULL;
}

static bool is_open_bare(const Collector *collector) {
    return str_equal(collector->open.kind, SIGHTING_BARE);
}

static Failure *open_failure(Collector *collector, const char *kind, const char *host, Position position) {
    close_open(collector);
    Failure *open = &collector->open;
    open->kind = kind;
    open->host = host;
    open->error = 0;
    open->wants_reason = open->is_loose = open->is_unsure = open->is_claim = open->has_comment = false;
    open->position = position;
    open->cited_line = position.input_line;
    open->count = 1;
    captures_clear(&open->captures);
    surroundings_describe(&collector->surroundings, open);
    return open;
}

static void label(Failure *failure, const Pattern *pattern) {
    name_copy(failure->captures.fields[FIELD_TAG], pattern->tag);
    name_copy(failure->captures.fields[FIELD_NAME], pattern->name);
}

static uint32_t error_of(const Collector *collector, const Pattern *pattern, const Match *match) {
    const LogError *known = log_errors_find(collector->errors, match->number);
    return known ? known->number : pattern->error ? pattern->error : match->number;
}

static bool captures_anything(const Pattern *pattern) {
    return pattern->pieces.count > 1 || pattern->pieces.items[0].is_captured;
}

static bool is_beside_library(const Collector *collector, Position position) {
    const Mention *library = &collector->library;
    return library->position.line == position.line && is_near(library->position.end, position, REACH_WRAPPED);
}

// As in "cannot load a.dll: 193" and "Error 193: cannot load a.dll". A later reason still counts for more.
static void take_number_beside(Collector *collector, const Match *match) {
    Failure *open = &collector->open;
    Position number = collector->number_position;
    const LogError *behind = log_errors_find(collector->errors, match->bare_number);
    if (behind && behind->stands_alone)
        open->error = behind->number;
    else if (collector->leading_number && number.line == open->position.line &&
             is_near(number.end, open->position, REACH_ADJOINING))
        open->error = collector->leading_number;
}

static void add_failure(Collector *collector, const Pattern *pattern, const Match *match, Position position) {
    uint32_t error = error_of(collector, pattern, match);
    // As in "cannot load a.dll: LoadLibraryExW failed", one message may quote another.
    if (collector->open.wants_reason && pattern->side == SIDE_AFTER && !captures_anything(pattern) &&
        is_near(collector->open.position.end, position, REACH_ADJOINING)) {
        collector->open.position.end = position.end;
        collector->open.has_comment = match->has_comment;
        return;
    }
    bool follows_reason =
        pattern->side == SIDE_BEFORE && is_near(collector->stray_position.end, position, REACH_REASON);
    error = follows_reason ? collector->stray_error : error;
    collector->stray_error = 0;
    bool follows_closely = is_near(collector->open.position.end, position, REACH_REASON);
    if (is_open_bare(collector) && collector->open.error == error && follows_closely)
        collector->open.kind = NULL;
    char importer[LOG_LONGEST_NAME + 1] = "";
    if (follows_closely && collector->open.kind && str_equal(pattern->tag, "dependency"))
        name_copy(importer, collector->open.captures.fields[FIELD_FILE]);
    Failure *open = open_failure(collector, pattern->kind, pattern->host, position);
    name_copy(open->captures.fields[FIELD_FILE], importer);
    open->error = error;
    open->cited_line = follows_reason && error ? collector->stray_position.input_line : position.input_line;
    open->wants_reason = !error && pattern->side == SIDE_AFTER;
    open->is_claim = pattern->is_claim;
    open->has_comment = match->has_comment;
    if (open->wants_reason)
        take_number_beside(collector, match);
    label(open, pattern);
    const Mention *program = &collector->program;
    if (path_is_absolute(program->name) && is_near(program->position.end, position, REACH_PROGRAM))
        name_copy(open->captures.fields[FIELD_PROGRAM], program->name);
    captures_merge(&open->captures, &match->captures);
    // As in "a.dll: Can't find dependent libraries", with other words between.
    if (error && !captures_anything(pattern) && is_beside_library(collector, position))
        name_copy(open->captures.fields[FIELD_FILE], collector->library.name);
}

static bool names_file(const Failure *failure, const char *file) {
    return str_equal_nocase(path_name(failure->captures.fields[FIELD_FILE]), path_name(file)) ||
           str_equal_nocase(path_name(failure->captures.fields[FIELD_DLL]), path_name(file));
}

// Close behind a message, such words only add to it.
static void add_loose(Collector *collector, const Pattern *pattern, const Match *match, Position position) {
    Failure *open = &collector->open;
    LogField field = match->captures.fields[FIELD_DLL][0] ? FIELD_DLL : FIELD_FILE;
    const char *file = match->captures.fields[field];
    bool is_close =
        open->kind && (is_wrapped(open->position, position) ||
                       (is_open_bare(collector) && is_near(open->position.end, position, REACH_ADJOINING)));
    bool says_little = open->wants_reason || is_open_bare(collector);
    if (is_close && field == FIELD_FILE && !name_is_of_binary(file) &&
        (!open->is_loose || !*file || names_library(open))) {
        open->position.end = *file ? open->position.end : position.end;
        return;
    }
    if (is_close && (names_file(open, file) || (says_little && !open->captures.fields[field][0]))) {
        if (!names_file(open, file))
            name_copy(open->captures.fields[field], file);
        open->is_unsure = open->is_unsure && *pattern->tag;
        open->is_claim = open->is_claim || (pattern->is_claim && (!open->error || field == FIELD_DLL));
        open->error = open->error ? open->error : pattern->error;
        open->wants_reason = open->wants_reason && !open->error;
        open->position.end = position.end;
        return;
    }
    add_failure(collector, pattern, match, position);
    open->kind = "load";
    open->is_loose = true;
    open->is_unsure = *pattern->tag;
    open->captures.fields[FIELD_TAG][0] = 0;
}

// A status is that of a program; any other reason is most likely about a library.
static void open_bare(Collector *collector, Role role, uint32_t error, Position position) {
    Failure *open = open_failure(collector, SIGHTING_BARE, "", position);
    open->error = error;
    const Mention *program = &collector->program;
    const Mention *library = &collector->library;
    bool has_program = program->name[0] && is_near(program->position.end, position, REACH_MENTION);
    bool has_library = library->name[0] && is_near(library->position.end, position, REACH_REASON) &&
                       (library->position.line == position.line ||
                        (role != ROLE_STATUS && is_wrapped(library->position, position)));
    // A program's name far before a sentence is more likely that of the one who speaks.
    bool is_about_program =
        role == ROLE_STATUS
            ? program->position.line == position.line || is_wrapped(program->position, position)
            : !has_library && is_near(program->position.end, position, REACH_SUBJECT);
    char *file = open->captures.fields[FIELD_FILE];
    if (has_program && is_about_program)
        name_copy(file, program->name);
    else if (has_library || (library->name[0] && surroundings_is_in_last_call(&collector->surroundings,
                                                                              library->position, position)))
        name_copy(file, library->name);
    else if (has_program && role == ROLE_STATUS)
        name_copy(open->captures.fields[FIELD_PROGRAM], program->name);
}

static void add_reason(Collector *collector, const Pattern *pattern, const Match *match, Position position) {
    uint32_t error = error_of(collector, pattern, match);
    Failure *open = &collector->open;
    bool is_next_to_open = open->kind && is_near(open->position.end, position, REACH_REASON);
    // Any program may print "error 127", so on a later line a number is believed only if it follows at once.
    bool is_weak = pattern->role == ROLE_HINT &&
                   (!pattern_is_word_hint(pattern) || !is_wrapped(open->position, position));
    bool completes = open->wants_reason && (!is_weak || position.line == open->position.line ||
                                            is_near(open->position.end, position, REACH_ADJOINING));
    if (open->kind && !is_open_bare(collector) && position.end <= open->position.end)
        return; // The message has passed over it: it adds nothing, or is about another file.
    if (pattern_is_word_hint(pattern) && open->is_loose)
        return; // Two guesses make no fact.
    const LogError *known = log_errors_find(collector->errors, error);
    bool stands_alone = known && (known->stands_alone || pattern->role == ROLE_STATUS);
    bool is_awaited = pattern->role == ROLE_REASON && stands_alone && open->kind && !open->is_loose &&
                      is_near(open->position.end, position, REACH_AWAITED);
    // Windows' word counts for more than the program's "not found", unless it says the same.
    enum { LAST_NOT_FOUND = 3 };
    bool corrects = open->is_claim && pattern->role == ROLE_REASON && error > LAST_NOT_FOUND &&
                    error != open->error &&
                    (position.line == open->position.line || is_wrapped(open->position, position));
    if ((is_next_to_open || is_awaited) && (completes || corrects)) {
        open->error = error;
        open->wants_reason = false;
        open->is_loose = open->is_loose && !stands_alone;
        return;
    }
    if (pattern->role != ROLE_HINT || pattern_is_word_hint(pattern)) {
        collector->stray_error = error;
        collector->stray_position = position;
    } else if (stands_alone) {
        collector->leading_number = error;
        collector->number_position = position;
    }
    if (pattern->role == ROLE_HINT &&
        (pattern_is_word_hint(pattern) || !is_beside_library(collector, position)))
        return;
    bool repeats = is_next_to_open && open->error == error &&
                   (!is_open_bare(collector) || position.line == open->position.line);
    open->is_loose = open->is_loose && !(repeats && stands_alone);
    if (repeats && position.end > open->position.end)
        open->position.end = position.end;
    else if (!repeats && stands_alone)
        open_bare(collector, pattern->role, error, position);
}

// Not so in "dependent .DLL files".
static bool has_stem(const char *file) {
    return strrchr(file, '.') != file;
}

static void add_mention(Collector *collector, const Match *match, Position position) {
    const char *name = match->captures.fields[FIELD_FILE];
    if (!has_stem(name))
        return;
    Mention *mention = str_ends_with_nocase(name, ".exe") ? &collector->program : &collector->library;
    name_copy(mention->name, name);
    mention->position = position;
    // "The specified module could not be found: a.dll"
    char *file = collector->open.captures.fields[FIELD_FILE];
    Position reason = collector->open.position;
    if (collector->open.kind && collector->open.is_loose && !names_library(&collector->open) &&
        mention == &collector->library && reason.line == position.line)
        name_copy(file, name);
    // However a dialog box about a function was retyped, the file that ends its sentence is the one meant.
    if (str_equal(collector->open.kind, "entry-point") && !file[0] &&
        is_near(reason.end, position, REACH_WRAPPED) && position.start >= reason.end &&
        name_is_of_binary(name))
        name_copy(file, name);
    bool is_on_its_line = mention == &collector->library && reason.line == position.line;
    bool lacks_first_folders = name[strspn(name, ".")] == '\\';
    uint64_t reach = is_on_its_line ? REACH_WRAPPED : lacks_first_folders ? REACH_SUBJECT : REACH_ADJOINING;
    if (is_open_bare(collector) && !file[0] && is_near(reason.end, position, reach))
        name_copy(file, name);
}

static void add_function_name(Collector *collector, const Pattern *pattern, const Match *match,
                              Position position) {
    if (position.start < collector->function.position.end && !*pattern->tag)
        return; // Longer words have said more of it.
    name_copy(collector->function.name, match->captures.fields[FIELD_SYMBOL]);
    collector->function.position = position;
    collector->function_tag = pattern->tag;
}

void collector_add_scrap(Collector *collector, const Pattern *pattern, const Match *match,
                         Position position) {
    if (position.end > SCRAPS_LONGEST_TEXT)
        return;
    const char *file = match->captures.fields[FIELD_FILE];
    PUSH(collector->arena, collector->scraps,
         (Scrap){pattern, position, error_of(collector, pattern, match),
                 *file ? str_copy(collector->arena, file) : NULL, match->has_comment});
}

void collector_add(Collector *collector, const Pattern *pattern, const Match *match, Position position) {
    if (pattern->role != ROLE_MENTION || has_stem(match->captures.fields[FIELD_FILE]))
        collector_add_scrap(collector, pattern, match, position);
    if (pattern->role == ROLE_FAILURE)
        add_failure(collector, pattern, match, position);
    else if (pattern->role == ROLE_LOOSE)
        add_loose(collector, pattern, match, position);
    else if (pattern->role == ROLE_SIGN)
        surroundings_add_sign(&collector->surroundings, &collector->open, pattern, position);
    else if (pattern->role == ROLE_MENTION)
        add_mention(collector, match, position);
    else if (pattern->role == ROLE_FUNCTION_NAME)
        add_function_name(collector, pattern, match, position);
    else if (pattern->role == ROLE_CONTEXT)
        surroundings_add_context(&collector->surroundings, pattern, match, position);
    else if (!pattern_is_last_resort(pattern))
        add_reason(collector, pattern, match, position);
    else if (pattern->error && position.line == collector->open.position.line)
        collector->open.has_comment = false; // It has familiar words, such as "not found".
}

static void add_last_resort(Collector *collector, uint64_t size) {
    ScrapReading reading = scraps_read(collector->scraps, collector->errors);
    if (!reading.lead)
        return;
    const Pattern *pattern = reading.lead->pattern;
    Failure *open = open_failure(collector, pattern->role == ROLE_REMNANT ? "load" : SIGHTING_VAGUE,
                                 pattern->host, reading.lead->position);
    open->error = reading.error;
    open->has_comment = reading.lead->has_comment;
    open->is_claim = pattern->is_claim && reading.error == pattern->error;
    name_copy(open->captures.fields[FIELD_FILE], reading.file);
    label(open, pattern);
    if (size <= open->position.end - open->position.start + MOST_PUNCTUATION)
        surroundings_mark(open, "whole-text");
    if (reading.has_number)
        surroundings_mark(open, "numbered");
    close_open(collector);
}

LogScan collector_finish(Collector *collector, uint64_t size) {
    close_open(collector);
    if (!collector->kept.distinct && size <= SCRAPS_LONGEST_TEXT)
        add_last_resort(collector, size);
    return failures_as_scan(collector->arena, &collector->kept, size);
}
