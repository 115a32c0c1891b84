// The loop over debug events, and the coming and going of processes and modules.
#include "base/path.h"
#include "platform/exit_status.h"
#include "trace/recorder.h"

// A launcher may end before the program that it started has loaded its DLLs: that gets a few waits more.
enum { WAIT_MS = 100, WAITS_FOR_LATE_STARTS = 10, EVENTS_FOR_LATE_STARTS = 5000, MOST_DROPPED = 200 };

typedef struct Listener {
    DebugRequest asked;
    Tail tails[DEBUG_OUTPUT_STREAMS];
} Listener;

static void listen_to(void *context, size_t stream, Bytes written) {
    Listener *listener = context;
    tail_add(&listener->tails[stream], written);
    listener->asked.on_output(listener->asked.context, stream, written);
}

static Tracee *find_tracee(Recorder *recorder, uint32_t id) {
    EACH (tracee, recorder->running)
        if ((*tracee)->id == id)
            return *tracee;
    return NULL;
}

static void map_module(Recorder *recorder, Tracee *tracee, const DebugModule *module) {
    PUSH(tracee->arena, tracee->mappings,
         (Mapping){tracee_keep(tracee, module->path), module->base, module->size,
                   .order = tracee->mapping_count++});
    calls_watch_module(recorder, tracee, &tracee->mappings.items[tracee->mappings.count - 1], module);
}

static void unmap_module(Recorder *recorder, Tracee *tracee, uint64_t base) {
    size_t kept = 0;
    EACH (mapping, tracee->mappings)
        if (mapping->base != base)
            tracee->mappings.items[kept++] = *mapping;
        else if (tracee->record.reach == REACH_EVENTS && tracee->dropped.count < MOST_DROPPED &&
                 mapping->path && !machine_is_in_windows_folder(recorder->machine, mapping->path))
            PUSH(tracee->arena, tracee->dropped, *mapping);
    tracee->mappings.count = kept;
}

static void start_process(Recorder *recorder, Arena *holder, const DebugEvent *event, const char *command) {
    Arena *arena = arena_create_child(holder);
    Tracee *tracee = NEW(arena, Tracee);
    const Tracee *parent = command ? NULL : find_tracee(recorder, event->parent_id);
    *tracee = (Tracee){arena,
                       event->process,
                       event->process_id,
                       event->parent_id,
                       .record = {.reach = event->reach, .is_32_bit = event->is_32_bit},
                       .strings.case_matters = true};
    DebugModule program = event->module;
    const char *started_as = debuggee_parameters(event->process, recorder->scratch).executable;
    program.path = started_as ? started_as : program.path ? program.path : command;
    if (!program.path)
        program.path =
            path_join(recorder->scratch, recorder->machine->profile.windows_folder, "(unknown program)");
    tracee->record.executable = tracee_keep(tracee, program.path);
    if (!command)
        tracee->record.parent = tracee_keep(tracee, parent ? parent->record.executable : recorder->command);
    // Windows hands SetDllDirectory down; Wine does not.
    if (parent && !recorder->machine->profile.is_wine)
        tracee->dll_directory = tracee_keep(tracee, parent->dll_directory);
    tracee->initial = tracee_state(recorder, tracee, 0);
    PUSH(arena, tracee->frames,
         (Frame){{.function = FUNCTION_PROCESS_START},
                 event->thread_id,
                 .stack = UINT64_MAX,
                 .subject = tracee->record.executable});
    PUSH(holder, recorder->running, tracee);
    map_module(recorder, tracee, &program);
}

static int compare_order(const void *a, const void *b) {
    uint64_t first = ((const Mapping *)a)->order, second = ((const Mapping *)b)->order;
    return (first > second) - (first < second);
}

static void close_process(Recorder *recorder, Tracee *tracee, uint32_t thread_id) {
    TracedProcess *record = &tracee->record;
    calls_close(recorder, tracee, thread_id);
    SORT(tracee->arena, tracee->dropped, compare_order);
    EACH (mapping, tracee->dropped)
        if (record->status)
            tracee_record_load(recorder, tracee,
                               (TracedLoad){LOAD_KIND_DROPPED, mapping->path, LOAD_ALTERED_SEARCH_PATH},
                               mapping->order);
    if (record->crash.code != record->status)
        record->crash = (Crash){0};
    recorder_add_process(recorder, record);
    Tracee *parent = find_tracee(recorder, tracee->parent_id);
    if (parent && exit_status_load_error(record->status))
        PUSH(parent->arena, parent->child_statuses, record->status);
    EACH (entry, recorder->running)
        if (*entry == tracee)
            *entry = recorder->running.items[--recorder->running.count];
    arena_destroy(tracee->arena);
}

