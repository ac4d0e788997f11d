/* Reads the values that have no keys of their own. `target` is NULL for one that is not stored. */
#ifndef SCENE_READER_VALUES_H
#define SCENE_READER_VALUES_H

#include "scene/reader/state.h"

void reading_number(reading *state, const field *row, const cJSON *node, void *target, const place *at);
void reading_pair(reading *state, const field *row, const cJSON *node, double *target, const place *at);
void reading_vector(reading *state, const field *row, const cJSON *node, double *target, const place *at);
void reading_text(reading *state, const field *row, const cJSON *node, const place *at);
void reading_any(reading *state, const cJSON *node, const place *at);
void reading_flags(reading *state, const field *row, const cJSON *node, unsigned *target, const place *at);

/* The choice that `node` names, even if it is refused; NULL if it names none. */
const field_choice *reading_choice(reading *state, const field_choice *choices, const cJSON *node, const place *at);

/* Reports that `node` is not `wanted`, which is such as "a number". */
void reading_mismatch(reading *state, const cJSON *node, const char *wanted, const place *at);

#endif
