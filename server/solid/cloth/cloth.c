/* Making a cloth, editing it, measuring it and serializing it. */
#include "solid/cloth/cloth.h"

#include "solid/cloth/pin_selection.h"

/* Among the nodes' extra arrays. */
enum { AREA_ARRAY, FIRST_MODEL_ARRAY };

static bool uses_fem(const cloth *fabric) { return fabric->elastic.methods == &FEM_METHODS; }

/* ---- Making and editing ---- */

static bool make_nodes_and_model(cloth *fabric) {
    const cloth_shape *shape = &fabric->def->shape;
    node_set *nodes = &fabric->nodes;
    const int overreach = shape->mesh ? 0 : shape->resolution[0];
    const int arrays = FIRST_MODEL_ARRAY + (shape->mesh ? FEM_NODE_ARRAYS : SPRINGS_NODE_ARRAYS);
    if (!nodes_init(nodes, cloth_def_vertex_count(fabric->def), overreach, arrays, fabric->setting.box)) return false;
    fabric->area = nodes_extra_array(nodes, AREA_ARRAY);
    if (shape->mesh) {
        fabric->elastic = (elastic_model){&FEM_METHODS, &fabric->fem};
        return fem_init(&fabric->fem, nodes, FIRST_MODEL_ARRAY);
    }
    fabric->elastic = (elastic_model){&SPRINGS_METHODS, &fabric->springs};
    return springs_init(&fabric->springs, nodes, FIRST_MODEL_ARRAY, shape);
}

/* The elastic forces then start afresh, as after a rewind. */
static bool set_material(cloth *fabric) {
    fabric->nodes.last_substep = 0;
    if (uses_fem(fabric)) return fem_set_material(&fabric->fem, fabric->def, fabric->area);
    springs_set_material(&fabric->springs, fabric->def, domain_depth(fabric->setting.box), fabric->area);
    return true;
}

/* After set_material, and after any edit. */
static void bound_slip(cloth *fabric) {
    if (uses_fem(fabric)) return;
    springs_bound_slip(&fabric->springs, fabric->setting.frame_seconds,
                       fabric->setting.blow / fabric->def->material.density);
}

static bool make_surface_arrays(cloth *fabric) {
    const cloth_shape *shape = &fabric->def->shape;
    const int count = cloth_shape_triangle_count(shape);
    fabric->triangles = memory_allocate((size_t)count, sizeof *fabric->triangles);
    fabric->rest = memory_allocate((size_t)fabric->nodes.count, sizeof *fabric->rest);
    if (!fabric->triangles || !fabric->rest) return false;
    for (int i = 0; i < count; i++) cloth_shape_triangle(shape, i, fabric->triangles[i]);
    if (shape->mesh)
        fem_rest_shape(fabric->def, fabric->rest);
    else
        springs_rest_shape(&fabric->springs, shape, fabric->rest);
    return true;
}

/* The views point into the definition and the setting, which an edit replaces. */
static void renew_views(cloth *fabric) {
    const cloth_def *def = fabric->def;
    const cloth_mesh *welded = def->shape.mesh;
    fabric->surface =
        (deformable_surface){.nodes = &fabric->nodes,
                             .triangles = (const int32_t(*)[3])fabric->triangles,
                             .triangle_count = cloth_shape_triangle_count(&def->shape),
                             .is_ribbon = def->shape.type == CLOTH_STRIP,
                             .rest = fabric->rest,
                             .area = fabric->area,
                             .edge = welded ? fem_typical_edge(def) : spring_grid_typical_edge(&fabric->springs.grid),
                             .piece_ends = welded ? welded->piece_ends : &fabric->nodes.count,
                             .piece_count = welded ? welded->piece_count : 1};
    fabric->substrate = (moisture_substrate){.def = def,
                                             .nodes = &fabric->nodes,
                                             .surface = &fabric->surface,
                                             .elastic = &fabric->elastic,
                                             .gravity = fabric->setting.gravity,
                                             .ribbon_width = domain_depth(fabric->setting.box)};
}

