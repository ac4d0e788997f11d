#include "solid/cloth/view.h"

static const cloth_mesh *mesh_of(const cloth *fabric) { return fabric->def->shape.mesh; }

int cloth_view_vertex_count(const cloth *fabric) {
    return mesh_of(fabric) ? mesh_of(fabric)->given_vertices : (cloth_is_strip(fabric) ? 2 : 1) * fabric->nodes.count;
}

int cloth_view_triangle_count(const cloth *fabric) {
    return mesh_of(fabric) ? mesh_of(fabric)->given_triangles : cloth_triangle_count(fabric);
}

int cloth_view_node_of_vertex(const cloth *fabric, int vertex) {
    return mesh_of(fabric) ? mesh_of(fabric)->followers[vertex].from : vertex % fabric->nodes.count;
}

int cloth_view_vertex_of_node(const cloth *fabric, int node) {
    return mesh_of(fabric) ? mesh_of(fabric)->given_vertex[node] : node;
}

static cloth_mesh_follower follower_of(const cloth *fabric, int vertex) {
    ASSERT_INDEX(vertex, cloth_view_vertex_count(fabric));
    if (mesh_of(fabric)) return mesh_of(fabric)->followers[vertex];
    return (cloth_mesh_follower){.from = vertex % fabric->nodes.count, .to = vertex % fabric->nodes.count};
}

void cloth_view_position(const cloth *fabric, int vertex, double position[3]) {
    const cloth_mesh_follower follower = follower_of(fabric, vertex);
    const domain *box = fabric->setting.box;
    if (follower.from == CLOTH_MESH_NONE) {
        memcpy(position, fabric->def->positions ? fabric->def->positions[vertex] : follower.offset, sizeof(double[3]));
        return;
    }
    /* This is for a ribbon. In 3D, the loop overwrites it. */
    position[2] = vertex < fabric->nodes.count ? box->cell / 2 : -box->cell / 2;
    for (int axis = 0; axis < box->dimensions; axis++) {
        double from = nodes_coordinate(&fabric->nodes, follower.from, axis),
               to = nodes_coordinate(&fabric->nodes, follower.to, axis);
        position[axis] = box->origin[axis] + from + follower.share * (to - from) + follower.offset[axis];
    }
}

vec3 cloth_view_velocity(const cloth *fabric, int vertex) {
    const cloth_mesh_follower follower = follower_of(fabric, vertex);
    if (follower.from == CLOTH_MESH_NONE) return vec3_all(0);
    vec3 from = vec3_load(fabric->nodes.velocity, follower.from);
    return follower.share == 0 ? from
                               : from + (vec3_load(fabric->nodes.velocity, follower.to) - from) * (float)follower.share;
}

void cloth_view_uv(const cloth *fabric, int vertex, float uv[2]) {
    if (mesh_of(fabric)) {
        memcpy(uv, mesh_of(fabric)->followers[vertex].uv, sizeof(float[2]));
        return;
    }
    cloth_shape_grid_uv(&fabric->def->shape, vertex, uv);
}

void cloth_view_triangle(const cloth *fabric, int index, int corners[3]) {
    if (mesh_of(fabric))
        memcpy(corners, mesh_of(fabric)->given_corners[index], sizeof(int[3]));
    else
        cloth_triangle(fabric, index, corners);
}

float cloth_view_tension(const cloth *fabric, int index) {
    if (mesh_of(fabric)) index = mesh_of(fabric)->triangle_of[index];
    return index == CLOTH_MESH_NONE ? 0 : elastic_triangle_tension(&fabric->elastic, index);
}
