/* How large a scene may be. */
#ifndef SCENE_HOST_LIMITS_H
#define SCENE_HOST_LIMITS_H

#include "scene/json/lint.h"

/* What the engine is built for. A host may allow less. */
enum {
    LIMITS_MAX_CELLS = 1 << 30,
    LIMITS_MAX_PARTICLES = 50000000,
    LIMITS_MAX_CLOTH_VERTICES = 1000000,
    LIMITS_LEAST_NESTING = 8, /* the offset of a pin's motion key is this deep */
};

/* For the program's worlds, as their `particle_limit_name`. The library has no flags. */
#define LIMITS_PARTICLES_FLAG "--max-particles"

typedef struct {
    int cells, particles, cloth_vertices;
    int nesting; /* of lists and objects, up to JSON_MAX_DEPTH */
} scene_limits;

#define SCENE_LIMITS_HIGHEST \
    { LIMITS_MAX_CELLS, LIMITS_MAX_PARTICLES, LIMITS_MAX_CLOTH_VERTICES, JSON_MAX_DEPTH }

#endif
