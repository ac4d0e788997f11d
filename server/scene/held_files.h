/* A scene's files, from memory. */
#ifndef SCENE_HELD_FILES_H
#define SCENE_HELD_FILES_H

#include "scene/scene.h"

typedef struct {
    const attachment *at;
    int count;
} held_files;

/* Its context is a held_files. */
scene_loader held_files_load;

#endif
