/* The sides of a mesh's faces, joined into skins without trusting the winding.
 *
 * A face has two sides: 2 x face is the one that its normal points to, and 2 x face + 1 the other. Sides that look
 * into the same space across an edge are joined in a forest (see math/union_find.h), whose sets are the skins. A skin
 * is an oriented surface, and if it has its back to what it encloses, it is the outside of a part. A face that has one
 * skin on both sides is a fin, and bounds nothing. */
#ifndef GEOMETRY_MESH_MESH_SKINS_H
#define GEOMETRY_MESH_MESH_SKINS_H

#include "geometry/mesh/mesh_parts.h"
#include "math/union_find.h"

/* A directed edge at which a side ends. It runs anticlockwise round its face, seen from that side. */
typedef struct {
    int32_t from, to, side;
} mesh_rim;

typedef LIST(mesh_rim) mesh_rims;

/* Fills `skins`, which has room for every side. The two sides of an edge with one face are left apart, and one of them
 * is added to `rims`. False if memory ran out. */
bool skins_join(const mesh *surface, int32_t *skins, mesh_rims *rims);

/* For two sides that run the same way along an edge, from faces that continue each other. */
static inline void skins_join_across(int32_t *skins, int32_t side, int32_t other) {
    union_find_join(skins, side, other ^ 1);
    union_find_join(skins, side ^ 1, other);
}

static inline bool skins_is_fin(int32_t *skins, int32_t side) {
    return union_find_root(skins, side) == union_find_root(skins, side ^ 1);
}

/* Links each skin's sides in a list that starts at its root and ends with -1. */
static inline void skins_link(int32_t *skins, int side_count, int32_t *next) {
    for (int32_t side = 0; side < side_count; side++) {
        const int32_t skin = union_find_root(skins, side);
        next[side] = side == skin ? -1 : next[skin];
        if (side != skin) next[skin] = side;
    }
}

/* A side's face, wound so that its normal points to that side. */
static inline mesh_face skins_face(const mesh_face *faces, int32_t side) {
    const int32_t *corner = faces[side / 2].corner;
    return (mesh_face){{corner[0], corner[1 + side % 2], corner[2 - side % 2]}, 0};
}

#endif
