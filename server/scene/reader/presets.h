/* The named materials. */
#ifndef SCENE_READER_PRESETS_H
#define SCENE_READER_PRESETS_H

#include "scene/reader/field.h"

extern const field_choice PRESETS[];

/* The value that a material's preset gives a key. */
field_derivation presets_value;

/* Those below take a scene's tree, which may be NULL, and need not have been checked. */

/* A resolved material writes out every value of its preset, and those would outlive a change of preset. This takes them
 * out again, and leaves the values that differ. A material with only some values is as the user wrote it, and stays.
 * Returns whether it took any out. */
bool presets_forget_values(cJSON *tree);

/* The other preset whose values leave a material's own preset nothing to give, as when only the name has been changed
 * in a resolved scene; or NULL. Wherever the two presets differ, no value is its own preset's, and most are the
 * other's. */
const field_choice *presets_overriding(const cJSON *material);

/* Reports such a material, if it names its preset. `cloth` is a member of the scene's "cloths". */
void presets_refuse_if_overridden(const cJSON *cloth, findings *found);

/* The same, for every cloth. */
void presets_refuse_overridden(const cJSON *tree, findings *found);

#endif
