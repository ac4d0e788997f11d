/* What is known so far while one scene is being read. The reader and the rules share it. */
#ifndef SCENE_READER_STATE_H
#define SCENE_READER_STATE_H

#include "scene/mesh/store.h"
#include "scene/reader/field.h"

/* The allocations that a definition points into. */
typedef struct reading_block reading_block;

struct reading {
    findings *found;
    world_def *def;
    reading_block *blocks;
    const scene_files *files; /* NULL if none may be read */
    mesh_store *meshes;
    const world_def *former; /* unless NULL, what this is an edit or a variant of */
    bool accepted;    /* it or its run was taken on before, so liquid or a probe that comes to nothing is no error */
    bool edited;      /* the run has begun, so how it starts is not checked again */
    int dimensions;   /* 2 or 3; 0 while domain.size does not say, and then vectors of either length pass */
    bool has_domain;  /* def->domain has its cells, cell and origin */
    bool lacks_weave; /* the cloth that is being read is a mesh with no usable UVs */
    double cloth_vertices; /* so far, in the whole scene */
    int motion_keys;       /* so far, in the whole scene */
};

#endif
