#include "scene/mesh/face.h"

drench_status mesh_face_add_corner(mesh_face *face, const mesh_file *file, int32_t vertex, int32_t uv, fault *why) {
    if (file->triangles.count / 3 + face->vertices.count - 1 > MESH_FILE_MAX_TRIANGLES)
        return fault_set(why, DRENCH_INVALID, "the file has more than the limit of %d triangles",
                         MESH_FILE_MAX_TRIANGLES);
    return list_push(&face->vertices, vertex) && list_push(&face->uvs, uv) ? DRENCH_OK : fault_no_memory(why, "a mesh");
}

drench_status mesh_face_finish(mesh_face *face, mesh_file *file, fault *why) {
    const int count = face->vertices.count;
    face->vertices.count = face->uvs.count = 0;
    if (count < 3) return fault_set(why, DRENCH_INVALID, "a face needs at least 3 corners, and this has %d", count);
    drench_status status = mesh_polygon_split(&face->polygon, file->vertices.at, face->vertices.at, count);
    if (status == DRENCH_INVALID)
        return fault_set(why, status,
                         "the concave faces up to this one, of %d corners, are too intricate to split quickly: export "
                         "the mesh as triangles",
                         count);
    bool ok = status == DRENCH_OK;
    for (int i = 0; ok && i < 3 * (count - 2); i++) {
        const int corner = face->polygon.triangles.at[i];
        ok = list_push(&file->triangles, face->vertices.at[corner]) &&
             (!face->has_uvs || list_push(&file->corner_uvs, face->uvs.at[corner]));
    }
    return ok ? DRENCH_OK : fault_no_memory(why, "a mesh");
}

void mesh_face_clear(mesh_face *face) {
    list_free(&face->vertices);
    list_free(&face->uvs);
    mesh_polygon_clear(&face->polygon);
}
