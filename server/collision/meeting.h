/* Cloth against obstacles. A patch is taken into the obstacle's own frame, where that stands still, and is measured
 * against each convex piece near it: the whole of a box, sphere or cylinder, or one triangle of a mesh. */
#ifndef COLLISION_MEETING_H
#define COLLISION_MEETING_H

#include "collision/parts.h"
#include "geometry/shape/convex.h"
#include "math/point.h"

/* Edges and faces keep this share of the vertices' gap, so that on a gentle curve the vertices' contacts suffice. */
static const float INNER_GAP = 0.5F;

static const double PRECISION = 2e-3; /* of a distance, in gaps */

enum { MOST_TOUCHES = 24 }; /* of one patch on one obstacle; the nearest are kept */

/* A vertex, an edge or a face of a patch. */
typedef struct {
    int count;
    uint8_t corner[3];
} feature;

typedef struct {
    feature part;
    convex_separation gap;
} touch;

/* One patch and one obstacle. */
typedef struct {
    const collision *set;
    findings *found;
    const patch *shape;
    int obstacle;
    const solid *other;
    const rigid_sweep *body;
    double start[PATCH_CORNERS][3], end[PATCH_CORNERS][3]; /* in the obstacle's frame */
    double middle[3], normal[3];                           /* at the end */
    double moved;                                          /* the furthest that a corner does */
    double gap;                                            /* for vertices */
    bool proving, touching;
    double distance; /* the least so far, at the end; never more than the true one */
    touch touches[MOST_TOUCHES];
    int touch_count;
} meeting;

static inline convex_separation meeting_measure(const meeting *meet, const convex_piece *piece, feature part,
                                                double time) {
    double points[3][3];
    for (int i = 0; i < part.count; i++)
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] = (1 - time) * meet->start[part.corner[i]][axis] + time * meet->end[part.corner[i]][axis];
    return convex_nearest(piece, (const double(*)[3])points, part.count, PRECISION * meet->shape->gap);
}

static inline quad meeting_name_vertices(const meeting *meet, feature part, const double weights[3],
                                         int32_t vertex[4]) {
    quad named = {0};
    for (int i = 0; i < 4; i++) {
        vertex[i] = meet->shape->corner[part.corner[int_min(i, part.count - 1)]];
        if (i < part.count) named[i] = (float)weights[i];
    }
    return named;
}

/* m: the height of the feature's weighted point over the gap's plane. */
static inline double feature_height(const double (*corners)[3], feature part, const convex_separation *gap) {
    double height = -point_dot(gap->point, gap->normal);
    for (int i = 0; i < part.count; i++) height += gap->weights[i] * point_dot(corners[part.corner[i]], gap->normal);
    return height;
}

/* ---- solid_proof.c ---- */

/* Reports a crossing unless the face stays clear of the piece all the way. */
void meeting_prove_face(meeting *meet, const convex_piece *piece, feature face);

/* ---- solid_touches.c ---- */

/* Notes where the feature comes near the piece. */
void meeting_touch(meeting *meet, const convex_piece *piece, feature part);

/* The same for the patch's own vertices; with no piece, against the whole obstacle. */
void meeting_touch_vertices(meeting *meet, const convex_piece *piece);

/* Adds a contact for each touch that was noted, with the force of its like among the `old`. */
void meeting_make_contacts(const meeting *meet, const watch *old);

#endif
