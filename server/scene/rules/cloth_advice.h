/* Advice on making a cloth cheaper to simulate, for warnings and for `drench validate`. */
#ifndef SCENE_RULES_CLOTH_ADVICE_H
#define SCENE_RULES_CLOTH_ADVICE_H

#include "solid/cloth/cost.h"

enum { CLOTH_ADVICE_LINES = 2 };

/* Ways to halve a cloth's work, or better, each enough by itself. None changes its material, and so its behaviour. */
typedef struct {
    char lines[CLOTH_ADVICE_LINES][160];
    int count;
} cloth_advice;

cloth_advice cloth_advise(const cloth_def *def, const cloth_cost *cost);

#endif
