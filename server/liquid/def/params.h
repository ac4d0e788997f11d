/* What every stage of the liquid may read, and none writes: its constants, its boundary and the step in hand. */
#ifndef LIQUID_DEF_PARAMS_H
#define LIQUID_DEF_PARAMS_H

#include "base/compute.h"
#include "liquid/def/liquid_def.h"

/* What holds the liquid in, as it is when the step starts. Points and lengths are in cells.
 *
 * The liquid never learns what a boundary is made of. Between its stages, the boundary's owner also blocks and cuts the
 * faces of the grid (grid.h), hides corners from particles (particles.h) and adds a term to the pressure's equation
 * (coupled_faces.h). */
typedef struct {
    unsigned walls; /* a bit for each side of the domain that is closed */
    /* The rest is about boundaries inside the domain. `context` is NULL if there are none. */
    const void *context;
    bool (*contains)(const void *context, vec3 point); /* whether the point is in the interior of one */
    /* Whether the point is inside a rigid one or within a distance of it, and the nearest point of its surface. */
    bool (*nearest)(const void *context, vec3 point, float within, vec3 *foot);
    bool (*blocks)(const void *context, vec3 from, vec3 to);      /* whether any lies between two points */
    int (*count_shells)(const void *context, vec3 from, vec3 to); /* the rigid ones with a thin shell between them */
} liquid_boundary;

/* These change only with an edit. */
typedef struct {
    const liquid_def *def;
    liquid_boundary boundary;
    uint64_t seed;
    double cell;               /* m: h */
    double frame_seconds;      /* s */
    vec3 gravity;              /* m/s² */
    float fall_time;           /* s: see liquid_def_fall_time */
    double particle_volume;    /* m³, with a 2D scene one cell deep */
    bounds within_walls;       /* cells: where the walls let particles be */
    bool swells;               /* see liquid_setting */
    int most_particles;        /* see liquid_setting */
    const char *limit_name;    /* see liquid_setting */
    bool viscous;              /* enough for the grid to tell */
    bool separates_from_walls; /* it is not so viscous that it clings */
} liquid_params;

/* Counts of particles. With the number of ids given out, they say where every drop came from and went. */
typedef struct {
    int64_t initial;  /* from fills */
    int64_t returned; /* by liquid_return_particle. The other ids were emitted by sources. */
    int64_t drained;  /* by sinks and open sides */
} liquid_accounts;

typedef struct {
    const compute *cpu;
    uint64_t number;
    double time; /* s, at its start */
    float dt;    /* s */
} liquid_step;

#define LIQUID_VOLUME_RECOVERY_RATE 0.09F

INLINE bool liquid_has_wall(const liquid_params *params, int side) { return params->boundary.walls >> side & 1U; }

/* The boundary, or NULL if the walls are all of it. */
INLINE const liquid_boundary *liquid_inner_boundary(const liquid_params *params) {
    return params->boundary.context ? &params->boundary : NULL;
}

INLINE bool liquid_excludes(const liquid_params *params, vec3 point) {
    return params->boundary.context && params->boundary.contains(params->boundary.context, point);
}

/* The pressure for each m/s of a jump. */
INLINE float liquid_pascals(const liquid_params *params, const liquid_step *step) {
    return (float)(params->def->density * params->cell) / step->dt;
}

INLINE float liquid_diffusion_number(const liquid_params *params, float seconds) {
    return liquid_def_diffusion_number(params->def, params->cell, seconds);
}

/* The share of its sliding speed that a film, half a cell thick, keeps through a step on a boundary. */
INLINE float liquid_film_slip(const liquid_params *params, const liquid_step *step) {
    const float three_over_thickness_squared = 12;
    return params->viscous ? 1 / (1 + three_over_thickness_squared * liquid_diffusion_number(params, step->dt)) : 1;
}

/* kg. */
INLINE float liquid_particle_mass(const liquid_params *params) {
    return (float)(params->def->density * params->particle_volume);
}

/* kg: ρ h³. */
INLINE float liquid_cell_mass(const liquid_params *params) {
    return (float)(params->def->density * params->particle_volume * params->def->particles_per_cell);
}

/* Stops a particle that wants to be in a wall. */
INLINE vec3 liquid_clamp_to_walls(bounds within_walls, vec3 wanted, vec3 *velocity) {
    vec3 allowed = quad_clamp(wanted, within_walls.low, within_walls.high);
    quad_int into_wall = (wanted - allowed) * *velocity > 0;
    *velocity = (vec3)((quad_int)*velocity & ~into_wall);
    return allowed;
}

#endif
