// Reads a snapshot, replays it and renders the report, which also feeds every reader of rows.
#include "snapshot/snapshot.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "commands/job.h"
#include "fuzz.h"
#include "snapshot/envelope.h"

enum { LONGEST_STRING = 400 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed);

// A member of an object, or an element of an array.
typedef struct Slot {
    json_t *parent, *value;
    const char *key;
    size_t index;
} Slot;

typedef LIST(Slot) Slots;

static void collect(Arena *arena, json_t *parent, Slots *slots) {
    const char *key = NULL;
    json_t *value = NULL;
    size_t index = 0;
    json_object_foreach(parent, key, value) {
        PUSH(arena, *slots, (Slot){parent, value, key});
        collect(arena, value, slots);
    }
    json_array_foreach(parent, index, value) {
        PUSH(arena, *slots, (Slot){parent, value, NULL, index});
        collect(arena, value, slots);
    }
}

static json_t *variation(const json_t *value) {
    if (json_is_string(value)) {
        Bytes old = bytes_head(bytes_of(json_string_value(value)), LONGEST_STRING);
        char text[LONGEST_STRING + 1] = {0};
        memcpy(text, json_string_value(value), old.size);
        text[LLVMFuzzerMutate((uint8_t *)text, old.size, LONGEST_STRING)] = 0;
        return json_string(text);
    }
    json_int_t number = json_integer_value(value);
    LLVMFuzzerMutate((uint8_t *)&number, sizeof number, sizeof number);
    return json_is_boolean(value) ? json_boolean(json_is_false(value)) : json_integer(number);
}

// Removes the value, repeats it, swaps in another, or varies it.
static void change(Slot slot, const json_t *other, unsigned way) {
    json_t *value = way == 0   ? NULL
                    : way == 1 ? json_deep_copy(slot.value)
                    : way <= 3 ? json_deep_copy(other)
                               : variation(slot.value);
    if (!value && slot.key)
        json_object_del(slot.parent, slot.key);
    else if (!value)
        json_array_remove(slot.parent, slot.index);
    else if (slot.key)
        json_object_set_new(slot.parent, slot.key, value);
    else
        (way == 1 ? json_array_insert_new : json_array_set_new)(slot.parent, slot.index, value);
}

// Nearly every change of a byte would only break the JSON, so most changes are made to its values.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed) {
    Arena *arena = arena_create();
    const char *error = NULL;
    json_t *document = rand_r(&seed) % 16 ? node_parse(arena, (Bytes){data, size}, &error) : NULL;
    Slots slots = {0};
    collect(arena, document, &slots);
    size_t new_size = 0;
    if (slots.count) {
        Slot slot = slots.items[(size_t)rand_r(&seed) % slots.count];
        change(slot, slots.items[(size_t)rand_r(&seed) % slots.count].value, (unsigned)rand_r(&seed) % 8);
        if (json_dumpb(document, NULL, 0, JSON_COMPACT) <= limit)
            new_size = json_dumpb(document, (char *)data, limit, JSON_COMPACT);
    }
    arena_destroy(arena);
    return new_size ? new_size : LLVMFuzzerMutate(data, size, limit);
}

void fuzz(Arena *arena, Bytes input) {
    const char *error = NULL;
    REQUIRE(snapshot_read(arena, input, &error) || error);
    json_t *document = node_parse(arena, input, &error);
    if (!json_is_object(document))
        return;
    Bytes sealed = bytes_of(envelope_seal((JsonNode){arena, document}));
    int file = memfd_create("snapshot", 0);
    REQUIRE(write(file, sealed.data, sealed.size) == (ssize_t)sealed.size);
    Options options = {"replay", STRINGS(arena, str_format(arena, "/proc/self/fd/%d", file))};
    const Report *report = job_execute(arena, &options, (Callbacks){0});
    close(file);
    StrList formats = STRINGS(arena, "text", "json", "markdown", "html", "dot");
    EACH (format, formats)
        if (!report->refusal)
            fuzz_read(format_find(*format)->render(arena, report, (RenderOptions){.is_verbose = true}));
}
