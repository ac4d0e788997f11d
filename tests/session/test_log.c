/* Whatever a message holds, it stays one value on one line. */
#include "session/host/log.h"
#include "support/expect.h"
#include "support/workspace.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static void expect_logged(const char *message, const char *wanted) {
    int usual = dup(STDERR_FILENO), file = open("log", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    dup2(file, STDERR_FILENO);
    log_event("failed", "0123456789ab", "%s", message);
    dup2(usual, STDERR_FILENO);
    close(usual);
    close(file);
    char *line = workspace_read("log", NULL);
    assert_string_equal(line + strlen("time=2026-01-31T09:30:06Z event=failed session=0123456789ab message="), wanted);
    free(line);
}

TEST(a_message_is_a_json_string) {
    expect_logged("2 m³ in a bâche", "\"2 m³ in a bâche\"\n");
    expect_logged("a\" event=deleted\nb\\", "\"a\\\" event=deleted\\u000ab\\\\\"\n");
    expect_logged("\x1b[2J\xc2\x9b\xe2\x80\xa8\x7f", "\"\\u001b[2J\\u009b\\u2028\\u007f\"\n");
    expect_logged("\xe9 é \xe2\x80", "\"\\ufffd é \\ufffd\\ufffd\"\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {workspace_test(a_message_is_a_json_string)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
