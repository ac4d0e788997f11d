#include "coupling/surfaces/deformable.h"

/* How far a ribbon reaches to either side of the layer, in cells. They are unequal, so that its diagonals do not cross
 * the layer at round coordinates. */
static const float RIBBON_FRONT = 1.6F, RIBBON_BACK = -1.4F;

/* Cells. The bins are kept until a node has strayed this far from the path that it was binned with. It trades the
 * cost of binning against that of the queries. */
static const float BIN_LEEWAY = 0.06F;

/* Pa s and Pa/m. Permittivity is measured with water, in metres of its head. */
static const double WATER_VISCOSITY = 1e-3, WATER_WEIGHT = 9810;

/* Pa s. A liquid with no viscosity is taken to have this, which keeps a zero from being divided by. */
static const double LEAST_VISCOSITY = 1e-9;

static vec3 position_in_cells(const solid_set *solids, const solid *body, int own) {
    const domain *box = solids->surroundings.box;
    vec3 cells = vec3_all(0.5F);
    for (int axis = 0; axis < box->dimensions; axis++)
        cells[axis] = (float)(nodes_coordinate(body->nodes, own, axis) / box->cell);
    return cells;
}

static void list_solid(deformable_surfaces *set, int index) {
    const solid *body = &set->solids->deformable[index];
    const deformable_surface *sheet = &body->surface.deformable;
    const int count = body->nodes->count;
    for (int own = 0; own < count; own++) {
        const vec3 at = position_in_cells(set->solids, body, own);
        set->nodes.at[body->first_node + own] =
            (step_node){.start = at, .end = at, .velocity = vec3_load(body->nodes->velocity, own)};
    }
    for (int own = 0; own < sheet->triangle_count; own++) {
        deformable_triangle listed = {.solid = index};
        for (int corner = 0; corner < 3; corner++) {
            const int32_t given = sheet->triangles[own][corner];
            listed.node[corner] = body->first_node + given % count;
            if (sheet->is_ribbon) listed.z[corner] = given < count ? RIBBON_FRONT : RIBBON_BACK;
        }
        set->triangles.at[body->first_triangle + own] = listed;
    }
}

bool deformable_init(deformable_surfaces *set, const solid_set *solids) {
    *set = (deformable_surfaces){.solids = solids};
    if (!list_renew(&set->nodes, solids->node_count) || !list_renew(&set->triangles, solids->triangle_count) ||
        !list_renew(&set->sweeps, solids->triangle_count) || !bins_init(&set->bins, solids->surroundings.box))
        return false;
    for (int i = 0; i < solids->deformable_count; i++) list_solid(set, i);
    deformable_take_materials(set);
    return true;
}

void deformable_free(deformable_surfaces *set) {
    list_free(&set->nodes);
    list_free(&set->triangles);
    list_free(&set->sweeps);
    bins_free(&set->bins);
}

/* ---- Pores ---- */

void deformable_take_materials(deformable_surfaces *set) {
    set->may_be_porous = false;
    for (int i = 0; i < set->solids->deformable_count; i++)
        set->may_be_porous |= set->solids->deformable[i].surface.material.may_be_porous;
    for (int i = 0; i < set->triangles.count; i++) set->triangles.at[i].conductance = 0;
}

double relative_fluidity(const liquid_def *def) { return WATER_VISCOSITY / fmax(def->viscosity, LEAST_VISCOSITY); }

/* Darcy's law:  κ = permittivity / (ρ g of water) x (μ of water / μ). */
static void set_conductances(deformable_surfaces *set, const liquid_def *def) {
    const double to_conductance = relative_fluidity(def) / WATER_WEIGHT;
    const solid *const first = set->solids->deformable;
    for (const solid *body = first; body < first + set->solids->deformable_count; body++)
        for (int own = 0; body->surface.material.may_be_porous && own < body->surface.deformable.triangle_count; own++)
            set->triangles.at[body->first_triangle + own].conductance =
                (float)(body->model->permittivity(body->self, own) * to_conductance);
}

unsigned deformable_layers_between(const deformable_surfaces *set, vec3 from, vec3 to, int ignored) {
    unsigned kinds = 0;
    bin_search search = bins_search(&set->bins, bounds_of_path(from, to));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        const deformable_triangle *layer = &set->triangles.at[index];
        if (layer->solid != ignored && triangle_blocks_segment(&set->sweeps.at[index].start, from, to))
            kinds |= layer->conductance > 0 ? LAYER_POROUS : LAYER_WATERPROOF;
    }
    return kinds;
}

/* ---- Sweeps and bins ---- */