/* At the start, when `former` is NULL, this puts the nodes in their places first. */
static bool select_pins(cloth *fabric, const cloth_def *former, double time) {
    node_set *nodes = &fabric->nodes;
    const domain *box = fabric->setting.box;
    double(*places)[3] = memory_allocate((size_t)nodes->count, sizeof *places);
    if (!places) return false;
    if (former) {
        /* A pinned node cannot slip. So a new pin takes it to its place on the threads, or they would be strained. */
        const spring_model *springs = &fabric->springs;
        for (int node = 0; node < nodes->count; node++) {
            const vec3 slip =
                uses_fem(fabric) ? vec3_all(0) : threads_slip(&springs->threads, &springs->grid, nodes, node);
            for (int axis = 0; axis < 3; axis++)
                places[node][axis] = box->origin[axis] + nodes_coordinate(nodes, node, axis) + slip[axis];
        }
    } else {
        cloth_def_start_positions(fabric->def, places);
        for (int node = 0; node < nodes->count; node++)
            for (int axis = 0; axis < box->dimensions; axis++)
                nodes->position[axis][node] = nodes_to_fixed(nodes, places[node][axis] - box->origin[axis]);
    }
    const pin_request request = {fabric->def, former, (const double(*)[3])places, time, fabric->setting.frame_seconds};
    const bool made = pin_selection_apply(&request, &fabric->pins, nodes);
    memory_free(places);
    return made;
}

bool cloth_init(cloth *fabric, const cloth_def *def, const cloth_setting *setting) {
    *fabric = (cloth){.def = def, .setting = *setting};
    if (!make_nodes_and_model(fabric) || !set_material(fabric) || !make_surface_arrays(fabric)) return false;
    bound_slip(fabric);
    renew_views(fabric);
    return damping_init(&fabric->damping, &fabric->nodes) && select_pins(fabric, NULL, 0);
}

bool cloth_edit(cloth *fabric, const cloth_def *next, const cloth_setting *setting, double time) {
    ASSERT(cloth_def_vertex_count(next) == fabric->nodes.count);
    const cloth_def *former = fabric->def;
    fabric->def = next;
    fabric->setting = *setting;
    renew_views(fabric);
    if (!cloth_def_same_material(former, next) && !set_material(fabric)) return false;
    bound_slip(fabric);
    const bool made = select_pins(fabric, former, time);
    /* A pin can bring back a cloth that has left the domain. */
    fabric->nodes.frozen &= fabric->pins.rows.count == 0;
    return made;
}

void cloth_free(cloth *fabric) {
    if (uses_fem(fabric))
        fem_free(&fabric->fem);
    else
        springs_free(&fabric->springs);
    damping_free(&fabric->damping);
    memory_free(fabric->triangles);
    memory_free(fabric->rest);
    pins_free(&fabric->pins);
    nodes_free(&fabric->nodes);
}

/* ---- Measurements ---- */

double cloth_max_strain(const cloth *fabric) {
    float most = -1;
    for (int index = 0; index < cloth_triangle_count(fabric); index++)
        most = float_max(most, elastic_triangle_strains(&fabric->elastic, index).most);
    return most;
}

double cloth_elastic_energy(const cloth *fabric) {
    /* Both builds of a kernel give the same bytes, so it may take the quicker. */
    return fabric->elastic.methods->energy(fabric->elastic.self, &(compute){.avx2 = compute_has_avx2()});
}

/* ---- Saved states ---- */

static void serialize_warm_start(cloth *fabric, snapshot *state) {
    node_set *nodes = &fabric->nodes;
    float unused = 0; /* the format has a stiffening for every cloth, but only springs have one */
    float *stiffening = uses_fem(fabric) ? &unused : &fabric->springs.stretch.stiffening;
    snapshot_array(state, "steps", SNAPSHOT_COUNTS, SNAPSHOT_ONE(fabric->steps));
    snapshot_array(state, "stiffening", SNAPSHOT_FLOATS, SNAPSHOT_ONE(*stiffening));
    snapshot_array(state, "last_substep", SNAPSHOT_FLOATS, SNAPSHOT_ONE(nodes->last_substep));
    snapshot_array(state, "contact_force", SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(nodes->contact_force, nodes->count));
    elastic_serialize_arrays(state, (const char *[]){"normal.x", "normal.y", "normal.z"}, nodes->normal, nodes->count);
    fabric->elastic.methods->serialize_warm_start(fabric->elastic.self, state);
}

void cloth_serialize(cloth *fabric, snapshot *state) {
    snapshot_enter(state, "cloths.%s.", fabric->def->name);
    nodes_serialize(&fabric->nodes, fabric->setting.box, state);
    pins_serialize_rows(&fabric->pins, &fabric->nodes, state);
    if (snapshot_is_warm(state)) serialize_warm_start(fabric, state);
    for (int pin = 0; pin < fabric->def->pin_count; pin++) {
        snapshot_enter(state, "cloths.%s.pins.%s.", fabric->def->name, fabric->def->pins[pin].name);
        trajectory_serialize(&fabric->pins.pins[pin].path, state);
    }
}
