/* What a scene says about an obstacle. */
#ifndef SOLID_DRIVEN_OBSTACLE_DEF_H
#define SOLID_DRIVEN_OBSTACLE_DEF_H

#include "base/format/scene_names.h"
#include "geometry/motion.h"
#include "geometry/shape/volume.h"

typedef struct {
    char name[NAME_SIZE];
    volume shape;
    double friction;      /* against cloth */
    double roughness;     /* m: the equivalent sand grain, for liquid */
    double contact_angle; /* degrees, of the liquid on it */
    motion_def motion;
} obstacle_def;

#endif
