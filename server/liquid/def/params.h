/* What every stage of the liquid may read, and none writes: its constants, its boundary and the step in hand. */
#ifndef LIQUID_DEF_PARAMS_H
#define LIQUID_DEF_PARAMS_H

#include "base/check.h"
#include "base/compute.h"
#include "geometry/domain.h"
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
    /* Whether the point is inside, or within a distance of, a boundary whose motion is prescribed. If so, *foot is the
     * nearest point of its surface. */
    bool (*nearest)(const void *context, vec3 point, float within, vec3 *foot);
    bool (*blocks)(const void *context, vec3 from, vec3 to);      /* whether any lies between two points */
    int (*count_shells)(const void *context, vec3 from, vec3 to); /* how many have a shell between the points */
} liquid_boundary;

/* These change only with an edit. */
typedef struct {
    const liquid_def *def;
    liquid_boundary boundary;
    domain box;
    uint64_t seed;
    double cell;               /* m: h */
    double frame_seconds;      /* s */
    vec3 gravity;              /* m/s²: g */
    float fall_time;           /* s: T; see liquid_def_fall_time */
    float tension;             /* N/m: σ, as the grid applies it; see liquid_def_resolved_tension */
    float atmosphere;          /* Pa, absolute. Every other pressure is gauge, unless it says otherwise. */
    double particle_volume;    /* m³, with a 2D scene one cell deep */
    bounds within_walls;       /* cells: where the walls let particles be */
    int most_particles;        /* a run that needs more fails */
    const char *limit_name;    /* for that failure's message; or NULL */
    float kinematic_viscosity; /* m²/s: μ / ρ */
    float solved_share;        /* of the viscosity: see liquid_def_solved_share */
    float clinging;            /* it rises with the viscosity from 0, to 1 where liquid no longer separates */
    bool separates_from_walls; /* it may come away from prescribed faces; very viscous liquid clings instead */
} liquid_params;

typedef struct {
    const compute *cpu;
    uint64_t number;      /* of steps before this one */
    double time;          /* s, at its start */
    float dt;             /* s: Δt */
    float residual_share; /* β: 0, unless the frame rate has cut the step short (transfer/residual.h) */
} liquid_step;

/* Cells between a particle and a wall. Tuned by eye: it keeps particles strictly inside, and more shows as a gap. */
#define LIQUID_WALL_GAP 0.05F

/* Cells: a sub-grid particle that is this near a surface is a film that lies on it. Tuned by eye: more takes low
 * spray for a film. */
#define LIQUID_FILM_HEIGHT 0.25F

/* Cells: a sink draws from this far. If it empties all of that, the grid resolves the void, and more liquid follows.
 * Tuned by eye: more takes liquid from further than a true drain would, and less chokes a wide one. */
#define SINK_CATCHMENT 2.0F

INLINE bool liquid_has_wall(const liquid_params *params, int side) { return params->boundary.walls >> side & 1U; }

/* The side of the domain that is most against gravity; with none, the high one along y. */
INLINE int liquid_upward_side(const liquid_params *params) {
    const vec3 gravity = params->gravity;
    int axis = 1;
    for (int other = 0; other < 3; other++)
        if (fabsf(gravity[other]) > fabsf(gravity[axis])) axis = other;
    return 2 * axis + (gravity[axis] <= 0);
}

/* The boundary, or NULL if the walls are all of it. */
INLINE const liquid_boundary *liquid_inner_boundary(const liquid_params *params) {
    return params->boundary.context ? &params->boundary : NULL;
}

/* Whether a point is in the interior of a boundary. */
INLINE bool liquid_excludes(const liquid_params *params, vec3 point) {
    return params->boundary.context && params->boundary.contains(params->boundary.context, point);
}

/* ρ h / Δt: the pressure, in Pa, for a scaled pressure p̃ of 1 m/s. */
INLINE float liquid_pascals(const liquid_params *params, const liquid_step *step) {
    return (float)(params->def->density * params->cell) / step->dt;
}

/* m/s: σ / h as a scaled pressure, which is that on a free surface whose curvature is 1 / h. */
INLINE float liquid_capillary_pressure(const liquid_params *params, const liquid_step *step) {
    return params->tension / (float)params->cell / liquid_pascals(params, step);
}

/* m/s: √(σ / (ρ h)), about the speed of the shortest ripples that the grid holds. */
INLINE float liquid_capillary_speed(const liquid_params *params) {
    return sqrtf(params->tension / (float)(params->def->density * params->cell));
}

INLINE float liquid_diffusion_number(const liquid_params *params, float seconds) {
    return liquid_def_diffusion_number(params->def, params->cell, seconds);
}

INLINE bool liquid_solves_viscosity(const liquid_params *params) { return params->solved_share > 0; }

/* kg: the same for every particle. */
INLINE float liquid_particle_mass(const liquid_params *params) {
    return (float)(params->def->density * params->particle_volume);
}

/* The number of particles that fill the whole domain. */
INLINE double liquid_domain_capacity(const liquid_params *params) {
    const int *cells = params->box.cells;
    return (double)cells[0] * cells[1] * cells[2] * params->def->particles_per_cell;
}

/* m/s: one cell in a fall time, which is the unit of the solves' tolerances. */
INLINE float liquid_fall_speed(const liquid_params *params) { return (float)params->cell / params->fall_time; }

/* kg: ρ h³. */
INLINE float liquid_cell_mass(const liquid_params *params) {
    return (float)(params->def->density * params->particle_volume * params->def->particles_per_cell);
}

/* Returns the nearest place to `unhindered` that the walls allow, and zeroes the components of the velocity that point
 * into a wall that was reached. */
INLINE vec3 liquid_clamp_to_walls(bounds within_walls, vec3 unhindered, vec3 *velocity) {
    vec3 allowed = quad_clamp(unhindered, within_walls.low, within_walls.high);
    quad_int into_wall = (unhindered - allowed) * *velocity > 0;
    *velocity = (vec3)((quad_int)*velocity & ~into_wall);
    return allowed;
}

#endif
