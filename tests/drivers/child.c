// child LIMIT_MS INPUT_SIZE FOLDER PROGRAM ARGUMENT...: what platform_run_child gives, as JSON.
#include "platform/child.h"

#include <stdlib.h>

#include "base/json.h"
#include "platform/console.h"
#include "platform/system.h"

int main(int argc, char **argv) {
    static const char *const ends[] = {"exited", "crashed", "timed out", "not started"};
    Arena *arena = arena_create();
    StrList arguments = platform_arguments(arena, argc, argv);
    size_t input_size = strtoul(arguments.items[1], NULL, 10);
    Environment environment = environment_with(arena, platform_environment(arena), "GIVEN", "\xC3\xA9");
    ChildRequest request = {
        .arguments = strings_from(arena, arguments.items + 3, arguments.count - 3),
        .environment = &environment,
        .working_folder = arguments.items[2],
        .input = {memset(arena_alloc(arena, input_size, 1), 'i', input_size), input_size},
        .time_limit_ms = (uint32_t)strtoul(arguments.items[0], NULL, 10),
    };
    ChildResult result = platform_run_child(arena, &request);
    JsonNode json = node_create(arena);
    node_add_string(json, "end", ends[result.end]);
    node_add_number(json, "status", result.status);
    node_add_string(json, "reason", result.reason);
    node_add_string(json, "output", (const char *)result.output.data);
    node_add_string(json, "errors", (const char *)result.errors.data);
    platform_write(STREAM_OUTPUT, node_render(json, false));
    arena_destroy(arena);
    return 0;
}
