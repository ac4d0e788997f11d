/* An *island* is a set of deformable solids that contacts or volume rows join, directly or through others. Its solids
 * take their substeps together, and each island at its own pace. A rigid solid joins nothing, since no impulse moves
 * it.
 *
 * An island is named by its *root*: the lowest index, in solid_set's `deformable`, of its solids.
 *
 * Reads: the contacts. Writes: only itself, which is scratch for an interval. */
#ifndef DYNAMICS_CONTACT_ISLANDS_H
#define DYNAMICS_CONTACT_ISLANDS_H

#include "collision/contact.h"
#include "collision/swept_mesh.h"

/* The members and the contacts of an island are each a linked list, which ends with -1. Start one zeroed. */
typedef struct {
    LIST(int32_t) root;             /* by solid */
    LIST(int32_t) next_solid;       /* by solid. A list starts at its root. */
    LIST(int32_t) last_contact;     /* by root */
    LIST(int32_t) previous_contact; /* by contact */
} island_set;

/* False if memory ran out. */
bool islands_build(island_set *islands, const swept_mesh *swept, const contact_list *contacts);
void islands_free(island_set *islands);

#endif
