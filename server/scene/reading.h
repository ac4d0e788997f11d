/* Reads a JSON tree by the field table: checks it, stores its values, and turns it into the resolved scene. */
#ifndef SCENE_READING_H
#define SCENE_READING_H

#include "scene/field.h"
#include "scene/mesh_store.h"

/* The allocations that a definition points into. */
typedef struct reading_block reading_block;

struct reading {
    findings *found;
    world_def *def;
    reading_block *blocks;
    const scene_files *files; /* NULL if none may be read */
    mesh_store *meshes;
    const world_def *former; /* unless NULL, what this is an edit or a variant of */
    bool accepted;   /* it or its run was taken on before, so liquid or a probe that comes to nothing is no error */
    bool edited;     /* the run has begun, so how it starts is not checked again */
    int dimensions;  /* 2 or 3; 0 while domain.size does not say, and then vectors of either length pass */
    bool has_domain; /* def->domain has its cells, cell and origin */
    double cloth_vertices; /* so far, in the whole scene */
    int motion_keys;       /* so far, in the whole scene */
};

/* `tree` has been through json_sort. The caller frees state->blocks, whatever was found. */
void reading_run(reading *state, cJSON *tree);

void reading_free_blocks(reading_block *blocks);

/* Turns a string into the object that it stands for, in place. */
void reading_expand_shorthand(cJSON *node, const char *key, findings *found);

#endif
