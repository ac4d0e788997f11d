/* What a solid shows to collision detection, to the liquid's grid and to the particle barrier: a geometry, where that
 * is at any time, and a material. They read this and nothing else, so none of them knows what kind of solid it has. */
#ifndef SOLID_SURFACE_H
#define SOLID_SURFACE_H

#include "geometry/motion.h"
#include "geometry/shape/volume.h"
#include "solid/nodes.h"

typedef struct {
    double friction;         /* Coulomb's coefficient. That of two surfaces is the geometric mean of theirs. */
    double contact_angle;    /* degrees, of the liquid on it */
    double roughness;        /* m: the equivalent sand grain, which sets its friction on liquid */
    double thickness;        /* m, of a deformable surface, whose triangles are its middle */
    double displacement;     /* m³ for each m² of a deformable surface: the liquid that it displaces when under it */
    double loss_coefficient; /* K: liquid that goes through at the speed u loses ρ K u² / 2, beside Darcy's term */
    bool may_be_porous;      /* see solid_model's `permittivity` */
} surface_material;

static inline double surface_friction(const surface_material *one, const surface_material *other) {
    return sqrt(one->friction * other->friction);
}

/* The geometry has one of three forms, each with tests of its own that are exact and quick. */
typedef enum {
    SURFACE_DEFORMABLE, /* triangles whose corners are nodes */
    SURFACE_RIGID,      /* a shape that moves as a whole */
    SURFACE_WALLS,      /* sides of the domain's box, seen from inside */
    SURFACE_FORMS
} surface_form;

/* In 2D it is a chain of nodes, which may close into a loop, and its triangles are a *ribbon* through the one layer of
 * cells: two for each segment in turn. Corner i + count is node i again, on the far side of the layer. */
typedef struct {
    const node_set *nodes;
    const int32_t (*triangles)[3];
    int triangle_count;
    bool is_ribbon;
    const vec3 *rest;  /* m, by node: the rest shape, from any origin */
    const float *area; /* m², by node: its share of the surface at rest */
    float edge;        /* m: the length of a typical edge at rest */
    /* Nodes that triangles join are numbered together, as a *piece*. This has one past the last node of each. */
    const int32_t *piece_ends;
    int piece_count;
} deformable_surface;

/* The shape is given in the surface's *own frame*: scene coordinates, with the solid where it first appeared. */
typedef struct {
    const volume *shape;
    const trajectory *path;
    bool has_interior, has_shell; /* see volume.h */
    double low[3], high[3];       /* m: the shape's bounding box */
} rigid_surface;

typedef struct {
    unsigned sides; /* a bit for each side that is closed */
} wall_surface;

typedef struct {
    surface_form form;
    surface_material material;
    union {
        deformable_surface deformable;
        rigid_surface rigid;
        wall_surface walls;
    };
} surface;

/* From its own frame to the scene. */
static inline pose rigid_surface_pose(const rigid_surface *rigid, double time) {
    return trajectory_pose(rigid->path, time);
}

/* False if its pose is the same at all times. */
static inline bool rigid_surface_may_move(const rigid_surface *rigid) { return trajectory_may_move(rigid->path); }

/* One of the eight corners of its bounding box, in its own frame. */
static inline void rigid_surface_corner(const rigid_surface *rigid, int corner, double own[3]) {
    for (int axis = 0; axis < 3; axis++) own[axis] = corner >> axis & 1 ? rigid->high[axis] : rigid->low[axis];
}

static inline bool wall_surface_closes(const wall_surface *walls, int side) { return walls->sides >> side & 1U; }

#endif
