/* What the system does with the advice depends on the file system, so these look at the advice itself. */
#include "record/disk/cache_drain.h"
#include "support/sample_frames.h"
#include "support/workspace.h"

#include <dlfcn.h>
#include <fcntl.h>

static const char PATH[] = "run.drench";
enum { FRAME_BYTES = 1 << 20, FRAMES = 20 };

static fault why;

static struct {
    int calls;
    int64_t end; /* of the bytes that have been let go */
} advised;

/* Stands before the C library's own. */
int posix_fadvise(int fd, off_t offset, off_t len, int advise) {
    assert_int_equal(advise, POSIX_FADV_DONTNEED);
    assert_int_equal(offset, advised.end);
    assert_true(len > 0); /* 0 would mean all the rest of the file */
    advised.calls++;
    advised.end = offset + len;
    int (*real)(int, off_t, off_t, int) =
        dlsym(RTLD_NEXT, sizeof(off_t) > sizeof(long) ? "posix_fadvise64" : "posix_fadvise");
    assert_int_equal(real(fd, offset, len, advise), 0);
    return 0;
}

static void a_growing_recording_is_let_go_in_a_few_pieces_and_stays_whole(void **state) {
    (void)state;
    recording *file = sample_recording(PATH, 0, 0);
    cache_drain *drain = cache_drain_open(PATH);
    assert_non_null(drain);
    for (int number = 0; number < FRAMES; number++) {
        frame *next = sample_frame(number, FRAME_BYTES);
        assert_int_equal(sample_append(file, next, &why), DRENCH_OK);
        frame_release(next);
        int64_t stored = recording_progress_of(file).bytes;
        cache_drain_up_to(drain, stored);
        assert_in_range(stored - advised.end, 0, FRAMES / 2 * FRAME_BYTES);
    }
    assert_in_range(advised.calls, 1, FRAMES / 4);
    recording_close(file);
    cache_drain_close(drain);

    assert_int_equal(recording_open(PATH, RECORDING_READ, &file, &why), DRENCH_OK);
    for (int number = 0; number < FRAMES; number++) {
        frame *read = NULL;
        assert_int_equal(recording_read_frame(file, number, &read, &why), DRENCH_OK);
        assert_true(sample_frame_matches(read, number, FRAME_BYTES));
        frame_release(read);
    }
    recording_close(file);
}

static void a_missing_file_has_no_drain_and_none_is_needed(void **state) {
    (void)state;
    int before = advised.calls;
    cache_drain *drain = cache_drain_open(PATH);
    assert_null(drain);
    cache_drain_up_to(drain, INT32_MAX);
    cache_drain_close(drain);
    assert_int_equal(advised.calls, before);
    assert_false(workspace_has(PATH));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_growing_recording_is_let_go_in_a_few_pieces_and_stays_whole),
        workspace_test(a_missing_file_has_no_drain_and_none_is_needed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
