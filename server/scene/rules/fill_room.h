/* Whether obstacles leave room for a fill's particles. */
#ifndef SCENE_RULES_FILL_ROOM_H
#define SCENE_RULES_FILL_ROOM_H

#include "liquid/supply/fill_pattern.h"
#include "solid/driven/obstacle_def.h"

/* If every particle of the fill would start in an obstacle, one of those obstacles; otherwise NULL. */
const obstacle_def *fill_find_burier(const volume *shape, const fill_pattern *pattern, const domain *box,
                                     const obstacle_def *obstacles, int obstacle_count);

/* How a fill lies to the solid that has its middle, if that has most of it as well. */
typedef struct {
    const obstacle_def *solid; /* NULL if none has, or if the rest lies on that solid, as on a bed */
    double share;              /* of the fill that it has */
    bool leaves_a_skin;        /* some is left, but none as much as a cell from the solid */
} fill_overlap;

/* By a sample of points. `down` is a unit vector. */
fill_overlap fill_find_overlap(const volume *shape, const domain *box, const double down[3],
                               const obstacle_def *obstacles, int obstacle_count);

#endif
