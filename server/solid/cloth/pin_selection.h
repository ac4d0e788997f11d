/* Which nodes a cloth's pins hold (solid/pins.h): at the start, and after an edit.
 *
 * A pin *continues* through an edit if the former definition had one with its name and its selector. It keeps its
 * nodes, and its path carries on from where it is. Any other pin takes the nodes that it selects where they are now. A
 * node that several pins want goes to the first by name. */
#ifndef SOLID_CLOTH_PIN_SELECTION_H
#define SOLID_CLOTH_PIN_SELECTION_H

#include "solid/cloth/def/cloth_def.h"
#include "solid/pins.h"

typedef struct {
    const cloth_def *def;
    const cloth_def *former;   /* NULL at the start */
    const double (*places)[3]; /* m: where each node is now, in scene coordinates */
    double time, frame_seconds;
} pin_request;

/* Replaces `pins`, which must be those of the former definition, or all zero, and marks the free nodes. False if memory
 * ran out; `pins` can then only be freed. */
bool pin_selection_apply(const pin_request *request, pin_set *pins, node_set *nodes);

#endif
