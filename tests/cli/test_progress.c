#include "cli/terminal/progress.h"
#include "support/workspace.h"

#include <pty.h>
#include <stdlib.h>
#include <unistd.h>

static void a_log_gets_few_plain_lines(void **state) {
    (void)state;
    FILE *log = fopen("log", "w");
    progress meter = progress_begin(log, "simulating", 0, 3600, 100);
    for (int second = 1; second <= 3600; second++) progress_report(&meter, second, 100 + second);
    progress_end(&meter);
    fclose(log);
    char *text = workspace_read("log", NULL);
    assert_ptr_equal(strstr(text, "simulating: 5/3600 frames, 0:59:55 left\n"), text);
    assert_null(strpbrk(text, "\r\033"));
    int lines = 0;
    for (const char *at = text; *at; at++) lines += *at == '\n';
    assert_in_range(lines, 12, 25);
    free(text);
}

static void a_terminal_gets_a_bar_that_fits_and_is_wiped(void **state) {
    (void)state;
    int screen = -1, device = -1;
    assert_int_equal(openpty(&screen, &device, NULL, NULL, &(struct winsize){.ws_col = 43}), 0);
    FILE *terminal = fdopen(device, "w");
    progress meter = progress_begin(terminal, "simulating", 0, 8, 0);
    progress_report(&meter, 2, 2);
    progress_report(&meter, 3, 2.01);
    progress_end(&meter);
    fclose(terminal);
    char shown[256] = "";
    FILE *in = fdopen(screen, "r");
    assert_true(fread(shown, 1, sizeof shown - 1, in) > 0);
    fclose(in);
    assert_string_equal(shown, "\rsimulating [######------------------] 2/8 \033[K\r\033[K");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_log_gets_few_plain_lines),
        workspace_test(a_terminal_gets_a_bar_that_fits_and_is_wiped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
