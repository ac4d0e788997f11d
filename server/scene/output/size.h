/* What a scene's run will take, as `validate` reports it. */
#ifndef SCENE_OUTPUT_SIZE_H
#define SCENE_OUTPUT_SIZE_H

#include "scene/scene.h"

/* The caller deletes it; NULL if memory ran out. */
cJSON *size_json(const scene *parsed);

#endif
