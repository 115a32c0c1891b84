#include "base/map.h"
#include "base/text.h"
#include "trace/rows.h"

const char *const load_kind_ids[] = {"start", "call", "delay-dll", "delay-function", "dropped"};
const char *const initialiser_end_ids[] = {"", "refused", "crashed", "exited"};
const char *const reach_ids[] = {"calls", "events", "status"};

typedef struct Writer {
    Arena *arena;
    Rows rows;
    Map environments; // its row -> its number
    const char *state;
    Process previous;
} Writer;

const char *load_kind_id(LoadKind kind) {
    return load_kind_ids[kind];
}

const char *reach_id(Reach reach) {
    return reach_ids[reach];
}

static const char *number(Arena *arena, uint64_t value) {
    return str_format(arena, "%llu", (unsigned long long)value);
}

static const char *flag(bool value) {
    return value ? "1" : "";
}

static const char *or_empty(const char *string) {
    return string ? string : "";
}

static const char *joined(Arena *arena, StrList row) {
    return str_join(arena, row, "\x1F");
}

static void add_list(Writer *writer, const char *name, StrList fields) {
    StrList row = STRINGS(writer->arena, name);
    strings_extend(writer->arena, &row, fields);
    PUSH(writer->arena, writer->rows, row);
}

static void add_crash(Arena *arena, StrList *row, Crash crash) {
    strings_extend(
        arena, row,
        STRINGS(arena, number(arena, crash.code), or_empty(crash.module), or_empty(crash.instruction)));
}

static const char *environment_number(Writer *writer, Environment environment) {
    Arena *arena = writer->arena;
    StrList fields = {0};
    EACH (variable, environment)
        strings_extend(arena, &fields, STRINGS(arena, variable->name, variable->value));
    const char *key = joined(arena, fields);
    if (!map_get(&writer->environments, key)) {
        map_put(arena, &writer->environments, key, number(arena, writer->environments.entries.count));
        add_list(writer, "environment", fields);
    }
    return map_get(&writer->environments, key);
}

static void add_changes(Writer *writer, const Process *now) {
    Arena *arena = writer->arena;
    StrList state =
        STRINGS(arena, environment_number(writer, now->environment), or_empty(now->working_folder),
                number(arena, now->default_flags), flag(now->dll_directory), or_empty(now->dll_directory));
    strings_extend(arena, &state, now->added_folders);
    if (!str_equal(joined(arena, state), writer->state))
        add_list(writer, "state", state);
    writer->state = joined(arena, state);

    size_t kept = 0;
    while (kept < now->loaded.count && kept < writer->previous.loaded.count &&
           str_equal(now->loaded.items[kept].path, writer->previous.loaded.items[kept].path))
        kept++;
    StrList modules = STRINGS(arena, number(arena, kept));
    for (size_t i = kept; i < now->loaded.count; i++)
        PUSH(arena, modules, now->loaded.items[i].path);
    if (kept < now->loaded.count || kept < writer->previous.loaded.count)
        add_list(writer, "modules", modules);
    writer->previous = *now;
}

static StrList load_fields(Arena *arena, const TracedLoad *load) {
    StrList fields = STRINGS(arena, load_kind_ids[load->kind], load->name, number(arena, load->flags),
                             or_empty(load->caller), or_empty(load->symbol), or_empty(load->inside),
                             flag(load->has_failed), number(arena, load->error), or_empty(load->result),
                             initialiser_end_ids[load->initialiser.end], or_empty(load->initialiser.dll));
    add_crash(arena, &fields, load->initialiser.crash);
    return fields;
}

static void add_process(Writer *writer, const TracedProcess *process, bool with_counts) {
    Arena *arena = writer->arena;
    StrList fields =
        STRINGS(arena, process->executable, or_empty(process->parent), reach_ids[process->reach],
                flag(process->is_32_bit), process->has_ended ? number(arena, process->status) : "");
    add_crash(arena, &fields, process->crash);
    if (with_counts)
        PUSH(arena, fields, number(arena, process->count));
    add_list(writer, "process", fields);
    writer->state = NULL;
    writer->previous = (Process){0};
    EACH (load, process->loads) {
        add_changes(writer, &load->before);
        fields = load_fields(arena, load);
        if (with_counts)
            strings_extend(arena, &fields,
                           STRINGS(arena, number(arena, load->count), number(arena, load->moment)));
        add_list(writer, "load", fields);
    }
}

Rows trace_to_rows(Arena *arena, const Trace *trace) {
    Writer writer = {arena, .environments.case_matters = true};
    add_list(&writer, "command",
             STRINGS(arena, trace->has_status ? number(arena, trace->status) : "", or_empty(trace->refusal),
                     number(arena, trace->omitted), flag(trace->has_output)));
    add_list(&writer, "mentioned", trace->mentioned);
    add_list(&writer, "lacks", trace->missing_instruction_sets);
    environment_number(&writer, trace->environment);
    EACH (process, trace->processes)
        add_process(&writer, process, true);
    return writer.rows;
}

const char *traced_load_key(Arena *arena, const TracedLoad *load) {
    return joined(arena, load_fields(arena, load));
}

const char *traced_process_key(Arena *arena, const TracedProcess *process) {
    Writer writer = {arena, .environments.case_matters = true};
    add_process(&writer, process, false);
    Text key = {.arena = arena};
    EACH (row, writer.rows)
        text_format(&key, "%s\n", joined(arena, *row));
    return text_string(&key);
}
