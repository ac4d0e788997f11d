/* One function for each reader, in libFuzzer's form. Each ends the process if the reader breaks a promise. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>

typedef int fuzz_target(const uint8_t *data, size_t size);

fuzz_target fuzz_scene, fuzz_patch, fuzz_job, fuzz_obj, fuzz_stl, fuzz_ply, fuzz_recording;

#define require(promise) ((promise) ? (void)0 : (fprintf(stderr, "broken promise: %s\n", #promise), abort()))

/* Checks that the report fits the status and is fit to send, and clears it. */
void fuzz_check_report(drench_status status, scene_report *report);

/* Checks that the scene as it was written, and its shortest form, resolve to the same scene again. */
void fuzz_check_written(const scene *parsed);

/* Whether building the world takes only milliseconds. */
bool fuzz_is_small(const scene *parsed);

/* Checks that the stats can be written, and that no tensor holds a NaN or an infinity. */
void fuzz_check_world(world *sim);

/* Gives every name the bytes of the attachment that is its context. */
scene_loader fuzz_load_file;

#endif
