/* Which triangles bend against which. A *hinge* is an edge with a triangle, its *wing*, on either side. Each side of
 * each triangle bends at exactly one hinge. Sides are numbered 3 × triangle + the opposite corner, as in
 * def/cloth_mesh.h. */
#ifndef SOLID_CLOTH_FEM_HINGES_H
#define SOLID_CLOTH_FEM_HINGES_H

#include "base/list.h"
#include "math/wide.h"
#include "solid/cloth/fem/rest_shape.h"

typedef enum {
    HINGE_SHARED, /* both wings bend here: the usual kind */
    HINGE_BORDER, /* there is one wing, which is free to turn. Both `sides` are its own. */
    /* In the rest, the first wing bends here, and the second only gives it something to bend against. */
    HINGE_CLAMPED, /* the first wing is a third or later triangle on its edge */
    HINGE_BRIDGE,  /* slivers lie along the edge, so the second wing reaches to a corner beyond them */
    HINGE_SLIVER   /* the first wing is a sliver that a bridge crosses, and this only keeps it in line */
} hinge_kind;

typedef struct {
    int32_t sides[2]; /* of its wings */
    hinge_kind kind;
} hinge;

typedef struct {
    LIST(hinge) hinges;
    int32_t *wing_of_side; /* where each side bends */
} hinge_list;

/* False if memory ran out. Free the list either way. */
bool hinge_list_init(hinge_list *list, const rest_shape *rest);
void hinge_list_free(hinge_list *list);

/* The corners of the triangle that stands for wing 0 or 1. */
void hinge_wing_corners(const hinge *joint, const cloth_mesh *welded, int wing, int32_t corners[3]);

/* Wings are numbered by block of hinges, then wing, then lane, so that a kernel loads eight at once. */
INLINE int32_t wing_number(int hinge_index, int wing) {
    return (hinge_index / LANES * 2 + wing) * LANES + hinge_index % LANES;
}

INLINE int hinge_of_wing(uint32_t number) { return (int)(number / (2 * LANES) * LANES + number % LANES); }
INLINE bool is_second_wing(uint32_t number) { return number / LANES % 2; }

#endif
