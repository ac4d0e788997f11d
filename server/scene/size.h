/* What a scene's run will take, as `validate` reports it. */
#ifndef SCENE_SIZE_H
#define SCENE_SIZE_H

#include "scene/scene.h"
#include "solid/cloth/cost.h"

enum { SIZE_MOST_ADVICE = 3 };

/* Ways to halve a cloth's work, or better, each enough by itself. */
typedef struct {
    char lines[SIZE_MOST_ADVICE][160];
    int count;
} size_advice;

size_advice size_advise(const cloth_def *def, const cloth_cost *cost);

/* The caller deletes it; NULL if memory ran out. */
cJSON *size_json(const scene *parsed);

#endif
