/* What a scene says about an obstacle. */
#ifndef GEOMETRY_OBSTACLE_DEF_H
#define GEOMETRY_OBSTACLE_DEF_H

#include "base/name.h"
#include "geometry/motion.h"
#include "geometry/volume.h"

typedef struct {
    char name[NAME_SIZE];
    volume shape;
    double friction; /* against cloth */
    motion_def motion;
} obstacle_def;

/* A scene's obstacles, and the course of each. */
typedef struct {
    const obstacle_def *defs;
    const motion_course *courses;
    int count;
} obstacle_paths;

#endif
