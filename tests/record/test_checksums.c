/* One flipped bit in a recording's text is mended from another copy or reported, and never passed on. */
#include "record/recording/stats_csv.h"
#include "support/sample_frames.h"
#include "support/workspace.h"

#include <stdlib.h>

static fault why;

static recording *opened(const char *path) {
    recording *file = NULL;
    if (recording_open(path, RECORDING_READ, &file, &why) != DRENCH_OK) fail_msg("%s", why.message);
    return file;
}

static void copy_fixture(int version) {
    char name[64];
    snprintf(name, sizeof name, "tests/fixtures/recording_v%d.drench", version);
    workspace_copy(workspace_project_path(name), "copy.drench");
}

/* In the file's own bytes, `offset` into the first place that holds `text`. */
static void flip(const char *text, size_t offset, int bit) {
    size_t size = 0;
    char *bytes = workspace_read("copy.drench", &size), *found = memmem(bytes, size, text, strlen(text));
    assert_non_null(found);
    FILE *out = fopen("copy.drench", "r+");
    assert_int_equal(fseek(out, found + offset - bytes, SEEK_SET), 0);
    fputc(found[offset] ^ 1 << bit, out);
    fclose(out);
    free(bytes);
}

/* The caller frees it. */
static char *table_of_copy(void) {
    char *text = NULL;
    size_t size = 0;
    recording *file = opened("copy.drench");
    FILE *out = open_memstream(&text, &size);
    assert_int_equal(stats_csv_write(file, out, &why), DRENCH_OK);
    fclose(out);
    recording_close(file);
    return text;
}

static void damaged_stats_are_read_from_their_frame_in_every_version(void **state) {
    (void)state;
    for (int version = 1; version <= 3; version++) {
        copy_fixture(version);
        char *wanted = table_of_copy();
        char *row = strdup(workspace_sql("copy.drench", "SELECT json FROM stats WHERE frame = 2"));
        for (size_t place = 0; place < strlen(row); place += 7) {
            copy_fixture(version);
            flip(row, place, (int)(place % 8));
            char *got = table_of_copy();
            assert_string_equal(got, wanted);
            recording *file = opened("copy.drench");
            frame *whole = NULL;
            assert_int_equal(recording_read_frame(file, 2, &whole, &why), DRENCH_OK);
            assert_string_equal(frame_stats(whole), row);
            frame_release(whole);
            recording_close(file);
            free(got);
        }
        free(row);
        free(wanted);
    }
}

static void stats_outlast_their_frame_unless_they_are_damaged_too(void **state) {
    (void)state;
    for (int version = 2; version <= 3; version++) {
        copy_fixture(version);
        char *wanted = table_of_copy();
        workspace_sql("copy.drench", "UPDATE frames SET data = substr(data, 1, 40) WHERE frame = 2");
        char *got = table_of_copy();
        assert_string_equal(got, wanted);
        free(got);
        free(wanted);
    }
    workspace_sql("copy.drench",
                  "UPDATE stats SET (json, checksum) = (SELECT json, checksum FROM stats WHERE frame = 1)"
                  " WHERE frame = 2");
    recording *file = opened("copy.drench");
    char *stats = NULL;
    assert_int_equal(recording_read_stats(file, 2, &stats, &why), DRENCH_INVALID);
    assert_mentions(why.message, "frame 2 of copy.drench is damaged");
    recording_close(file);
}

static void damaged_scenes_and_edits_are_reported_and_frames_stay_readable(void **state) {
    (void)state;
    copy_fixture(3);
    workspace_sql("copy.drench", "UPDATE run SET scene = replace(scene, '9.81', '9.80');"
                                 "UPDATE edits SET patch = replace(patch, '2', '3') WHERE number = 1;"
                                 "UPDATE edits SET frame = frame - 1 WHERE number = 2;"
                                 "UPDATE checkpoints SET scene = replace(scene, '[2,0]', '[3,0]')");
    recording *file = opened("copy.drench");
    const char *text = NULL;
    assert_int_equal(recording_scene(file, &text, &why), DRENCH_INVALID);
    for (int number = 1; number <= 2; number++) {
        recording_edit edit;
        assert_int_equal(recording_read_edit(file, number, &edit, &why), DRENCH_INVALID);
    }
    checkpoint saved;
    assert_int_equal(recording_read_checkpoint(file, 24, CHECKPOINT_WITHOUT_STATE, &saved, &why), DRENCH_INVALID);
    checkpoint_clear(&saved);
    frame *whole = NULL;
    assert_int_equal(recording_read_frame(file, 26, &whole, &why), DRENCH_OK);
    frame_release(whole);
    recording_close(file);
}

/* The CRC-32 of these nine digits is the check value in the catalogue of CRCs (CRC-32/ISO-HDLC). */
static void the_checksum_is_crc_32(void **state) {
    (void)state;
    recording *file = NULL;
    assert_int_equal(sample_begin("new.drench", "123456789", &file, &why), DRENCH_OK);
    recording_close(file);
    assert_string_equal(workspace_sql("new.drench", "SELECT printf('%X', checksum) FROM run"), "CBF43926");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(damaged_stats_are_read_from_their_frame_in_every_version),
        workspace_test(stats_outlast_their_frame_unless_they_are_damaged_too),
        workspace_test(damaged_scenes_and_edits_are_reported_and_frames_stay_readable),
        workspace_test(the_checksum_is_crc_32),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
