/* What a scene says about its liquid. In 2D, volumes and rates are per metre of depth. */
#ifndef LIQUID_DEF_LIQUID_DEF_H
#define LIQUID_DEF_LIQUID_DEF_H

#include "base/format/scene_names.h"
#include "geometry/motion.h"
#include "geometry/shape/volume.h"

typedef struct {
    char name[NAME_SIZE];
    volume shape;
    double velocity[3]; /* m/s */
} fill_def;

typedef struct {
    char name[NAME_SIZE];
    volume shape;
    double rate;        /* m³/s */
    double velocity[3]; /* m/s, in the source's own frame, which `motion` moves and rotates */
    double start, stop; /* s; `stop` is INFINITY for never */
    motion_def motion;
} source_def;

static inline bool source_def_runs_at(const source_def *def, double time) {
    return def->rate > 0 && time >= def->start && time < def->stop;
}

typedef struct {
    char name[NAME_SIZE];
    volume shape;
} sink_def;

/* Cells: a sink or a source that lies within this distance under a boundary's surface counts as flush with it. It
 * absorbs the rounding of positions. */
#define LIQUID_FLUSH 0.01F

typedef struct {
    double density;         /* kg/m³ */
    double viscosity;       /* Pa s */
    double surface_tension; /* N/m */
    int particles_per_cell; /* 4 to 64 */
    int max_particles;      /* a run that needs more fails */
    /* Each list is sorted by name. */
    const fill_def *fills;
    const source_def *sources;
    const sink_def *sinks;
    int fill_count, source_count, sink_count;
} liquid_def;

/* s: the fall time T = √(h / g), with g no less than the Earth's. The liquid's tuned rates are given per fall time,
 * so that a scene and a scale model of it behave alike. */
float liquid_def_fall_time(double cell, const double gravity[3]);

/* The dimensionless μ t / (ρ h²), for a time t. */
static inline float liquid_def_diffusion_number(const liquid_def *def, double cell, float seconds) {
    return (float)(def->viscosity / def->density * seconds / (cell * cell));
}

/* The share of the viscosity that is solved for implicitly (viscosity.h). The rest is applied explicitly (explicit.h).
 */
float liquid_def_solved_share(const liquid_def *def, double cell, const double gravity[3]);

/* N/m: the surface tension that the grid applies. It is the liquid's own on a fine grid, and fades smoothly to 0 as the
 * cell grows from 2 to 4 capillary lengths, √(σ / (ρ g)). */
double liquid_def_resolved_tension(const liquid_def *def, double cell, const double gravity[3]);

/* s: the longest stable step under surface tension, √(ρ h³ / (2π σ)) (Brackbill, Kothe and Zemach 1992). It is
 * infinite if σ is 0. */
double liquid_def_capillary_step(const liquid_def *def, double cell);

#endif
