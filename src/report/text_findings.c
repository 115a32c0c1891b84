// One paragraph for each cause.
#include <string.h>

#include "base/path.h"
#include "report/text.h"

enum { NAMES_SHOWN = 4, CHAIN_SHOWN = 12, NOTES_SHOWN = 5 };

static void write_command(Page *page, const char **label, const char *command) {
    StrList lines = str_split(page->arena, command, '\n');
    EACH (line, lines) {
        page_field(page, *label, STYLE_STRONG, *line);
        *label = "";
    }
}

void write_fix(Page *page, const Fix *fix) {
    const char *label = "fix";
    write_command(page, &label, fix->command);
    write_command(page, &(const char *){"PowerShell"}, fix->powershell);
    page_field(page, label, STYLE_PLAIN, fix->summary);
}

void write_steps(Page *page, const Dependency *dependency) {
    EACH (step, dependency->steps) {
        bool is_miss = step->outcome == OUTCOME_ABSENT;
        page_write(page,
                   is_miss                          ? STYLE_FAINT
                   : step->outcome == OUTCOME_FOUND ? STYLE_GOOD
                                                    : STYLE_BAD,
                   "  %-10s ", outcome_description(step->outcome));
        page_write(page, STYLE_PLAIN, "%s", step->path);
        page_line(page, STYLE_FAINT, "  (%s)", place_description(step->place));
    }
}

static const char *chain_text(Arena *arena, StrList chain) {
    if (chain.count <= CHAIN_SHOWN)
        return str_join(arena, chain, " -> ");
    return str_format(arena, "%s -> (%zu more) -> %s", chain.items[0], chain.count - 2,
                      chain.items[chain.count - 1]);
}

static void write_other_users(Page *page, const Finding *finding) {
    StrList names = {0};
    EACH (user, finding->other_users)
        PUSH(page->arena, names, path_name(*user));
    if (names.count)
        page_field(page, "also hits", STYLE_PLAIN,
                   str_enumerate(page->arena, names, page->options.is_verbose ? names.count : NAMES_SHOWN));
}

// The first finding of a group speaks for the others, whose different fixes are added.
static void write_group(Page *page, Findings group, const char *said) {
    Arena *arena = page->arena;
    const Finding *first = group.items[0];
    StrList companions = {0};
    for (size_t i = 1; i < group.count; i++)
        if (!str_equal_nocase(group.items[i]->subject, first->subject))
            PUSH(arena, companions, group.items[i]->subject);
    page_paragraph(page);
    page_write(page, severity_style(first->severity), "%s[%s]", severity_id(first->severity), first->code);
    page_write(page, STYLE_STRONG, ": %s", first->subject);
    if (companions.count)
        page_write(
            page, STYLE_STRONG, ", and %s with it",
            str_enumerate(arena, companions, page->options.is_verbose ? companions.count : NAMES_SHOWN * 2));
    page_end_line(page);
    if (!said || !strstr(said, first->message))
        page_line(page, STYLE_PLAIN, "  %s.", first->message);
    if (first->needed_by.count)
        page_field(page, "needed by", STYLE_PLAIN, chain_text(arena, first->needed_by));
    write_other_users(page, first);
    EACH (evidence, first->evidence)
        page_field(page, evidence->label, STYLE_PLAIN, evidence->text);
    if (page->options.is_verbose && first->dependency)
        write_steps(page, first->dependency);
    Map shown = {.case_matters = true};
    EACH (finding, group)
        EACH (fix, (*finding)->fixes)
            if ((*finding == first || fix->command) &&
                map_add(arena, &shown, fix->command ? fix->command : fix->summary))
                write_fix(page, fix);
}

static bool is_note(Findings group) {
    return group.items[0]->severity == SEVERITY_NOTE;
}

void write_findings(Page *page, Findings findings, const char *said) {
    Arena *arena = page->arena;
    LIST(Findings *) groups = {0};
    Map groups_by_key = {0};
    EACH (finding, findings) {
        const char *key = page->options.is_verbose ? NULL : finding_group_key(arena, *finding);
        Findings *group = key ? map_get(&groups_by_key, key) : NULL;
        if (!group) {
            group = NEW(arena, Findings);
            PUSH(arena, groups, group);
            if (key)
                map_put(arena, &groups_by_key, key, group);
        }
        PUSH(arena, *group, *finding);
    }
    size_t notes = 0;
    EACH (group, groups)
        if (!is_note(**group) || ++notes <= NOTES_SHOWN || page->options.is_verbose)
            write_group(page, **group, said);
    if (notes > NOTES_SHOWN && !page->options.is_verbose) {
        page_paragraph(page);
        page_line(page, STYLE_FAINT, "Add -v to see %s.", str_count(arena, notes - NOTES_SHOWN, "more note"));
    }
}
