/* The inside of the opaque types of include/drench/drench.h, and what the library's files share. */
#ifndef SCENE_LIBRARY_LIBRARY_INTERNAL_H
#define SCENE_LIBRARY_LIBRARY_INTERNAL_H

#include "scene/scene.h"

#include <drench/drench.h>
#include <fenv.h>
#include <locale.h>

struct drench_report {
    scene_report problems;
    char *size; /* JSON, or NULL */
};

struct drench_tensor {
    world *sim;
    int index;
    tensor_info info;
};

struct drench_world {
    scene *parsed;
    pool *workers;
    world *sim;
    fault failure;
    int64_t frame;
    drench_tensor *tensors;
    int tensor_count;
    /* Of this frame, once asked for. */
    char *stats;
    void *saved;
    size_t saved_size;
};

/* The host program's locale and floating-point modes, which are set aside for the length of a call. */
typedef struct {
    locale_t locale;
    fenv_t floats;
} host_state;

host_state library_set_host_aside(void);
void library_restore_host(const host_state *host);

/* Gives a handle, which has its workers, its scene and its world. A failure is in `problems` or else in `why`. */
typedef drench_status library_builder(drench_world *handle, const void *context, scene_report *problems, fault *why);

/* As drench_world_create, whatever the world is built from. */
drench_status library_create(library_builder *build, const void *context, int threads, drench_world **out,
                             drench_report **report);

/* After a change to the world that gave this status. */
drench_status library_note_change(drench_world *handle, drench_status status, const fault *why);

/* Hands the report over if it is wanted and has something to say, and otherwise destroys it. */
void library_hand_over(drench_report *made, drench_status status, drench_report **report);

#endif