typedef struct {
    const deformable_surfaces *set;
    bool as_binned;
} sweep_pass;

static void sweep_triangles(void *context, int begin, int end) {
    const sweep_pass *pass = context;
    const deformable_surfaces *set = pass->set;
    for (int index = begin; index < end; index++) {
        const deformable_triangle *corners = &set->triangles.at[index];
        vec3 from[3], to[3];
        UNROLLED for (int corner = 0; corner < 3; corner++) {
            const step_node *node = &set->nodes.at[corners->node[corner]];
            const vec3 lifted = {0, 0, corners->z[corner], 0};
            from[corner] = (pass->as_binned ? node->binned[0] : node->start) + lifted;
            to[corner] = (pass->as_binned ? node->binned[1] : node->end) + lifted;
        }
        set->sweeps.at[index] = triangle_sweep(from, to, DEFORMABLE_STANDOFF);
    }
}

static bool is_by_segment(const vec3 ends[2], vec3 point) {
    const vec3 along = ends[1] - ends[0], offset = point - ends[0];
    const vec3 away = offset - along * float_clamp(vec3_dot(offset, along) / (vec3_dot(along, along) + 1e-20F), 0, 1);
    return vec3_dot(away, away) < BIN_LEEWAY * BIN_LEEWAY;
}

/* A triangle was binned in a convex region round its corners' paths, grown by the leeway. So it is still in that region
 * while each corner is within the leeway of its old path. */
static bool bins_still_hold(const deformable_surfaces *set) {
    bool hold = set->has_bins;
    for (const step_node *node = set->nodes.at; hold && node < set->nodes.at + set->nodes.count; node++)
        hold = is_by_segment(node->binned, node->start) && is_by_segment(node->binned, node->end);
    return hold;
}

bool deformable_make_bins(deformable_surfaces *set, const compute *cpu) {
    set->has_bins = true;
    set->bins.leeway = BIN_LEEWAY;
    return pool_try_for(cpu->workers, set->sweeps.count, DEFORMABLE_GRAIN, sweep_triangles, &(sweep_pass){set, true}) &&
           bins_build(&set->bins, set->sweeps.at, set->sweeps.count, DEFORMABLE_STANDOFF);
}

bool deformable_sweep(deformable_surfaces *set, const compute *cpu) {
    if (bins_still_hold(set))
        return pool_try_for(cpu->workers, set->sweeps.count, DEFORMABLE_GRAIN, sweep_triangles,
                            &(sweep_pass){set, false});
    for (int i = 0; i < set->nodes.count; i++) {
        set->nodes.at[i].binned[0] = set->nodes.at[i].start;
        set->nodes.at[i].binned[1] = set->nodes.at[i].end;
    }
    return deformable_make_bins(set, cpu);
}

bool deformable_predict(deformable_surfaces *set, const liquid_params *params, const liquid_step *step) {
    const float speed_to_cells = step->dt / (float)params->cell;
    for (int i = 0; i < set->nodes.count; i++) {
        step_node *node = &set->nodes.at[i];
        node->start = node->end;
        node->end += node->velocity * speed_to_cells;
    }
    set_conductances(set, params->def);
    return deformable_sweep(set, step->cpu);
}

vec3 deformable_follow_node(deformable_surfaces *set, const solid *body, int own, float dt) {
    step_node *node = &set->nodes.at[body->first_node + own];
    const vec3 before = node->velocity;
    node->end = position_in_cells(set->solids, body, own);
    node->velocity = (node->end - node->start) * ((float)set->solids->surroundings.box->cell / dt);
    return node->velocity - before;
}

void deformable_find_areas(const deformable_surfaces *set, vec3 *areas) {
    const domain *box = set->solids->surroundings.box;
    const float layer_share = box->dimensions == 2 ? 1 / (RIBBON_FRONT - RIBBON_BACK) : 1;
    const float to_corner = (float)(box->cell * box->cell) * layer_share / 6;
    for (int node = 0; node < set->nodes.count; node++) areas[node] = vec3_all(0);
    for (int index = 0; index < set->sweeps.count; index++) {
        const moving_triangle *sweep = &set->sweeps.at[index];
        vec3 middle[3];
        for (int corner = 0; corner < 3; corner++)
            middle[corner] = (sweep->start.corner[corner] + sweep->end.corner[corner]) / 2;
        const vec3 share = vec3_cross(middle[1] - middle[0], middle[2] - middle[0]) * to_corner;
        for (int corner = 0; corner < 3; corner++) areas[set->triangles.at[index].node[corner]] += share;
    }
}
