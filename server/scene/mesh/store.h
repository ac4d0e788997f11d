/* The meshes that a scene's definition points to, and the files that they came from. Start one zeroed. */
#ifndef SCENE_MESH_STORE_H
#define SCENE_MESH_STORE_H

#include "base/format/scene_names.h"
#include "scene/host/files.h"
#include "scene/mesh/file.h"
#include "solid/cloth/def/cloth_mesh.h"
#include "world/world.h"

typedef struct {
    mesh_file contents;
    fault flaw;
    bool is_read;
} mesh_store_entry;

typedef struct mesh_store {
    LIST(attachment) files;         /* in the order that they were first named */
    LIST(mesh_store_entry) entries; /* one for each file, until mesh_store_settle */
    LIST(mesh *) meshes;
    LIST(cloth_mesh *) cloth_meshes;
    size_t bytes;
    int vertices, triangles; /* of all the meshes */

    /* Which files are read as stored ones: all, or those that another store has too. Until mesh_store_settle. */
    bool is_stored;
    const struct mesh_store *former;
} mesh_store;

/* Loads a file, unless it has been named before, for a mesh that is borrowed. */
drench_status mesh_store_hold(mesh_store *store, const scene_files *source, const char *name, fault *why);

/* Loads and reads a file, unless it has been named before. *out lasts until the store is next used. */
drench_status mesh_store_read(mesh_store *store, const scene_files *source, const char *name, cloth_mesh_source *out,
                              fault *why);

/* Scales the vertices, and then poses them. *out belongs to the store. */
drench_status mesh_store_place(mesh_store *store, const mesh_arrays *given, double scale, const pose *at,
                               const mesh **out, fault *why);

/* The same, for a cloth. */
drench_status mesh_store_place_cloth(mesh_store *store, const cloth_mesh_source *given, double scale, const pose *at,
                                     const cloth_mesh **out, fault *why);

/* Gives a sheet a cloth mesh, if it needs one (cloth_def_triangulate_sheet). */
drench_status mesh_store_triangulate_sheet(mesh_store *store, cloth_shape *sheet, fault *why);

/* Frees what only the reading of a scene needs. */
void mesh_store_settle(mesh_store *store);

void mesh_store_free(mesh_store *store);

/* Whether both have the same files, with the same bytes. */
bool mesh_store_same_files(const mesh_store *a, const mesh_store *b);

#endif
