#include "support/sample_frames.h"

#include "support/workspace.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

frame *sample_frame(int64_t number, size_t size) {
    char stats[64];
    snprintf(stats, sizeof stats, "{\"frame\":%" PRId64 "}", number);
    unsigned char *bytes = NULL;
    frame *made = frame_allocate(number, stats, size, &bytes);
    uint64_t noise = (uint64_t)number;
    for (size_t i = 0; i < size; i++) {
        noise = noise * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX generator */
        bytes[i] = (unsigned char)(noise >> 56);
    }
    return made;
}

bool sample_frame_matches(const frame *candidate, int64_t number, size_t size) {
    frame *expected = sample_frame(number, size);
    bool matches = frame_number(candidate) == number && frame_size(candidate) == size &&
                   memcmp(frame_bytes(candidate), frame_bytes(expected), size) == 0 &&
                   strcmp(frame_stats(candidate), frame_stats(expected)) == 0;
    frame_release(expected);
    return matches;
}

drench_status sample_begin(const char *path, const char *scene_json, recording **out, fault *why) {
    return recording_begin(path, &(recording_start){.scene_json = scene_json}, out, why);
}

drench_status sample_append(recording *file, frame *next, fault *why) {
    return recording_store(file, &(recording_batch){.frames = &next, .frame_count = 1}, why);
}

recording *sample_recording(const char *path, int frames, size_t size) {
    recording *file = NULL;
    fault why;
    assert_int_equal(sample_begin(path, "{\"name\":\"sample\"}", &file, &why), DRENCH_OK);
    for (int number = 0; number < frames; number++) {
        frame *next = sample_frame(number, size);
        assert_int_equal(sample_append(file, next, &why), DRENCH_OK);
        frame_release(next);
    }
    return file;
}

void sample_disk_limit(size_t bytes) {
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes ? bytes : limit.rlim_max;
    signal(SIGXFSZ, bytes ? SIG_IGN : SIG_DFL);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

const char *sample_scene_of(const recording *file) {
    const char *text = NULL;
    return recording_scene(file, &text, &(fault){0}) == DRENCH_OK ? text : "";
}
