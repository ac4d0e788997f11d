/* A particle against cloth and obstacles alike. For the files of this folder. */
#ifndef COUPLING_CONTACT_H
#define COUPLING_CONTACT_H

#include "coupling/coupling.h"

/* As things stand when the step ends. */
typedef struct {
    int obstacle;  /* or -1 for cloth */
    vec3 point;    /* cells: on the surface */
    vec3 moved;    /* cells: how that point moved during the step */
    vec3 normal;   /* unit, towards the particle's side */
    vec3 velocity; /* m/s, of the surface */
    float skin;    /* cells: how far from this surface particles are kept */
    float gap;     /* cells, from the surface to the particle: negative if it crossed */
} contact;

/* Something that a particle passes through, going from `from` to `to` during the step. */
bool contact_crossed(const coupling *link, vec3 from, vec3 to, contact *out);

/* Something whose skin a particle is in when the step ends. */
bool contact_in_skin(const coupling *link, vec3 point, contact *out);

/* Whether an obstacle, or anything, may come near the box during the step. */
bool contact_near_obstacle(const coupling *link, bounds box);
bool contact_any_near(const coupling *link, bounds box);

/* Whether anything lies between two points when the step starts. */
bool contact_blocks_sight(const coupling *link, vec3 from, vec3 to);

/* The share of its sliding velocity that a loose particle loses in a step on a surface. */
float contact_film_loss(const liquid *water, const liquid_step *step, vec3 sliding, bool of_cloth);

/* Finds a place for each particle that is marked as pinched. Fails if one has none. */
drench_status contact_rescue(coupling *link, const liquid_step *step, fault *why);

#endif
