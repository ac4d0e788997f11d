/* Reads a JSON tree by the field table: checks it, stores its values, and turns it into the resolved scene. */
#ifndef SCENE_READER_READING_H
#define SCENE_READER_READING_H

#include "scene/reader/state.h"

/* `tree` has been through json_sort. The caller frees state->blocks, whatever was found. */
void reading_run(reading *state, cJSON *tree);

void reading_free_blocks(reading_block *blocks);

/* Turns a string into the object that it stands for, in place. */
void reading_expand_shorthand(cJSON *node, const char *key, findings *found);

#endif
