/* The surface that a frame shows: a sheet as it is, a strip as a ribbon, and a mesh as it was given. */
#include "solid/cloth/shown.h"

static const cloth_mesh *pattern_of(const cloth *fabric) { return fabric->def->shape.mesh; }

int shown_vertex_count(const cloth *fabric) {
    return pattern_of(fabric) ? pattern_of(fabric)->given_vertices : cloth_surface_vertices(fabric);
}

int shown_triangle_count(const cloth *fabric) {
    return pattern_of(fabric) ? pattern_of(fabric)->given_triangles : cloth_triangle_count(fabric);
}

int shown_source(const cloth *fabric, int shown) {
    return pattern_of(fabric) ? pattern_of(fabric)->followers[shown].from : shown % fabric->nodes.count;
}

int shown_bearer(const cloth *fabric, int vertex) {
    return pattern_of(fabric) ? pattern_of(fabric)->given_vertex[vertex] : vertex;
}

static cloth_mesh_follower follower_of(const cloth *fabric, int shown) {
    if (pattern_of(fabric)) return pattern_of(fabric)->followers[shown];
    return (cloth_mesh_follower){.from = shown % fabric->nodes.count, .to = shown % fabric->nodes.count};
}

void shown_position(const cloth *fabric, int shown, double position[3]) {
    const cloth_mesh_follower follower = follower_of(fabric, shown);
    const domain *box = fabric->setting.box;
    if (follower.from == CLOTH_MESH_NONE) {
        memcpy(position, fabric->def->positions ? fabric->def->positions[shown] : follower.offset, sizeof(double[3]));
        return;
    }
    position[2] = shown < fabric->nodes.count ? box->cell / 2 : -box->cell / 2;
    for (int axis = 0; axis < box->dimensions; axis++) {
        double from = nodes_coordinate(&fabric->nodes, follower.from, axis),
               to = nodes_coordinate(&fabric->nodes, follower.to, axis);
        position[axis] = box->origin[axis] + from + follower.share * (to - from) + follower.offset[axis];
    }
}

vec3 shown_velocity(const cloth *fabric, int shown) {
    const cloth_mesh_follower follower = follower_of(fabric, shown);
    if (follower.from == CLOTH_MESH_NONE) return vec3_all(0);
    vec3 from = vec3_load(fabric->nodes.velocity, follower.from);
    return follower.share == 0 ? from
                               : from + (vec3_load(fabric->nodes.velocity, follower.to) - from) * (float)follower.share;
}

void shown_uv(const cloth *fabric, int shown, float uv[2]) {
    if (pattern_of(fabric)) {
        memcpy(uv, pattern_of(fabric)->followers[shown].uv, sizeof(float[2]));
        return;
    }
    int row = shown / fabric->columns;
    uv[0] = (float)(shown % fabric->columns) / (float)(fabric->columns - 1);
    uv[1] = (float)row / (float)(cloth_surface_rows(fabric) - 1);
}

void shown_triangle(const cloth *fabric, int index, int corners[3]) {
    if (pattern_of(fabric))
        memcpy(corners, pattern_of(fabric)->given_corners[index], sizeof(int[3]));
    else
        cloth_triangle(fabric, index, corners);
}

float shown_tension(const cloth *fabric, int index) {
    if (pattern_of(fabric)) index = pattern_of(fabric)->triangle_of[index];
    return index == CLOTH_MESH_NONE ? 0 : cloth_triangle_tension(fabric, index);
}
