#include "support/invocation.h"

#include <drench/version.h>
#include <stdlib.h>

static void version_and_help_go_to_standard_output(void **state) {
    (void)state;
    assert_string_equal(drench_exits(0, "--version")->out, "drench " DRENCH_VERSION "\n");
    static const char *const COMMANDS[] = {"serve", "validate", "run", "submit", "export", "bench"};
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
        assert_mentions(drench_exits(0, "--help")->out, COMMANDS[i]);
        invocation asked = *drench_exits(0, COMMANDS[i], "--nonsense", "-h");
        assert_mentions(asked.out, "Usage: drench ");
        assert_string_equal(asked.err, "");
        assert_string_equal(drench_exits(0, "help", COMMANDS[i])->out, asked.out);
    }
    const char *help = drench_exits(0, "run", "--help")->out;
    assert_mentions(help, "--set PATH=JSON");
    assert_mentions(help, "DRENCH_THREADS");
    assert_mentions(help, "--index K");
}

static void no_command_is_a_usage_error(void **state) {
    (void)state;
    assert_mentions(drench_exits(2, NULL)->err, "Usage: drench COMMAND");
}

typedef struct {
    const char *words[7];
    const char *message;
} refusal;

static void assert_refusals(const refusal *cases, size_t count) {
    invocation_write_scene("a.json");
    uint64_t before = workspace_fingerprint(".");
    for (size_t i = 0; i < count; i++) {
        const invocation *refused = invocation_expect(2, NULL, cases[i].words);
        assert_mentions(refused->err, cases[i].message);
        assert_string_equal(refused->out, "");
    }
    assert_int_equal(workspace_fingerprint("."), before);
}

static void mistyped_words_get_a_suggestion(void **state) {
    (void)state;
    static const refusal CASES[] = {
        {{"rnu"}, "did you mean run?"},
        {{"valid"}, "did you mean validate?"},
        {{"benchmark"}, "did you mean bench?"},
        {{"version"}, "did you mean --version?"},
        {{"frobnicate"}, "see `drench --help`"},
        {{"run", "a.json", "--thraeds=2"}, "no flag --thraeds: did you mean --threads?"},
        {{"run", "a.json", "--output", "x"}, "did you mean --out?"},
        {{"run", "a.json", "-o", "x"}, "did you mean --out?"},
        {{"run", "a.json", "--thr", "2"}, "no flag --thr: did you mean --threads?"},
        {{"run", "a.json", "-threads", "2"}, "no flag -threads: did you mean --threads?"},
        {{"export", "a.drench", "--rep"}, "no flag --rep: did you mean --replace?"},
        {{"run", "a.json", "--max"}, "no flag --max"},
        {{"run", "a.json", "--colour"}, "see `drench run --help`"},
    };
    assert_refusals(CASES, sizeof CASES / sizeof *CASES);
}

static void misused_flags_are_named(void **state) {
    (void)state;
    static const refusal CASES[] = {
        {{"run"}, "needs a SCENE"},
        {{"run", "a.json", "b.json"}, "unexpected \"b.json\""},
        {{"run", "a.json", "--out"}, "--out needs a value"},
        {{"run", "a.json", "--out="}, "--out needs a value"},
        {{"run", "a.json", "--out", "--threads", "1"}, "--out needs a value"},
        {{"run", "--out", "--", "a.json"}, "--out needs a value"},
        {{"run", "--", "a.json", "--out"}, "unexpected \"--out\""},
        {{"run", "a.json", "--out=x", "--out=y"}, "--out is given twice"},
        {{"run", "a.json", "--threads", "two"}, "--threads must be a whole number from 0 to 256"},
        {{"run", "a.json", "--threads", "1.5"}, "whole number"},
        {{"run", "a.json", "--threads", "-1"}, "whole number"},
        {{"run", "a.json", "--threads", "4294967297"}, "whole number"},
        {{"run", "a.json", "--export", "gif"}, "unknown format \"gif\""},
        {{"bench", "a.json", "--baseline=yes"}, "takes no value"},
        {{"export", "a.drench", "--out", "x"}, "needs --format"},
        {{"export", "a.drench", "--format", "safetensors"}, "needs --out"},
    };
    assert_refusals(CASES, sizeof CASES / sizeof *CASES);
}

static void a_flag_wins_over_its_variable(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    setenv("DRENCH_THREADS", "3", 1);
    assert_mentions(drench_exits(0, "bench", "a.json")->out, "\"threads\": 3,");
    assert_mentions(drench_exits(0, "bench", "--threads=1", "a.json")->out, "\"threads\": 1,");
    setenv("DRENCH_THREADS", "many", 1);
    assert_mentions(drench_exits(2, "bench", "a.json")->err, "DRENCH_THREADS must be");
    setenv("DRENCH_THREADS", "", 1);
    drench_exits(0, "bench", "a.json");
    unsetenv("DRENCH_THREADS");
}

static void two_dashes_end_the_flags(void **state) {
    (void)state;
    invocation_write_scene("--help");
    assert_mentions(drench_exits(0, "validate", "--", "--help")->out, "valid: Block on a strip");
    setenv("POSIXLY_CORRECT", "1", 1); /* under which getopt would stop at the operand */
    drench_exits(0, "run", "./--help", "--out=--odd");
    unsetenv("POSIXLY_CORRECT");
    assert_true(workspace_has("--odd/stats.csv"));
    assert_mentions(drench_exits(0, "run", "--out", "--help")->out, "Usage: drench run");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(version_and_help_go_to_standard_output), workspace_test(no_command_is_a_usage_error),
        workspace_test(mistyped_words_get_a_suggestion),        workspace_test(misused_flags_are_named),
        workspace_test(a_flag_wins_over_its_variable),          workspace_test(two_dashes_end_the_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
