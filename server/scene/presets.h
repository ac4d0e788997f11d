/* The named materials. */
#ifndef SCENE_PRESETS_H
#define SCENE_PRESETS_H

#include "scene/field.h"

extern const field_choice PRESETS[];

/* The value that a material's preset gives a key. */
field_derivation presets_value;

#endif
