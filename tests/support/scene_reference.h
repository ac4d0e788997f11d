/* The reference tables of docs/scenes.md, written from the field table. */
#ifndef SUPPORT_SCENE_REFERENCE_H
#define SUPPORT_SCENE_REFERENCE_H

#include <stdio.h>

void reference_write(FILE *out);

#endif
