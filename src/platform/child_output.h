// Collects what a child writes, for both systems' platform_run_child.
#pragma once

#include "base/text.h"
#include "platform/child.h"

// What lies past the limit is dropped, so that the child is never kept waiting.
static inline void child_output_add(Text *output, const char *data, size_t size) {
    size_t room = CHILD_OUTPUT_LIMIT - output->length;
    text_add_n(output, data, size < room ? size : room);
}

static inline Bytes child_output_bytes(const Text *output) {
    return (Bytes){(const uint8_t *)text_string(output), output->length};
}
