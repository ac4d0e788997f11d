/* Frames of seeded noise, for tests of storage that need no world. */
#ifndef SUPPORT_SAMPLE_FRAMES_H
#define SUPPORT_SAMPLE_FRAMES_H

#include "record/recording/recording.h"

/* Its bytes depend only on `number` and `size`, and do not compress. */
frame *sample_frame(int64_t number, size_t size);

/* Whether `candidate` has the bytes, number and stats of the sample. */
bool sample_frame_matches(const frame *candidate, int64_t number, size_t size);

/* recording_begin from a scene alone, and recording_store of one frame. */
drench_status sample_begin(const char *path, const char *scene_json, recording **out, fault *why);
drench_status sample_append(recording *file, frame *next, fault *why);

/* A new recording of that many samples, open for writing. */
recording *sample_recording(const char *path, int frames, size_t size);

/* The scene that it started with, or "" if that is damaged. */
const char *sample_scene_of(const recording *file);

/* Stands in for a full disk: no file of this process or its children may grow past `bytes`. 0 lifts the limit. */
void sample_disk_limit(size_t bytes);

#endif
