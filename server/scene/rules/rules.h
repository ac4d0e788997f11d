/* What a scene must satisfy beyond the type and range of each value. The table names these, and each runs once its
 * part of the scene has been read. The domain is read first. */
#ifndef SCENE_RULES_RULES_H
#define SCENE_RULES_RULES_H

#include "scene/reader/state.h"

#include <math.h>

enum {
    RULES_MAX_INLINE_VERTICES = 1000000, /* and triangles, of one mesh */
    RULES_MAX_MOTION_KEYS = 100000,
    RULES_MAX_FRAMES = 2000000000,
    RULES_MAX_SPEED = 1000, /* m/s */
};

static inline scene_limits rules_limits(const reading *state) {
    return state->files && state->files->limits ? *state->files->limits : (scene_limits)SCENE_LIMITS_HIGHEST;
}

/* What follows a limit's value in a message. */
#define RULES_FLAG(state, flag) ((state)->files && (state)->files->limits ? " (" flag ")" : "")

/* scene.c */
field_derivation rules_default_cell;
field_rule rules_domain, rules_time, rules_motion, rules_scene;

/* Completes a motion_def from the object that has its "motion" and "pivot". */
void rules_note_pivot(const cJSON *object, motion_def *motion);

/* liquid.c */
field_rule rules_box, rules_cylinder, rules_fill, rules_source, rules_sink;
void rules_particles(reading *state);

/* Whether the "shape" of the object at `owner` is sound, and wholly outside the domain. */
bool rules_is_outside(reading *state, const volume *shape, const place *owner);

/* mesh.c */
field_rule rules_mesh, rules_cloth_mesh, rules_closed;

/* In an edit or a variant, the definition that this cloth had; otherwise NULL. */
static inline const cloth_def *rules_former_cloth(const reading *state, const cloth_def *cloth) {
    return state->former ? &state->former->cloths[cloth - state->def->cloths] : NULL;
}

/* obstacles.c */
field_rule rules_obstacle;
void rules_obstacles(reading *state);

/* interiors.c, once all else has passed, and before any rule that asks what an obstacle contains */
void rules_interiors(reading *state, const cJSON *scene_node);

/* probes.c */
field_rule rules_depth_probe, rules_pressure_probe, rules_volume_probe, rules_vertex_probe;

/* grid.c, once all else has passed */
void rules_grid(reading *state);

/* start.c, once all else has passed */
void rules_start(reading *state);

/* wet.c, once all else has passed */
void rules_wet(reading *state);

/* cloth.c */
field_rule rules_sheet, rules_strip, rules_pin, rules_cloth;
void rules_cloth_vertices(reading *state);
void rules_check_vertex(reading *state, const cloth_def *cloth, int vertex, const place *at);

/* Whether the member `key` of the object at `at` can be relied on. */
static inline bool rules_sound(reading *state, const place *at, const char *key) {
    return findings_sound(state->found, PLACE_KEY(at, key));
}

/* Whether to search the shapes, as they start, for things to warn of. */
static inline bool rules_searches_start(const reading *state) { return !state->edited && !state->former; }

/* A scene of dry cloth has no use for warnings about the grid. */
static inline bool rules_flow_matters(reading *state) {
    return state->def->cloth_count == 0 || !findings_sound(state->found, NULL) || world_def_has_liquid(state->def);
}

/* m, along one axis. */
static inline double rules_domain_length(const domain *box, int axis) { return box->cells[axis] * box->cell; }

#endif
