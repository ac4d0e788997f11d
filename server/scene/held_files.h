/* A scene's files, from memory. */
#ifndef SCENE_HELD_FILES_H
#define SCENE_HELD_FILES_H

#include "scene/scene.h"

typedef struct {
    const attachment *at;
    int count;
    const scene_files *others; /* for any other name; or NULL */
} held_files;

/* Like `others` in all but where it looks first. `held` is borrowed. */
scene_files held_files_source(const held_files *held);

#endif
