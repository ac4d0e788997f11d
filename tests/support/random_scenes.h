/* Tiny, harsh scenes of cloth, with liquid and without, each made from a seed. Any run of RANDOM_SCENE_KINDS seeds has
 * every family of scene once in 2D and once in 3D. None asks the impossible: liquid always has somewhere to go. */
#ifndef SUPPORT_RANDOM_SCENES_H
#define SUPPORT_RANDOM_SCENES_H

#include <stdint.h>

enum { RANDOM_SCENE_KINDS = 28 };

/* The scene's JSON, whose name gives its family. The caller frees it. */
char *random_scene(uint64_t seed);

#endif
