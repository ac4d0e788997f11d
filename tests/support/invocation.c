#include "support/invocation.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 32, LIMIT_SECONDS = 120 };

void invocation_start(invocation *run, const char *input, const char *const *words) {
    const char *program = getenv("DRENCH");
    const char *line[MAX_WORDS] = {workspace_project_path(program ? program : "build/drench")};
    for (int i = 0; words[i]; i++) line[i + 1] = words[i];
    run->out_file = memfd_create("out", MFD_CLOEXEC);
    run->err_file = memfd_create("err", MFD_CLOEXEC);
    run->process = fork();
    assert_true(run->process >= 0);
    if (run->process > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a failed test leaves nothing running */
    alarm(LIMIT_SECONDS);
    dup2(open(input ? input : "/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(run->out_file, STDOUT_FILENO);
    dup2(run->err_file, STDERR_FILENO);
    execv(line[0], (char *const *)line);
    _exit(127);
}

static void collect(int file, char text[INVOCATION_TEXT_SIZE]) {
    ssize_t length = pread(file, text, INVOCATION_TEXT_SIZE - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    close(file);
}

void invocation_wait(invocation *run) {
    int status = 0;
    assert_int_equal(waitpid(run->process, &status, 0), run->process);
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    collect(run->out_file, run->out);
    collect(run->err_file, run->err);
    if (strstr(run->err, "Sanitizer") || strstr(run->err, "runtime error")) fail_msg("%s", run->err);
}

const invocation *invocation_expect(int status, const char *input, const char *const *words) {
    static invocation run;
    invocation_start(&run, input, words);
    invocation_wait(&run);
    if (run.status != status) fail_msg("the exit status was %d, not %d: %s", run.status, status, run.err);
    return &run;
}

void invocation_write_scene(const char *path) {
    workspace_write(
        path,
        "{\"name\": \"Block on a strip\",\n"
        " \"domain\": {\"size\": [1, 1], \"cell\": 0.0625}, \"time\": {\"duration\": 0.2, \"fps\": 10},\n"
        " \"fills\": {\"block\": {\"shape\": {\"type\": \"box\", \"min\": [0.25, 0.625], \"max\": [0.75, 0.875]}}},\n"
        " \"cloths\": {\"band\": {\n"
        "   \"shape\": {\"type\": \"strip\", \"points\": [[0.125, 0.25], [0.875, 0.25]], \"resolution\": 7},\n"
        "   \"pins\": {\"ends\": {\"at\": [\"start\", \"end\"]}}}}}\n");
}
