/* Making a cloth, and editing it. */
#include "base/list.h"
#include "solid/cloth/shell.h"

enum { OWN_ARRAYS = 36 };

static void place_arrays(cloth *fabric) {
    float **triples[] = {fabric->last_extension, fabric->pull[0],   fabric->pull[1],   fabric->pull[2],
                         fabric->moment[0],      fabric->moment[1], fabric->moment[2], fabric->bending,
                         fabric->wrinkle[0],     fabric->wrinkle[1]};
    int next = 0;
    for (size_t i = 0; i < sizeof triples / sizeof *triples; i++)
        for (int axis = 0; axis < 3; axis++) triples[i][axis] = nodes_extra_array(&fabric->nodes, next++);
    for (int along = 0; along < 2; along++) {
        fabric->stretch_share[along] = nodes_extra_array(&fabric->nodes, next++);
        fabric->flex_share[along] = nodes_extra_array(&fabric->nodes, next++);
    }
    fabric->area = nodes_extra_array(&fabric->nodes, next++);
    fabric->cell_share = nodes_extra_array(&fabric->nodes, next++);
    ASSERT(next == OWN_ARRAYS);
}

static bool allocate_arrays(cloth *fabric) {
    if (!nodes_init(&fabric->nodes, cloth_def_vertex_count(fabric->def), fabric->columns, OWN_ARRAYS,
                    fabric->setting.box))
        return false;
    place_arrays(fabric);
    fabric->partials = memory_allocate((size_t)nodes_chunks(&fabric->nodes), sizeof *fabric->partials);
    fabric->triangles = memory_allocate((size_t)cloth_triangle_count(fabric), sizeof *fabric->triangles);
    fabric->rest = memory_allocate((size_t)fabric->nodes.count, sizeof *fabric->rest);
    return fabric->partials && fabric->triangles && fabric->rest;
}

static bool lay_out(cloth *fabric) {
    if (fabric->def->shape.mesh) return (fabric->shell = shell_create(fabric->def)) && shell_attach(fabric);
    weave_lay_out(fabric);
    return true;
}

bool cloth_init(cloth *fabric, const cloth_def *def, const cloth_setting *setting) {
    *fabric =
        (cloth){.def = def, .setting = *setting, .columns = def->shape.resolution[0], .rows = def->shape.resolution[1]};
    double(*start)[3] = memory_allocate((size_t)cloth_def_vertex_count(def), sizeof *start);
    bool made = start && allocate_arrays(fabric) && lay_out(fabric);
    if (made) {
        for (int i = 0; i < cloth_triangle_count(fabric); i++) cloth_triangle(fabric, i, fabric->triangles[i]);
        for (int vertex = 0; vertex < fabric->nodes.count; vertex++)
            fabric->rest[vertex] = cloth_rest_point(fabric, vertex);
        cloth_def_start_positions(def, start);
        for (int vertex = 0; vertex < fabric->nodes.count; vertex++)
            for (int axis = 0; axis < setting->box->dimensions; axis++)
                fabric->nodes.position[axis][vertex] =
                    nodes_to_fixed(&fabric->nodes, start[vertex][axis] - setting->box->origin[axis]);
        made = pins_take_hold(fabric, NULL, (const double(*)[3])start, 0);
    }
    memory_free(start);
    return made;
}

/* Its springs start afresh, as after an interval that was taken back. A mesh's hinges keep how they share their bends.
 */
static bool lay_out_again(cloth *fabric) {
    shell *former = fabric->shell;
    fabric->shell = NULL;
    fabric->nodes.last_substep = 0;
    const bool made = lay_out(fabric);
    for (int i = 0; made && former && i < former->hinge_count; i++)
        fabric->shell->hinges[i].tilt = former->hinges[i].tilt;
    shell_destroy(former);
    return made;
}

bool cloth_edit(cloth *fabric, const cloth_def *next, const cloth_setting *setting, double time) {
    const cloth_def *former = fabric->def;
    fabric->def = next;
    fabric->setting = *setting;
    if (fabric->shell) fabric->shell->pattern = next->shape.mesh;
    if (!cloth_def_same_material(former, next) && !lay_out_again(fabric)) return false;
    double(*places)[3] = memory_allocate((size_t)fabric->nodes.count, sizeof *places);
    for (int vertex = 0; places && vertex < fabric->nodes.count; vertex++)
        for (int axis = 0; axis < 3; axis++)
            places[vertex][axis] = setting->box->origin[axis] + nodes_coordinate(&fabric->nodes, vertex, axis);
    const bool made = places && pins_take_hold(fabric, former, (const double(*)[3])places, time);
    memory_free(places);
    fabric->nodes.frozen &= fabric->pins.rows.count == 0;
    return made;
}

void cloth_free(cloth *fabric) {
    shell_destroy(fabric->shell);
    nodes_free(&fabric->nodes);
    memory_free(fabric->triangles);
    memory_free(fabric->rest);
    memory_free(fabric->partials);
    pins_free(&fabric->pins);
}
