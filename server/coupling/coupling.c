/* The cloths as one surface in the liquid's units, and the loads that pass between the two. */
#include "coupling/pores.h"

/* How far a strip's ribbon reaches to either side of the layer, in cells. Unequal, so that its diagonals do not cross
 * the layer at round coordinates. */
static const float RIBBON_FRONT = 1.6F, RIBBON_BACK = -1.4F;

static vec3 position_in_cells(const cloth *fabric, int vertex) {
    const domain *box = fabric->setting.box;
    vec3 cells = vec3_all(0.5F);
    for (int axis = 0; axis < box->dimensions; axis++)
        cells[axis] = (float)(nodes_coordinate(&fabric->nodes, vertex, axis) / box->cell);
    return cells;
}

static bool add_cloth(coupling *link, const cloth *fabric) {
    int first = link->vertices.count;
    for (int vertex = 0; vertex < fabric->nodes.count; vertex++) {
        vec3 at = position_in_cells(fabric, vertex);
        if (!list_push(&link->vertices,
                       ((coupled_vertex){.start = at, .end = at, .mean = vec3_load(fabric->nodes.velocity, vertex)})))
            return false;
    }
    for (int index = 0; index < cloth_triangle_count(fabric); index++) {
        int corners[3];
        coupled_triangle shape = {.cloth = (int32_t)(fabric - link->cloths)};
        cloth_triangle(fabric, index, corners);
        for (int corner = 0; corner < 3; corner++) {
            shape.vertex[corner] = first + corners[corner] % fabric->nodes.count;
            if (cloth_is_strip(fabric))
                shape.z[corner] = corners[corner] < fabric->nodes.count ? RIBBON_FRONT : RIBBON_BACK;
        }
        if (!list_push(&link->triangles, shape)) return false;
    }
    return true;
}

bool coupling_moisten(coupling *link, int index) {
    const liquid *water = link->water;
    link->absorbent = true;
    return moisture_init(&link->wet_cloths[index].damp, &link->cloths[index],
                         &(moisture_liquid){water->params.particle_volume, water->params.def->density,
                                            pores_thinness(water->params.def)});
}

static bool add_wet_cloth(coupling *link, int index) {
    link->wet_cloths[index].first_vertex = link->vertices.count;
    link->wet_cloths[index].first_triangle = link->triangles.count;
    return !cloth_def_absorbs(link->cloths[index].def) || coupling_moisten(link, index);
}

static void note_pores(coupling *link) {
    link->porous = false;
    for (const cloth *fabric = link->cloths; fabric < link->cloths + link->cloth_count; fabric++)
        link->porous |= fabric->def->material.permittivity > 0 || fabric->def->material.leak_permittivity > 0;
}

bool coupling_init(coupling *link, liquid *water, cloth *cloths, int cloth_count, obstacle_set *obstacles) {
    *link = (coupling){.water = water, .obstacles = obstacles, .cloths = cloths, .cloth_count = cloth_count};
    link->wet_cloths = memory_allocate((size_t)cloth_count + 1, sizeof *link->wet_cloths);
    if (!link->wet_cloths) return false;
    for (int i = 0; i < cloth_count; i++)
        if (!add_wet_cloth(link, i) || !add_cloth(link, &cloths[i])) return false;
    note_pores(link);
    pores_init(link);
    link->chunk_count = pool_chunks(link->triangles.count, COUPLING_TRIANGLE_GRAIN);
    link->chunks = memory_allocate((size_t)link->chunk_count + 1, sizeof *link->chunks);
    return link->chunks && list_renew(&link->gains, link->vertices.count) &&
           list_renew(&link->sweeps, link->triangles.count) && bins_init(&link->bins, &water->grid.box) &&
           line_map_init(&link->cut_map, water->grid.box.cells);
}

void coupling_start_wet(coupling *link) {
    for (int i = 0; i < link->cloth_count; i++)
        if (link->wet_cloths[i].damp.fabric) moisture_start_wet(&link->wet_cloths[i].damp);
}

bool coupling_take_material(coupling *link, int index) {
    moisture *damp = &link->wet_cloths[index].damp;
    note_pores(link);
    for (int i = 0; i < link->triangles.count; i++) link->triangles.at[i].conductance = 0;
    if (!damp->fabric) return !cloth_def_absorbs(link->cloths[index].def) || coupling_moisten(link, index);
    moisture_take_material(damp);
    return true;
}

