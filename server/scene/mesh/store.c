#include "scene/mesh/store.h"

#include <math.h>
#include <string.h>

static const double FARTHEST = 1e12; /* m: far enough for a mesh in the wrong unit to get its warning */

static drench_status add_file(mesh_store *store, const scene_files *source, const char *name, fault *why) {
    int count = store->files.count;
    bool room = list_reserve(&store->files, count + 1) && list_reserve(&store->entries, count + 1);
    attachment file = {.name = room ? strdup(name) : NULL};
    if (!file.name) return fault_no_memory(why, "a mesh");
    mesh_store_entry entry = {0};
    if (store->bytes <= MESH_FILE_MAX_BYTES)
        entry.flaw.status = source->load(source->context, name, MESH_FILE_MAX_BYTES, &file, &entry.flaw);
    if (entry.flaw.status == DRENCH_OK) store->bytes += file.size;
    if (store->bytes > MESH_FILE_MAX_BYTES)
        fault_set(&entry.flaw, DRENCH_INVALID, "the scene's files come to more than the limit of %d MiB",
                  MESH_FILE_MAX_BYTES >> 20);
    store->files.at[store->files.count++] = file;
    store->entries.at[store->entries.count++] = entry;
    return DRENCH_OK;
}

static int index_of(const mesh_store *store, const char *name) {
    int index = 0;
    while (index < store->files.count && strcmp(store->files.at[index].name, name) != 0) index++;
    return index;
}

drench_status mesh_store_hold(mesh_store *store, const scene_files *source, const char *name, fault *why) {
    const int index = index_of(store, name);
    if (index == store->files.count && add_file(store, source, name, why) != DRENCH_OK) return why->status;
    *why = store->entries.at[index].flaw;
    return why->status;
}

drench_status mesh_store_read(mesh_store *store, const scene_files *source, const char *name, cloth_mesh_source *out,
                              fault *why) {
    if (mesh_store_hold(store, source, name, why) != DRENCH_OK) return why->status;
    const int index = index_of(store, name);
    mesh_store_entry *entry = &store->entries.at[index];
    mesh_file *file = &entry->contents;
    const bool is_stored =
        store->is_stored || (store->former && index_of(store->former, name) < store->former->files.count);
    if (!entry->is_read)
        entry->flaw.status = (is_stored ? mesh_file_read_stored : mesh_file_read)(
            store->files.at[index].bytes, store->files.at[index].size, file, &entry->flaw);
    entry->is_read = true;
    *out = (cloth_mesh_source){
        .arrays = {file->vertices.at, file->triangles.at, file->vertices.count / 3, file->triangles.count / 3},
        .uvs = file->corner_uvs.count > 0 ? file->uvs.at : NULL,
        .corner_uvs = file->corner_uvs.count > 0 ? file->corner_uvs.at : NULL};
    *why = entry->flaw;
    return why->status;
}

static drench_status place_vertices(const mesh_arrays *given, double scale, const pose *at, double *placed,
                                    fault *why) {
    for (int i = 0; i < given->vertex_count; i++, placed += 3) {
        const double *vertex = given->vertices + 3 * i;
        pose_apply(at, (double[3]){scale * vertex[0], scale * vertex[1], scale * vertex[2]}, placed);
        if (fabs(placed[0]) > FARTHEST || fabs(placed[1]) > FARTHEST || fabs(placed[2]) > FARTHEST)
            return fault_set(why, DRENCH_INVALID, "once placed, a vertex is beyond the limit of %g m: lower the scale",
                             FARTHEST);
    }
    return DRENCH_OK;
}

/* The caller frees *placed, whether or not this succeeds. */
static drench_status admit(mesh_store *store, const mesh_arrays *given, double scale, const pose *at, double **placed,
                           fault *why) {
    *placed = NULL;
    if (given->triangle_count > MESH_FILE_MAX_TRIANGLES - store->triangles ||
        given->vertex_count > MESH_FILE_MAX_VERTICES - store->vertices)
        return fault_set(why, DRENCH_INVALID,
                         "with this one, the scene's meshes pass the limit of %d triangles or %d vertices",
                         MESH_FILE_MAX_TRIANGLES, MESH_FILE_MAX_VERTICES);
    store->triangles += given->triangle_count;
    store->vertices += given->vertex_count;
    // NOLINTBEGIN(bugprone-sizeof-expression): the items are pointers
    bool room = list_reserve(&store->meshes, store->meshes.count + 1) &&
                list_reserve(&store->cloth_meshes, store->cloth_meshes.count + 1);
    // NOLINTEND(bugprone-sizeof-expression)
    *placed = room ? calloc(given->vertex_count, sizeof(double[3])) : NULL;
    return *placed ? place_vertices(given, scale, at, *placed, why) : fault_no_memory(why, "a mesh");
}

drench_status mesh_store_place(mesh_store *store, const mesh_arrays *given, double scale, const pose *at,
                               const mesh **out, fault *why) {
    double *vertices;
    mesh *made = NULL;
    drench_status status = admit(store, given, scale, at, &vertices, why);
    mesh_arrays placed = {vertices, given->triangles, given->vertex_count, given->triangle_count};
    if (status == DRENCH_OK) status = mesh_create(&placed, &made, why);
    if (status == DRENCH_OK) *out = store->meshes.at[store->meshes.count++] = made;
    free(vertices);
    return status;
}

drench_status mesh_store_place_cloth(mesh_store *store, const cloth_mesh_source *given, double scale, const pose *at,
                                     const cloth_mesh **out, fault *why) {
    double *vertices;
    cloth_mesh *made = NULL;
    drench_status status = admit(store, &given->arrays, scale, at, &vertices, why);
    cloth_mesh_source placed = *given;
    placed.arrays.vertices = vertices;
    if (status == DRENCH_OK) status = cloth_mesh_create(&placed, &made, why);
    if (status == DRENCH_OK) *out = store->cloth_meshes.at[store->cloth_meshes.count++] = made;
    free(vertices);
    return status;
}

drench_status mesh_store_triangulate_sheet(mesh_store *store, cloth_shape *sheet, fault *why) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (!list_reserve(&store->cloth_meshes, store->cloth_meshes.count + 1)) return fault_no_memory(why, "a sheet");
    cloth_mesh *made;
    drench_status status = cloth_def_triangulate_sheet(sheet, &made, why);
    if (made) sheet->mesh = store->cloth_meshes.at[store->cloth_meshes.count++] = made;
    return status;
}

void mesh_store_settle(mesh_store *store) {
    store->former = NULL;
    while (store->entries.count > 0) mesh_file_clear(&store->entries.at[--store->entries.count].contents);
}

void mesh_store_free(mesh_store *store) {
    mesh_store_settle(store);
    for (int i = 0; i < store->meshes.count; i++) mesh_destroy(store->meshes.at[i]);
    for (int i = 0; i < store->cloth_meshes.count; i++) cloth_mesh_destroy(store->cloth_meshes.at[i]);
    for (int i = 0; i < store->files.count; i++) {
        free(store->files.at[i].name);
        free(store->files.at[i].bytes);
    }
    list_free(&store->files);
    list_free(&store->entries);
    list_free(&store->meshes);
    list_free(&store->cloth_meshes);
}

bool mesh_store_same_files(const mesh_store *a, const mesh_store *b) {
    bool same = a->files.count == b->files.count;
    for (int i = 0; same && i < a->files.count; i++) {
        const attachment *first = &a->files.at[i], *second = &b->files.at[i];
        same = strcmp(first->name, second->name) == 0 && first->size == second->size &&
               memcmp(first->bytes, second->bytes, first->size) == 0;
    }
    return same;
}
