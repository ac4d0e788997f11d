/* Finds the known name that is nearest to a mistyped one. */
#ifndef SCENE_TEXT_SPELLING_H
#define SCENE_TEXT_SPELLING_H

/* Start it with `typed` alone, and offer it each known name. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while none is near */
    int cost;
} spelling;

/* A name is near if about a third of it differs at most, or if one of the two holds the other. `name` is kept. */
void spelling_offer(spelling *guess, const char *name);

#endif
