/* Choosing the particles that a viewer with max_particles gets. */
#ifndef NET_SAMPLE_H
#define NET_SAMPLE_H

#include <stdint.h>

/* Writes to `rows`, in order, the `wanted` rows whose ids rank first, for 0 < wanted < count. A rank is a hash of the
 * id alone, so the choice is spread evenly through the liquid, and changes only as particles come and go. */
void sample_choose(const int64_t *ids, int count, int wanted, int32_t *rows);

#endif