void coupling_forget_cuts(coupling *link) {
    for (int i = 0; i < link->cut_geometry.count; i++) link->cut_geometry.at[i].step = 0;
}

void coupling_free(coupling *link) {
    list_free(&link->vertices);
    list_free(&link->triangles);
    list_free(&link->sweeps);
    bins_free(&link->bins);
    list_free(&link->faces);
    list_free(&link->hits);
    for (int i = 0; link->chunks && i < link->chunk_count; i++) list_free(&link->chunks[i].crossings);
    memory_free(link->chunks);
    list_free(&link->drops);
    list_free(&link->first_face);
    list_free(&link->views);
    list_free(&link->wet_faces);
    list_free(&link->ties);
    list_free(&link->gains);
    list_free(&link->dry_cells);
    line_map_free(&link->cut_map);
    list_free(&link->cut_geometry);
    list_free(&link->cut_lines);
    for (int i = 0; link->wet_cloths && i < link->cloth_count; i++) moisture_free(&link->wet_cloths[i].damp);
    memory_free(link->wet_cloths);
    list_free(&link->permits_of_cell);
    list_free(&link->permits);
    list_free(&link->loans);
    list_free(&link->waiting);
    list_free(&link->wetted);
}

bool coupling_bin_expected(coupling *link, const liquid_step *step) {
    const float cells_a_speed = step->dt / (float)link->water->grid.box.cell;
    coupled_vertex *vertex = link->vertices.at;
    for (const cloth *fabric = link->cloths; fabric < link->cloths + link->cloth_count; fabric++)
        for (int i = 0; i < fabric->nodes.count; i++, vertex++) {
            *vertex = (coupled_vertex){
                .start = vertex->end,
                .end = vertex->end + vertex->mean * cells_a_speed,
                .binned = {vertex->binned[0], vertex->binned[1]},
                .mean = vertex->mean,
                .carried_before = vertex->carried,
                .change = vertex->change,
                .shear = {vertex->shear[0], vertex->shear[1]},
                .normal = vec3_load(fabric->nodes.normal, i),
                .lightness = vec3_all(fabric->nodes.is_free[i] / fabric->nodes.mass[i]),
                .resisted = vertex->resisted,
                .owed = vertex->owed,
                .mass = fabric->nodes.mass[i],
            };
        }
    if (link->porous) pores_open(link);
    return coupling_bin(link, step->cpu);
}

/* The liquid that a vertex carries is a dashpot to the velocity that both had in the last step. */
void coupling_load_cloth(coupling *link, const liquid_step *step) {
    const float rate = 1 / step->dt;
    const coupled_vertex *vertex = link->vertices.at;
    for (cloth *fabric = link->cloths; fabric < link->cloths + link->cloth_count; fabric++)
        for (int i = 0; i < fabric->nodes.count; i++, vertex++) {
            vec3 drag = vertex->carried * rate + vertex->grip + vec3_all(vertex->film_grip);
            node_load load = {.force = vertex->force + vertex->film_pull + drag * vertex->mean,
                              .drag = drag,
                              .in_liquid = quad_bits(vertex->carried > 0)};
            for (int back = 0; back < 2; back++) {
                load.impact_push[back] = vertex->drop_momentum[back] * rate;
                load.impact_drag[back] = vertex->drop_mass[back] * rate;
            }
            nodes_add_load(&fabric->nodes, i, &load);
        }
}

void coupling_follow_cloth(coupling *link, const liquid_step *step) {
    const float speed_a_cell = (float)link->water->grid.box.cell / step->dt;
    coupled_vertex *vertex = link->vertices.at;
    for (const cloth *fabric = link->cloths; fabric < link->cloths + link->cloth_count; fabric++)
        for (int i = 0; i < fabric->nodes.count; i++, vertex++) {
            vertex->end = position_in_cells(fabric, i);
            vec3 mean = (vertex->end - vertex->start) * speed_a_cell;
            vertex->change = mean - vertex->mean;
            vertex->resisted = vertex->force - coupling_inertia(vertex, step->dt) * vertex->change / step->dt;
            /* Its liquid is about to be slowed by the resistance that the solve did not expect. That is no debt to the
             * cloth, and paying it late would keep a hanging bag bouncing. */
            vertex->owed -= (vertex->resisted - vertex->expected) * vertex->carried * vertex->lightness * step->dt;
            vertex->mean = mean;
        }
}
