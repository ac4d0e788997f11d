/* The load of sub-grid particles on deformable surfaces. Spray and films make no liquid cell, and so no pressure. Each
 * such particle, of mass m, loads the point that it is about to hit itself, through that point's row of the Jacobian:
 *
 *     across the surface    F  =  (m / Δt) max(0, closing speed)       a dashpot that only pushes
 *     along it              F  =  (m / Δt) share (u − v)               the share that a film loses (film.h)
 *
 * The closing speed leaves out what only takes up the distance to the standoff. As dashpots, these act during the
 * solid's own substeps, so the two meet as in an inelastic collision however light the solid is. landings_slow_films
 * and the barrier then take the same momentum from the particle.
 *
 * A particle at a pond's shore takes its velocity from the grid, and so never falls. The share of it that lies in
 * columns with no liquid cell gives the surface under it its weight, and a dashpot for its inertia.
 *
 * Reads: the particles, and the surfaces as predicted. Writes: `loads` and `films`; the velocities and targets of
 * films, which spread; the flag of particles that will seep through, and the targets of those that land on porous
 * surfaces.
 */
#ifndef COUPLING_PARTICLES_LANDINGS_H
#define COUPLING_PARTICLES_LANDINGS_H

#include "coupling/forces/coupled_nodes.h"
#include "coupling/particles/hits.h"
#include "liquid/friction/film.h"

/* A triangle is -1 for none. */
typedef struct {
    triangle_hit ahead; /* that it is about to land on, or nearly so */
    triangle_hit below; /* that it rests on, at the shore of a pond */
    vec3 spreading;     /* m/s, that the film's pressure has given it, if `film_share` is over 0 */
    float shore_share;  /* of its mass, that `below` bears */
    float film_share;   /* of its sliding velocity, that it loses to `ahead` */
    float film_depth;   /* m: of its film, if it is in one on a surface that may be porous; otherwise 0 */
    int32_t particle;
} particle_hits;

/* A particle's share that a shore bears. */
typedef struct {
    jacobian_row row;
    float mass; /* kg */
    int32_t particle;
} shore_load;

/* Scratch for one step. Start it zeroed. */
typedef struct {
    LIST(subgrid_load) loads; /* by node */
    LIST(particle_hits) batch;
    LIST(particle_hits) films; /* those that have given a surface their friction */
    LIST(shore_load) shores;   /* in order of particle */
} landings;

void landings_free(landings *set);

/* Empties `loads`, for a step. False if memory ran out. */
bool landings_begin(landings *set, const coupled_nodes *nodes);

/* Once every particle has its target: adds to `loads`. False if memory ran out, or the host has stopped. */
bool landings_find(landings *set, const step_surfaces *surfaces, const coupled_nodes *nodes, const film_setting *films,
                   const liquid_step *step);

/* Once the solids have moved: slows the films, relative to the velocity that the surfaces really had. */
void landings_slow_films(const landings *set, const deformable_surfaces *deformable, const film_setting *films);

#endif
