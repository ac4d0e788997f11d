/* The scenes that a recording holds: at its start, at a checkpoint and after each edit. */
#ifndef SESSION_PRODUCER_REPLAY_H
#define SESSION_PRODUCER_REPLAY_H

#include "record/recording/recording.h"
#include "scene/scene.h"

/* The scene of a checkpoint. The caller destroys each *out, which is NULL on failure. */
drench_status replay_scene_at(recording *file, const checkpoint *saved, scene **out, fault *why);

/* The scene that a recorded patch made of `current`. */
drench_status replay_edit(recording *file, const scene *current, const recording_edit *edit, scene **out, fault *why);

/* The resolved scene after the last edit. The caller frees *out. */
drench_status replay_present_scene(recording *file, char **out, fault *why);

#endif
