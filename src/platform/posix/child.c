#include "platform/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "platform/child_output.h"

enum { INPUT, OUTPUT, ERRORS, STREAM_COUNT };
// A child's exit wakes no poll while a grandchild holds its pipes, so it is looked for this often.
enum { LONGEST_NAP_MS = 32 };

typedef struct Child {
    pid_t id; // 0 unless it is running.
    int ours[STREAM_COUNT], theirs[STREAM_COUNT];
    Bytes input;
    Text written[STREAM_COUNT];
} Child;

static void close_end(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void end_child(Child *child) {
    if (!child->id)
        return;
    kill(-child->id, SIGKILL);
    kill(child->id, SIGKILL); // It may have left its group.
    while (waitpid(child->id, NULL, 0) < 0 && errno == EINTR)
        continue;
    child->id = 0;
}

static void release_child(void *resource) {
    Child *child = resource;
    end_child(child);
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        close_end(&child->ours[stream]);
        close_end(&child->theirs[stream]);
    }
}

// Input goes by a socket, which can be written to without the risk of SIGPIPE.
static int open_streams(Child *child) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        int ends[2];
        if (stream == INPUT ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)
                            : pipe2(ends, O_CLOEXEC))
            return errno;
        child->ours[stream] = ends[0];
        child->theirs[stream] = ends[1];
    }
    return 0;
}

static char **null_terminated(Arena *arena, StrList strings) {
    char **array = NEW_ARRAY(arena, char *, strings.count + 1);
    for (size_t i = 0; i < strings.count; i++)
        array[i] = (char *)strings.items[i];
    return array;
}

static char **assignments(Arena *arena, Environment environment) {
    StrList strings = {0};
    EACH (variable, environment)
        PUSH(arena, strings, str_format(arena, "%s=%s", variable->name, variable->value));
    return null_terminated(arena, strings);
}

static int spawn(Arena *arena, Child *child, const ChildRequest *request) {
    char **arguments = null_terminated(arena, request->arguments);
    char **variables = request->environment ? assignments(arena, *request->environment) : environ;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int error = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    for (int stream = 0; stream < STREAM_COUNT && !error; stream++)
        error = posix_spawn_file_actions_adddup2(&actions, child->theirs[stream], stream);
    if (!error && request->working_folder)
        error = posix_spawn_file_actions_addchdir_np(&actions, request->working_folder);
    pid_t id = 0;
    if (!error)
        error =
            posix_spawn(&id, strings_at(request->arguments, 0), &actions, &attributes, arguments, variables);
    child->id = error ? 0 : id;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        close_end(&child->theirs[stream]);
    return error;
}

static void feed(Child *child) {
    ssize_t sent =
        send(child->ours[INPUT], child->input.data, child->input.size, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    child->input = sent < 0 ? (Bytes){0} : bytes_from(child->input, (uint64_t)sent);
    if (!child->input.size)
        close_end(&child->ours[INPUT]);
}

// Takes only what is waiting now: a grandchild may go on writing for ever. False when nothing was.
static bool collect(Child *child, int stream) {
    int waiting = 0;
    if (child->ours[stream] < 0 || ioctl(child->ours[stream], FIONREAD, &waiting) || waiting <= 0)
        return false;
    char buffer[16384];
    for (ssize_t size; waiting > 0 && (size = read(child->ours[stream], buffer, sizeof buffer)) > 0;) {
        child_output_add(&child->written[stream], buffer, (size_t)size);
        waiting -= (int)size;
    }
    return true;
}

// False when nothing happened within the time.
static bool exchange(Child *child, int wait_ms) {
    struct pollfd waits[STREAM_COUNT];
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        waits[stream] = (struct pollfd){child->ours[stream], stream == INPUT ? POLLOUT : POLLIN, 0};
    if (poll(waits, STREAM_COUNT, wait_ms) <= 0)
        return false;
    if (waits[INPUT].revents)
        feed(child);
    for (int stream = OUTPUT; stream < STREAM_COUNT; stream++)
        if (waits[stream].revents && !collect(child, stream))
            close_end(&child->ours[stream]);
    return true;
}

static uint64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

// False at the time limit.
static bool await_exit(Child *child, uint32_t limit_ms, int *status) {
    uint64_t start = now_ms();
    for (int nap = 1; !limit_ms || now_ms() - start < limit_ms;) {
        nap = exchange(child, nap) ? 1 : nap < LONGEST_NAP_MS ? nap * 2 : nap;
        if (waitpid(child->id, status, WNOHANG)) {
            child->id = 0;
            return true;
        }
    }
    return false;
}

ChildResult platform_run_child(Arena *arena, const ChildRequest *request) {
    Arena *scratch = arena_create_child(arena);
    Child *child = NEW(scratch, Child);
    child->input = request->input;
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        child->ours[stream] = child->theirs[stream] = -1;
        child->written[stream].arena = arena;
    }
    arena_own(scratch, release_child, child);

    int error = open_streams(child), status = 0;
    if (!error)
        error = spawn(scratch, child, request);
    ChildResult result = {CHILD_TIMED_OUT};
    if (error)
        result = (ChildResult){CHILD_NOT_STARTED, (uint32_t)error, str_copy(arena, strerror(error))};
    else if (!await_exit(child, request->time_limit_ms, &status))
        end_child(child);
    else if (WIFSIGNALED(status))
        result = (ChildResult){CHILD_CRASHED, (uint32_t)WTERMSIG(status),
                               str_copy(arena, strsignal(WTERMSIG(status)))};
    else
        result = (ChildResult){CHILD_EXITED, (uint32_t)WEXITSTATUS(status)};

    collect(child, OUTPUT);
    collect(child, ERRORS);
    result.output = child_output_bytes(&child->written[OUTPUT]);
    result.errors = child_output_bytes(&child->written[ERRORS]);
    arena_destroy(scratch);
    return result;
}

const char *platform_own_executable(Arena *arena) {
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return str_copy_n(arena, path, length > 0 ? (size_t)length : 0);
}
