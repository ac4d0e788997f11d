/* A scene's files, from one place or else from another. */
#ifndef SCENE_FILE_CHAIN_H
#define SCENE_FILE_CHAIN_H

#include "scene/scene.h"

typedef struct {
    scene_loader *load_first;
    const void *context;       /* of `load_first` */
    const scene_files *others; /* for a name that it does not find; or NULL */
} file_chain;

/* Like `others` in all but where it looks first. `chain` is borrowed. */
scene_files file_chain_source(const file_chain *chain);

#endif
