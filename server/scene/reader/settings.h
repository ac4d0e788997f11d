/* Changes to a scene's tree by PATH=JSON, made before it is read. */
#ifndef SCENE_READER_SETTINGS_H
#define SCENE_READER_SETTINGS_H

#include "scene/json/findings.h"

#include <cjson/cJSON.h>

/* PATH is keys and list indices, with dots between. Objects on the way are made if they are absent. A value of null
 * removes what is there. */
void settings_apply(cJSON *tree, const char *setting, findings *found);

#endif
