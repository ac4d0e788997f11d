/* A scene as C data: checked, with every default filled in. SI units. */
#ifndef WORLD_WORLD_DEF_H
#define WORLD_WORLD_DEF_H

#include "geometry/domain.h"
#include "liquid/def/liquid_def.h"
#include "solid/cloth/def/cloth_def.h"
#include "solid/driven/obstacle_def.h"

#include <stdint.h>

typedef enum { PROBE_DEPTH, PROBE_PRESSURE, PROBE_VOLUME, PROBE_VERTEX } probe_type;

typedef struct {
    char name[NAME_SIZE];
    probe_type type;
    double at[3];    /* depth; pressure, in the domain */
    volume shape;    /* volume */
    int cloth_index; /* vertex */
    int vertex;
} probe_def;

typedef struct {
    domain domain;
    double fps;
    double duration; /* s; INFINITY for a run without end */
    double gravity[3];
    uint64_t seed;
    double cfl; /* the cells crossed in a step, at the liquid's CFL speed: 0.1 to 4 */
    air_def air;
    liquid_def liquid;
    /* Each list is sorted by name. */
    const cloth_def *cloths;
    const obstacle_def *obstacles;
    const probe_def *probes;
    int cloth_count, obstacle_count, probe_count;
} world_def;

/* The size of a run, in doubles so that nothing overflows however large the scene. */
typedef struct {
    double cells;
    double starting_particles;
    double particles; /* with what each source gives, unless it has no end, up to a full domain */
    double cloth_vertices;
    double memory_bytes;
} world_size;

/* Quick, and allocates nothing. */
world_size world_def_estimate(const world_def *def);

/* The part of `memory_bytes` that the scene takes by itself: its meshes, its motion keys and its text. */
double world_def_bytes(const world_def *def);

/* The unit vector along gravity, or -Y if there is none. */
void world_def_down(const world_def *def, double down[3]);

/* At the start or later. */
bool world_def_has_liquid(const world_def *def);

/* s: the longest step with liquid, however slowly it moves. */
double world_def_liquid_step(const world_def *def);

/* Pa: ρ v², for the fastest that any liquid starts at, once it has fallen through the whole domain. 0 if there is none.
 */
double world_def_liquid_blow(const world_def *def);

/* About how many substeps a simulated second this cloth takes with explicit threads, below its stretch limit. */
double world_def_substep_rate(const cloth_def *def);

#endif
