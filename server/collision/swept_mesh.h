/* All deformable surfaces as one mesh of patches, whose nodes each move on a straight path through an interval.
 *
 * Nodes are numbered through all solids (solid.h). Positions are in fixed point (nodes.h), and are subtracted before
 * they become floats, so that a small distance is as exact far from the origin as near it.
 *
 * Reads: the surfaces, and their nodes' positions. Writes: only itself. */
#ifndef COLLISION_SWEPT_MESH_H
#define COLLISION_SWEPT_MESH_H

#include "collision/patches.h"

typedef struct {
    quad_int start, end; /* fixed point. `start` is saved as a warm start. */
    vec3 move;           /* m, from the one to the other */
    int32_t owner;       /* its solid's index in solid_set's `deformable` */
} swept_node;

typedef struct {
    const solid_set *solids;
    float unit; /* m: of a fixed-point position */
    LIST(swept_node) nodes;
    patch_list patches;

    /* ---- Warm starts, as are the patches' gaps and cores ---- */
    bool gaps_are_stale; /* a material has been edited, and the gaps have yet to reach their new values */
    /* Edges a second: the greatest speed of a node in the last interval, relative to the mean of all nodes. */
    float relative_speed;
} swept_mesh;

/* Each node stands still where it is. `solids` is borrowed. False if memory ran out. Free the mesh either way. */
bool swept_mesh_init(swept_mesh *swept, const solid_set *solids);
void swept_mesh_free(swept_mesh *swept);

/* Ends each path where its node is now. */
void swept_mesh_read_ends(swept_mesh *swept);

/* m: the mean of the nodes' moves. */
vec3 swept_mesh_mean_move(const swept_mesh *swept);

/* After an interval of `span` seconds: measures `relative_speed`, and starts each path where the last one ended. */
void swept_mesh_end_interval(swept_mesh *swept, float span);

/* For a step of `dt` seconds while `gaps_are_stale`: brings the patches' gaps towards what their materials ask for. */
void swept_mesh_update_gaps(swept_mesh *swept, float dt);

INLINE vec3 swept_mesh_metres(const swept_mesh *swept, quad_int fixed) {
    return __builtin_convertvector(fixed, vec3) * swept->unit;
}

INLINE void swept_mesh_set_end(swept_mesh *swept, int node, quad_int end) {
    swept_node *path = &swept->nodes.at[node];
    path->end = end;
    path->move = swept_mesh_metres(swept, end - path->start);
}

INLINE const solid *swept_mesh_solid(const swept_mesh *swept, int node) {
    ASSERT_INDEX(node, swept->nodes.count);
    return &swept->solids->deformable[swept->nodes.at[node].owner];
}

INLINE const surface *swept_mesh_surface(const swept_mesh *swept, int node) {
    return &swept_mesh_solid(swept, node)->surface;
}

/* m: where a node is in its surface's rest shape. */
INLINE vec3 swept_mesh_rest(const swept_mesh *swept, int node) {
    const solid *body = swept_mesh_solid(swept, node);
    return body->surface.deformable.rest[node - body->first_node];
}

#endif