static void end_process(Recorder *recorder, Tracee *tracee, const DebugEvent *event) {
    tracee->record.has_ended = true;
    tracee->record.status = event->code;
    if (!tracee->record.parent) {
        recorder->trace->has_status = true;
        recorder->trace->status = event->code;
    }
    close_process(recorder, tracee, event->thread_id);
}

// False when the wait brought nothing.
static bool take_event(Recorder *recorder, Arena *holder) {
    recorder->scratch = arena_create_child(holder);
    DebugEvent event = debugger_next(recorder->debugger, recorder->scratch, WAIT_MS);
    Tracee *tracee = find_tracee(recorder, event.process_id);
    bool is_first = !recorder->running.count && !recorder->trace->has_status;
    if (event.kind == DEBUG_PROCESS_STARTED)
        start_process(recorder, holder, &event, is_first ? recorder->command : NULL);
    else if (tracee && event.kind == DEBUG_PROCESS_ENDED)
        end_process(recorder, tracee, &event);
    else if (tracee && event.kind == DEBUG_MODULE_MAPPED)
        map_module(recorder, tracee, &event.module);
    else if (tracee && event.kind == DEBUG_MODULE_UNMAPPED)
        unmap_module(recorder, tracee, event.module.base);
    else if (tracee && event.kind == DEBUG_BREAKPOINT)
        calls_take_breakpoint(recorder, tracee, &event);
    else if (tracee && event.kind == DEBUG_EXCEPTION)
        exceptions_take(recorder, tracee, &event);
    arena_destroy(recorder->scratch);
    return event.process_id;
}

static bool is_anything_starting(const Recorder *recorder) {
    EACH (tracee, recorder->running)
        if ((*tracee)->record.reach == REACH_EXIT_STATUS ||
            ((*tracee)->mappings.count && (*tracee)->mappings.items[0].entry_point))
            return true;
    return false;
}

static void follow_command(Recorder *recorder, Arena *holder) {
    while (!recorder->trace->has_status)
        take_event(recorder, holder);
    for (unsigned waits = 0, events = 0;
         waits < WAITS_FOR_LATE_STARTS && events < EVENTS_FOR_LATE_STARTS && is_anything_starting(recorder);
         events++)
        waits += !take_event(recorder, holder);
    recorder->scratch = holder;
    while (recorder->running.count)
        close_process(recorder, recorder->running.items[0], 0);
    debugger_finish(recorder->debugger);
}

const Trace *trace_record(Machine *machine, DebugRequest request) {
    Arena *arena = machine->arena, *holder = arena_create_child(arena);
    Trace *trace = NEW(arena, Trace);
    Recorder recorder = {machine,
                         holder,
                         .command = request.arguments.items[0],
                         .variables = loading_variables(holder),
                         .trace = trace,
                         .recorded.case_matters = true};
    trace->environment = loading_variables_of(arena, &recorder.variables, request.environment);
    Listener *listener = NEW(holder, Listener);
    listener->asked = request;
    request.on_output = listen_to;
    request.context = listener;

    DebugRefusal refusal = {0};
    recorder.debugger = debugger_start(holder, &request, &refusal);
    if (recorder.debugger) {
        follow_command(&recorder, holder);
        const char *text =
            str_format(holder, "%s\n%s\n%s", listener->tails[0].bytes, listener->tails[1].bytes,
                       debugger_console_text(recorder.debugger, holder));
        trace->has_output = *str_trim(holder, text);
        trace->mentioned = mentions_find(arena, trace, text);
        trace->missing_instruction_sets = platform_missing_instruction_sets(arena);
    } else {
        Process command = {recorder.command, .working_folder = request.working_folder,
                           .environment = trace->environment};
        if (!recorder_add_refusal(&recorder, command, NULL, refusal.error))
            trace->refusal = str_copy(arena, refusal.reason);
    }
    arena_destroy(holder);
    return trace;
}
