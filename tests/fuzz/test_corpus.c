/* Gives each file of the corpus to its reader's fuzz target, which ends the process if anything is amiss. */
#include "fuzz/fuzz.h"
#include "support/workspace.h"

#include <glob.h>

typedef struct {
    const char *files;
    fuzz_target *target;
} reader;

static void replay(void **state) {
    const reader *chosen = *state;
    glob_t found;
    assert_int_equal(glob(chosen->files, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size = 0;
        char *text = workspace_read(found.gl_pathv[i], &size);
        uint8_t *exact = realloc(text, size); /* with no terminator, so that ASan sees a read past the end */
        assert_non_null(exact);
        fprintf(stderr, "# %s\n", found.gl_pathv[i]);
        chosen->target(exact, size);
        free(exact);
    }
    globfree(&found);
}

#define READER(name)                                                                               \
    {                                                                                              \
#name, replay, .initial_state = &(reader) { "tests/fuzz/corpus/" #name "/*", fuzz_##name } \
    }

int main(void) {
    const struct CMUnitTest tests[] = {READER(scene), READER(patch), READER(job),      READER(obj),
                                       READER(stl),   READER(ply),   READER(recording)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
