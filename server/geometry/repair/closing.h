/* Making closed components out of the oriented components of an open mesh, by capping their holes. */
#ifndef GEOMETRY_REPAIR_CLOSING_H
#define GEOMETRY_REPAIR_CLOSING_H

#include "geometry/mesh/mesh.h"
#include "geometry/repair/caps.h"
#include "geometry/repair/cracks.h"

typedef struct {
    int first_face, face_count; /* in capped_set.geometry: its own faces, welded, and then its caps */
    double volume;              /* m³ */
    double crack_width;         /* m: a gap up to this mean width was taken for a crack */
    bool had_opening;           /* a hole that was meant to be there has been closed too (holes.h) */
    mesh_cap widest_cap;
} capped_component;

enum { NOT_CAPPED = -1 };

typedef struct {
    cap_builder geometry; /* the faces are wound outward, and have no component number yet */
    LIST(capped_component) components;
    int32_t *component_of_face; /* by given face of the open mesh: an index of `components`, or NOT_CAPPED */
} capped_set;

/* Reads: `open`, whose forests it may compress, and the walls of `box`.
 * Writes: *out, with each component that encloses a volume once it is capped. One that has an opening is left out,
 * unless `close_openings` is set. False if memory ran out. Free it either way. */
bool closing_cap_components(const open_mesh *open, const domain *box, bool close_openings, capped_set *out);

void capped_set_free(const capped_set *set);

#endif
