/* Pieces of one surface (solid/surface.h) that cut through each other as the scene starts, as the limbs and the body of
 * a modelled figure do. Contacts could never part them, and would only fight along the cut, so such pieces never
 * collide with each other.
 *
 * Reads: the swept mesh's starts, and the first list of pairs. Writes: only itself, which is a warm start. */
#ifndef COLLISION_BROAD_INTERSECTING_PIECES_H
#define COLLISION_BROAD_INTERSECTING_PIECES_H

#include "collision/pair_cache.h"
#include "collision/swept_mesh.h"

/* Sorted keys, which may repeat. A key has the first nodes of two pieces, with the lower in its upper half. Start one
 * zeroed. */
typedef LIST(int64_t) intersecting_pieces;

/* After the broad phase's first build. False if memory ran out. */
bool intersecting_pieces_find(intersecting_pieces *keys, const swept_mesh *swept, const pair_cache *cache);

/* Whether two patches are in such a pair of pieces. */
bool intersecting_pieces_include(const intersecting_pieces *keys, const swept_mesh *swept, const patch *a,
                                 const patch *b);

#endif
