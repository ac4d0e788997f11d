/* JSON Merge Patch (RFC 7396), for a scene. */
#ifndef SCENE_EDIT_MERGE_PATCH_H
#define SCENE_EDIT_MERGE_PATCH_H

#include "scene/json/findings.h"

#include <cjson/cJSON.h>

/* Both trees are objects that have been through json_sort, and `tree` needs that again afterwards. A material's name in
 * `tree` counts as {"preset": NAME}. Where the patch gives a shape another type, or a pin another kind of selector, the
 * keys that could only be errors go. */
void merge_patch_apply(cJSON *tree, const cJSON *patch, findings *found);

#endif
