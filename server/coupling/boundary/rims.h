/* The aperture of a face that is beside a sharp rim, such as the lip of a hole.
 *
 * A face's own aperture sees only its own plane. A floor whose top is just under that plane, or a thin one that lies
 * between two such planes, would leave it whole, and a hole would be as wide as all the cells that it touches. So a
 * point of the face also counts as closed if it is in the *shadow* of a rim: within half a cell along the face's axis
 * there is a surface that faces it squarely, and the anchor on that side is behind the surface's plane. A flat or
 * gently curved wall has both anchors in front of it, and casts no shadow. Points and lengths are in cells. */
#ifndef COUPLING_BOUNDARY_RIMS_H
#define COUPLING_BOUNDARY_RIMS_H

#include "coupling/surfaces/rigid.h"

typedef struct {
    int axis;
    vec3 corners[4]; /* in order round it */
    vec3 anchors[2]; /* of the cells below and above it */
} rim_face;

/* The share of the face that is neither in an interior nor in a shadow; 1 if no open corner is in a shadow. */
float rim_aperture(const rigid_surfaces *set, const rim_face *face);

#endif
