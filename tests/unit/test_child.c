#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/str.h"
#include "platform/child.h"
#include "platform/command_line.h"
#include "platform/exit_status.h"

#include <cmocka.h>

static int open_arena(void **state) {
    *state = arena_create();
    return 0;
}

static int close_arena(void **state) {
    arena_destroy(*state);
    return 0;
}

static ChildResult shell(Arena *arena, const char *script, ChildRequest request) {
    request.arguments = STRINGS(arena, "/bin/sh", "-c", script);
    return platform_run_child(arena, &request);
}

static void streams_status_folder_and_environment_arrive(void **state) {
    Environment environment = environment_with(*state, (Environment){0}, "WORD", "a b");
    ChildResult result = shell(*state, "read line; echo \"$line/$WORD/$HOME\"; pwd >&2; exit 7",
                               (ChildRequest){.environment = &environment, "/", bytes_of("in\n")});
    assert_int_equal(result.end, CHILD_EXITED);
    assert_int_equal(result.status, 7);
    assert_string_equal(result.output.data, "in/a b/\n");
    assert_string_equal(result.errors.data, "/\n");
}

static void full_pipes_in_every_direction_do_not_deadlock(void **state) {
    Bytes input = {arena_alloc(*state, 3 << 20, 1), 3 << 20};
    ChildResult result = shell(*state, "head -c 1000000 /dev/zero >&2; cat", (ChildRequest){.input = input});
    assert_int_equal(result.output.size, input.size);
    assert_int_equal(result.errors.size, 1000000);
    assert_int_equal(shell(*state, "exit 0", (ChildRequest){.input = input}).end, CHILD_EXITED);
}

static void a_grandchild_that_holds_the_pipes_is_left_running(void **state) {
    ChildResult result = shell(*state, "sleep 600 & echo $!", (ChildRequest){0});
    assert_int_equal(result.end, CHILD_EXITED);
    pid_t grandchild = (pid_t)strtol((const char *)result.output.data, NULL, 10);
    assert_true(grandchild > 1);
    assert_int_equal(kill(grandchild, SIGKILL), 0);
}

static void the_time_limit_ends_all_that_the_child_started(void **state) {
    ChildResult result = shell(*state, "sleep 600 & echo $!; wait", (ChildRequest){.time_limit_ms = 1000});
    assert_int_equal(result.end, CHILD_TIMED_OUT);
    const char *until_dead = str_format(*state, "while grep -qs '^State:.[^Z]' /proc/%s/status; do :; done",
                                        str_trim(*state, (const char *)result.output.data));
    assert_int_equal(shell(*state, until_dead, (ChildRequest){.time_limit_ms = 20000}).end, CHILD_EXITED);
}

static void a_crash_and_a_failed_start_have_reasons(void **state) {
    ChildResult result = shell(*state, "echo last words; kill -KILL $$", (ChildRequest){0});
    assert_int_equal(result.end, CHILD_CRASHED);
    assert_int_equal(result.status, SIGKILL);
    assert_string_equal(result.output.data, "last words\n");
    result = platform_run_child(*state, &(ChildRequest){STRINGS(*state, "/no/such/program")});
    assert_int_equal(result.end, CHILD_NOT_STARTED);
    assert_int_equal(result.status, ENOENT);
    assert_false(str_is_empty(result.reason));
    assert_string_equal(result.output.data, "");
}

static void windows_command_lines_keep_each_argument(void **state) {
    assert_string_equal(
        command_line_join(*state, STRINGS(*state, "C:\\a b\\p.exe", "", "x\\", "a b\\", "q\\\"", "\t")),
        "\"C:\\a b\\p.exe\" \"\" x\\ \"a b\\\\\" \"q\\\\\\\"\" \"\t\"");
    assert_string_equal(command_line_for_batch(*state, "cmd.exe", STRINGS(*state, "b.bat", "x&y")),
                        "\"cmd.exe\" /d /v:off /s /c \"b.bat \"x&y\"\"");
    assert_null(command_line_for_batch(*state, "cmd.exe", STRINGS(*state, "b.bat", "x\ny")));
}

static void a_negative_exit_status_is_no_crash(void **state) {
    assert_false(exit_status_is_crash(0xFFFFFFFF));
    assert_false(exit_status_is_crash(0x80004005));
    assert_true(exit_status_is_crash(0xC0000005));
    assert_int_equal(exit_status_load_error(0xC0000135), 126);
    assert_string_equal(exit_status_describe(*state, 0xC00000FD), "a stack overflow (0xC00000FD)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_status_folder_and_environment_arrive),
        cmocka_unit_test(full_pipes_in_every_direction_do_not_deadlock),
        cmocka_unit_test(a_grandchild_that_holds_the_pipes_is_left_running),
        cmocka_unit_test(the_time_limit_ends_all_that_the_child_started),
        cmocka_unit_test(a_crash_and_a_failed_start_have_reasons),
        cmocka_unit_test(windows_command_lines_keep_each_argument),
        cmocka_unit_test(a_negative_exit_status_is_no_crash),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
