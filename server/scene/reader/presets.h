/* The named materials. */
#ifndef SCENE_READER_PRESETS_H
#define SCENE_READER_PRESETS_H

#include "scene/reader/field.h"

extern const field_choice PRESETS[];

/* The value that a material's preset gives a key: as one number, and as a warp and a weft where it has those. */
field_derivation presets_value;
field_pair_derivation presets_pair;

/* Whether a resolved scene may have this value, which may be NULL, from this row: as it stands, as the mean of its
 * pair, or as an earlier release had it. */
bool presets_could_give(const preset_value *row, const cJSON *value);

/* Those below take a scene's tree, which may be NULL, and need not have been checked. */

/* A material that release 0.4.0 resolved has every key of that release, and none that is newer. This writes in the
 * newer values that keep its meaning, where its preset would now give others. */
void presets_complete_former(cJSON *tree, findings *found);

/* A resolved material writes out every value of its preset, and those would outlive a change of preset. So they are
 * marked before settings or a patch are applied, and presets_forget_marked must follow. A material with only some
 * values is as the user wrote it, and gets no marks. */
void presets_mark_values(cJSON *tree);

/* Whether a member of the material, which may be NULL, is marked as from a preset that it no longer has. */
bool presets_is_outdated(const cJSON *material, const cJSON *value);

/* Takes out the marked values that the changes have left, so that the preset gives them anew. But a material whose
 * preset is unchanged stays written out if it has a mean or an earlier release's value, which must not change. */
void presets_forget_marked(cJSON *tree, findings *found);

/* Takes out at once all that presets_mark_values would mark. Returns whether there was any. */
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
