/* Continuous collision detection (CCD), by conservative advancement (Mirtich 1996).
 *
 * Two convex features, such as a node and a triangle, move on straight paths as t goes from 0 to 1. At a time t, a
 * distance query gives the normal n between their nearest points. With n held fixed, their separation along it is
 *
 *     s(τ)  =  min over a of n · xₐ(τ)  −  max over b of n · x_b(τ)        a and b are the corners of the two
 *
 * which is a lower bound on their distance. It is concave in τ, so it stays above the chord from s(t) to s(1). Hence:
 *
 *     s(t) < CCD_STOP_DISTANCE     an impact, at the nearest points of time t
 *     s(1) > CCD_END_DISTANCE      the rest of the path is clear
 *     otherwise                    t advances to where the chord falls to CCD_PATH_DISTANCE, and the query is repeated:
 *
 *         t⁺  =  t  +  (1 − t) min(1, (s(t) − CCD_PATH_DISTANCE) / (s(t) − s(1)))
 *
 * A path that is not clear once t is 1, or after CCD_MOST_ADVANCES, is an impact too. So the test may report an impact
 * where the features only come near, and never misses one.
 *
 * narrow/distance_query.wide.c does this between deformable surfaces, and narrow/local_patch.c against rigid ones. All
 * of the distances are in cores (contact.h). */
#ifndef COLLISION_CCD_H
#define COLLISION_CCD_H

#include "math/quad.h"

/* A clear path ends at least this far apart. That is more than it must keep on the way, so a pair cannot creep down to
 * no distance over many intervals. More would report more near misses. Tuned by eye. */
#define CCD_END_DISTANCE 0.1F

/* A clear path keeps this distance throughout. Tuned by eye. */
#define CCD_PATH_DISTANCE 0.025F

/* Advancement stops at this distance. It is twice CCD_PATH_DISTANCE, which the advances only approach. */
#define CCD_STOP_DISTANCE 0.05F

/* Just under CCD_END_DISTANCE, so only features that the scene starts with can begin an interval nearer than this.
 * Advancement cannot clear those, and it is left to contacts to part them. */
#define CCD_LEAST_START_DISTANCE 0.09F

/* Features this near have no sides, and get neither a contact nor an impact. A guard against rounding. */
#define CCD_COINCIDENT_DISTANCE 1e-3F

/* It bounds the work on a grazing path, at the cost of a false impact. Tuned by eye. */
enum { CCD_MOST_ADVANCES = 32 };

/* t⁺, from t, s(t) and s(1). The lengths are metres. */
static inline double ccd_advance(double time, double now, double at_end, double core) {
    const double spare = now - CCD_PATH_DISTANCE * core;
    return 1 - (1 - time) * (1 - spare / double_max(now - at_end, spare));
}

#endif
