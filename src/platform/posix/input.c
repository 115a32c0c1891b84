#include "platform/input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/str.h"

enum { PIECE_SIZE = 64 << 10 };

static void close_descriptor(void *descriptor) {
    close((int)(intptr_t)descriptor);
}

const char *platform_read_input(Arena *arena, const char *path, InputReader *reader, void *context) {
    int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY) : STDIN_FILENO;
    if (descriptor < 0)
        return str_copy(arena, strerror(errno));
    if (path)
        arena_own(arena, close_descriptor, (void *)(intptr_t)descriptor);
    uint8_t *buffer = NEW_ARRAY(arena, uint8_t, PIECE_SIZE);
    for (;;) {
        ssize_t size = read(descriptor, buffer, PIECE_SIZE);
        if (size < 0 && errno != EINTR)
            return str_copy(arena, strerror(errno));
        if (size == 0 || (size > 0 && !reader(context, (Bytes){buffer, (size_t)size})))
            return NULL;
    }
}

bool platform_is_network_drive(char letter) {
    (void)letter;
    return false;
}
