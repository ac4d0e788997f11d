/* The kinds of solid whose motion is prescribed: the domain's walls, and obstacles. They have no degrees of freedom. */
#ifndef SOLID_DRIVEN_DRIVEN_H
#define SOLID_DRIVEN_DRIVEN_H

#include "solid/driven/obstacle_def.h"
#include "solid/solid.h"

void walls_describe(const domain *box, solid *out);

/* A shape that follows keyed motion. */
typedef struct {
    const obstacle_def *def;
    trajectory path; /* lasting state */
} obstacle;

/* `def` is borrowed. */
obstacle obstacle_of(const obstacle_def *def, double frame_seconds);

/* Takes the next definition from `time` on. The old one is still read. Returns whether its motion has changed. */
bool obstacle_edit(obstacle *thing, const obstacle_def *next, double time);

/* `thing` must stay where it is for as long as the solid is used. Describe it again after an edit. */
void obstacle_describe(const obstacle *thing, solid *out);

void obstacle_serialize(obstacle *thing, snapshot *state);

#endif
