/* Dry scenes of cloth from 1 cm to 100 m across, each made from a seed: strips, sheets and meshes of every preset,
 * coarse and fine, some with a warp and a weft of their own of up to 10⁷ N/m. They start clear of everything, and their
 * motions are such as support/energy_audit.h can account for.
 *
 * The seed's remainders by 7, 8 and 5 give the family, the preset and the kind of shape. So any run of DRY_SCENE_KINDS
 * seeds has each of those, and any run of 280 has every combination. */
#ifndef SUPPORT_DRY_SCENES_H
#define SUPPORT_DRY_SCENES_H

#include <stdint.h>

enum { DRY_SCENE_KINDS = 8 };

/* The scene's JSON, whose name describes it. The caller frees it. */
char *dry_scene(uint64_t seed);

#endif
