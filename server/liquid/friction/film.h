/* The friction and the pressure of films: sub-grid particles that lie on a surface, with no liquid cell near them.
 *
 * Each such particle stands for a patch of a layer of the thickness d, and has that layer's mean velocity v. The law of
 * the wall (wall_law.h) gives the layer's drag c. Taken implicitly, the particle loses in a step
 *
 *     (v − v_surface)_along  x / (1 + x)          x  =  c Δt / d
 *
 * before it moves. So on a slope θ a slow film runs at Nusselt's g d² sin θ / 3ν, whatever the step. d is measured on
 * the grid. A film through the particle puts the fraction d T(s) on a centre at the distance s from it, where T is the
 * integral of the trilinear weight over a plane. So
 *
 *     d  =  Σ w φ / Σ w T(s)                      over the centres round it, on its side of the surface
 *
 * with trilinear weights w. The sums also cover a few places upstream. A change of thickness travels down a film faster
 * than its liquid does, so this is upwinding: without it, the particles would gather into lumps, and run too fast.
 *
 * The pressure solve does not see a film, which would heap up in a hollow. So the film has the hydrostatic pressure of
 * the shallow-water equations. In a step a particle gains
 *
 *     −g_n Δt ∇d  +  (v̄ − v)_along  y / (1 + y)          y  =  √(g_n d) Δt / h
 *
 * where g_n is the gravity into the surface, and v̄ the mean velocity of the film round the particle. The second term is
 * a numerical viscosity of the order of the wave speed x h, as in Rusanov's scheme. Without it streams of particles
 * would pass through each other, where real ones meet in a bore.
 *
 * On a rigid surface, tension stops the spreading at the depth of a puddle, d₀ = √(2 σ (1 − cos θc) / (ρ g_n)). Where
 * that surface is level, it also pins the edge of a thinner film. A particle that moves outwards there is slowed at
 *
 *     P |e| a / h          a  =  g_n d₀ (d₀ − d) / 2d          e  =  (d₊ − d₋) / (d₊ + d₋)
 *
 * for the thicknesses d₊ and d₋ a cell to each side, and P = PINNING. As d falls, a ρ d tends to the tension
 * σ (1 − cos θc). It is added to g_n d in y. Pinning never draws a film back, so the noise in e cannot drive one. */
#ifndef LIQUID_FRICTION_FILM_H
#define LIQUID_FRICTION_FILM_H

#include "liquid/friction/boundary_layer.h"

/* Cells: no particle that is further than this from a surface is part of a film on it. The grid carries any layer
 * that is thicker. */
#define FILM_MOST_HEIGHT 0.55F

/* What the functions below read. */
typedef struct {
    const liquid_params *params;
    float dt;
    const liquid_grid *grid;
    const friction_scratch *scratch;
    const particles *all;
} film_setting;

/* A surface near a particle. */
typedef struct {
    vec3 normal;     /* unit, towards the particle */
    vec3 velocity;   /* m/s */
    float height;    /* cells, from the surface to the particle */
    float standoff;  /* cells: how far from it particles are kept */
    float roughness; /* m */
    float beading;   /* 1 − cos θc, for its contact angle; 0 if the film is to spread however thin it is */
} film_surface;

/* Whether a particle, once it has its target, was on the grid in this step but took no velocity from it. */
INLINE bool film_may_hold(const particles *all, int particle) {
    return particle < all->sorted &&
           (all->flags[particle] & (PARTICLE_SUBGRID | PARTICLE_EXTRAPOLATED)) == PARTICLE_SUBGRID;
}

/* d in cells, for such a particle. */
float film_thickness(const film_setting *setting, int particle, const film_surface *surface);

/* x / (1 + x), for such a particle. It is 0 if the particle is above the film. */
float film_share_lost(const film_setting *setting, int particle, const film_surface *surface);

/* Takes that share of a particle's sliding velocity, and shortens its path to match. Returns the velocity lost. */
vec3 film_slow(const film_setting *setting, int particle, const film_surface *surface, float share);

/* m/s: what the film's own pressure adds to the velocity of such a particle in this step, along the surface. */
vec3 film_spreading(const film_setting *setting, int particle, const film_surface *surface);

/* On a surface that does not yield: spreads such a particle, if it is in the film, and slows it. Returns the velocity
 * that the surface took from it. */
vec3 film_run(const film_setting *setting, int particle, const film_surface *surface);

/* Adds to a particle's velocity, and changes its path to match. */
void film_push(const film_setting *setting, int particle, vec3 gained);

/* Once the particles have their targets: spreads and slows the films on the domain's walls.
 *
 * Writes: the particles' velocities and targets. */
void films_slow_on_walls(const film_setting *setting, const compute *cpu);

#endif
