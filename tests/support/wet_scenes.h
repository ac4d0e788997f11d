/* Scenes of water on cloth from 1 cm to 100 m across, each made from a seed: strips, sheets and meshes of every preset,
 * some as stiff membranes, under thin and deep water, driven and not. Most have no walls, so that every load is seen.
 *
 * The seed's remainders by 7, 9 and 5 give the family, the preset and the kind of shape. So any run of WET_SCENE_KINDS
 * seeds has each of those, and any run of 315 has every combination. */
#ifndef SUPPORT_WET_SCENES_H
#define SUPPORT_WET_SCENES_H

#include <stdint.h>

enum { WET_SCENE_KINDS = 9 };

/* The scene's JSON, whose name describes it. The caller frees it. */
char *wet_scene(uint64_t seed);

#endif
