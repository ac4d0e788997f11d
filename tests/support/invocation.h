/* The real program, run from a test's workspace. */
#ifndef SUPPORT_INVOCATION_H
#define SUPPORT_INVOCATION_H

#include "support/workspace.h"

#include <sys/types.h>

enum { INVOCATION_TEXT_SIZE = 8192 };

typedef struct {
    pid_t process;
    int out_file, err_file;
    int status; /* once it has ended: its exit status, or minus the signal that killed it */
    char out[INVOCATION_TEXT_SIZE], err[INVOCATION_TEXT_SIZE];
} invocation;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs `drench WORD...` to its end, and fails the test unless it exits with `status`. Good until the next call. */
#define drench_exits(status, ...) invocation_expect(status, NULL, WORDS(__VA_ARGS__))

/* `input` names the file for its standard input, or is NULL. */
const invocation *invocation_expect(int status, const char *input, const char *const *words);

void invocation_start(invocation *run, const char *input, const char *const *words);
void invocation_wait(invocation *run);

/* Writes a scene of 3 frames: a block of 8 x 4 cells of water, in 2D, falling towards a strip pinned at both ends. */
void invocation_write_scene(const char *path);

#endif
