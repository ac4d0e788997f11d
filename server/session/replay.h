/* What can be brought back from a recording: its scene as edited, and a frame to carry on from. */
#ifndef SESSION_REPLAY_H
#define SESSION_REPLAY_H

#include "record/recording.h"
#include "scene/scene.h"

/* DRENCH_INVALID unless this release can rebuild the world at that frame. It can reach those that it made itself, and
 * of another release's only those with a checkpoint, since only the same release gives the same bytes. */
drench_status replay_check_frame(recording *file, int64_t number, fault *why);

/* DRENCH_INVALID if another release wrote the recording, so that this one may not add to it. */
drench_status replay_check_release(const recording *file, fault *why);

/* The scene of a checkpoint. The caller destroys each *out, which is NULL on failure. */
drench_status replay_scene_at(recording *file, const checkpoint *saved, scene **out, fault *why);

/* The scene that a recorded patch made of `current`. */
drench_status replay_edit(recording *file, const scene *current, const char *patch, scene **out, fault *why);

/* The resolved scene after the last edit. The caller frees *out. */
drench_status replay_present_scene(recording *file, char **out, fault *why);

#endif
