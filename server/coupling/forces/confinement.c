#include "coupling/forces/confinement.h"

/* The share of a confined body's excess volume that is given back in a fall time. Tuned by eye: more keeps the volume
 * better, and feeds more of the particles' noise to the solid. */
static const float RECOVERY_RATE = 1;

void confinement_free(confinement *set) {
    list_free(&set->bodies);
    list_free(&set->terms);
    list_free(&set->entry_of_node);
    list_free(&set->true_area);
}

/* The body that a face holds on one side, or NULL. A face inside a body does not bound it. */
static confined_body *body_beside(const confinement *set, const face_state *face, int above) {
    const int body = face->body[above];
    return body >= 0 && body != face->body[!above] && set->bodies.at[body].is_held ? &set->bodies.at[body] : NULL;
}

/* ---- Before the pressure ---- */

/* Liquid that is only a cell thick, as in a fold, gets out by gaps that the grid does not see. */
static bool has_inner_cell(const body_part *first, const body_part *last, const liquid_grid *grid) {
    for (const body_part *part = first; part < last; part++) {
        unsigned cells = part->cells;
        for (int side = 0; side < SIDES; side++) cells &= ~grid->lines.at[part->line].blocked[side];
        if (cells) return true;
    }
    return false;
}

static void measure_body(const body_part *first, const body_part *last, const liquid_params *params, liquid_grid *grid,
                         confined_body *body) {
    wide cells = wide_zero(), excess = wide_zero(), chord = wide_zero();
    for (const body_part *part = first; part < last; part++) {
        const grid_line *line = &grid->lines.at[part->line];
        const wide_int measured = wide_mask(part->cells & ~line->buried);
        cells += wide_keep(measured, wide_splat(1));
        excess += wide_keep(measured, line->fraction - 1);
        chord += wide_keep(wide_mask(part->cells), line->chord_divergence);
    }
    body->outflow = -params->cell * params->cell * (body->is_wrapped ? wide_sum(chord) : float_max(wide_sum(chord), 0));
    const float mean_excess = float_max(wide_sum(excess), 0) / float_max(wide_sum(cells), 1);
    for (const body_part *part = first; part < last; part++)
        grid->lines.at[part->line].recovery +=
            wide_keep(wide_mask(part->cells), wide_splat(RECOVERY_RATE * liquid_fall_speed(params) * mean_excess));
}

bool confinement_find(confinement *set, const face_rows *rows, const blocked_faces *blocked,
                      const liquid_bodies *bodies, const liquid_params *params, liquid_grid *grid) {
    bool any = false;
    for (int i = 0; i < bodies->bodies.count; i++) any |= bodies->bodies.at[i].is_confined;
    if (!list_renew(&set->bodies, any ? bodies->bodies.count : 0)) return false;
    if (!any) return true;
    for (int i = 0; i < set->bodies.count; i++)
        set->bodies.at[i] = (confined_body){bodies->bodies.at[i].is_confined,
                                            .is_wrapped = !bodies->bodies.at[i].touches_prescribed, .first_term = -1};
    for (const face_state *face = rows->states.at; face < rows->states.at + rows->states.count; face++)
        for (int above = 0; above < 2; above++) {
            confined_body *body = body_beside(set, face, above);
            if (!body) continue;
            body->is_held = !(face->pores.porosity > 0);
            body->is_wrapped &= blocked->faces.at[face->blocked].layers == 1;
        }
    for (int i = 0; i < set->bodies.count; i++) {
        const body_part *first = bodies->parts.at + bodies->bodies.at[i].first,
                        *last = bodies->parts.at + bodies->bodies.at[i].end;
        confined_body *body = &set->bodies.at[i];
        body->is_held = body->is_held && has_inner_cell(first, last, grid);
        if (body->is_held) measure_body(first, last, params, grid, body);
    }
    return true;
}

/* ---- After it ---- */

static bool list_terms(confinement *set, const face_rows *rows, const liquid_grid *grid) {
    const float area = (float)(grid->box.cell * grid->box.cell);
    for (int i = 0; i < rows->faces.count; i++)
        for (int above = 0; above < 2; above++) {
            confined_body *body = body_beside(set, &rows->states.at[i], above);
            const int cell = rows->faces.at[i].cell[above], side = 2 * rows->faces.at[i].axis + !above;
            if (body)
                body->outflow += (above ? -area : area) * grid_line_of(grid, cell)->velocity[side][grid_lane_of(cell)];
        }
    set->terms.count = 0;
    for (const face_entry *entry = rows->entries.at; entry < rows->entries.at + rows->entries.count; entry++)
        for (int above = 0; above < 2; above++) {
            confined_body *body = body_beside(set, &rows->states.at[entry->face], above);
            if (!body) continue;
            const confining_term term = {body->first_term, entry->node, entry->axis,
                                         (above ? -area : area) * entry->weight};
            body->first_term = set->terms.count;
            if (!list_push(&set->terms, term)) return false;
        }
    return true;
}

/* Lists a body's b, summed by node. */
static bool list_entries(confinement *set, const confined_body *body, solid_set *solids) {
    volume_rows *volumes = &solids->volumes;
    const int first = volumes->entries.count;
    for (int next = body->first_term; next >= 0; next = set->terms.at[next].next) {
        const confining_term *term = &set->terms.at[next];
        int32_t *entry = &set->entry_of_node.at[term->node];
        if (*entry < first) {
            int owner = solids->deformable_count - 1;
            while (term->node < solids->deformable[owner].first_node) owner--;
            *entry = volumes->entries.count;
            const volume_entry added = {.owner = owner, .node = term->node - solids->deformable[owner].first_node};
            if (!list_push(&volumes->entries, added)) return false;
        }
        volumes->entries.at[*entry].area[term->axis] += term->area;
    }
    return true;
}

/* The areas of a closed surface sum to 0. Nodes in a pleat have no face and are missed, so the sum is taken off the
 * rest, or the pressure would push the bag along. */
static void take_true_areas(const confinement *set, const solid_set *solids, volume_entry *first, volume_entry *last) {
    vec3 sum = vec3_all(0);
    float size = 0;
    for (volume_entry *entry = first; entry < last; entry++) {
        const vec3 area = set->true_area.at[solids->deformable[entry->owner].first_node + entry->node];
        entry->area = vec3_dot(area, entry->area) < 0 ? -area : area;
        sum += entry->area;
        size += vec3_length(area);
    }
    for (volume_entry *entry = first; entry < last && size > 0; entry++)
        entry->area -= sum * (vec3_length(entry->area) / size);
}

bool confinement_list_rows(confinement *set, const face_rows *rows, const deformable_surfaces *deformable,
                           const liquid_grid *grid, solid_set *solids) {
    volume_rows *volumes = &solids->volumes;
    volumes->rows.count = volumes->entries.count = 0;
    if (set->bodies.count == 0) return true;
    if (!list_renew(&set->entry_of_node, solids->node_count) || !list_renew(&set->true_area, solids->node_count) ||
        !list_terms(set, rows, grid))
        return false;
    for (int i = 0; i < solids->node_count; i++) set->entry_of_node.at[i] = -1;
    deformable_find_areas(deformable, set->true_area.at);
    for (const confined_body *body = set->bodies.at; body < set->bodies.at + set->bodies.count; body++) {
        if (body->first_term < 0) continue;
        const int first = volumes->entries.count;
        if (!list_entries(set, body, solids) ||
            !list_push(&volumes->rows, ((volume_row){first, volumes->entries.count, .rate = body->outflow})))
            return false;
        if (body->is_wrapped)
            take_true_areas(set, solids, volumes->entries.at + first, volumes->entries.at + volumes->entries.count);
    }
    return true;
}

void confinement_add_pressure(const solid_set *solids, float dt, coupled_nodes *nodes) {
    const volume_rows *volumes = &solids->volumes;
    for (const volume_row *row = volumes->rows.at; row < volumes->rows.at + volumes->rows.count; row++)
        for (const volume_entry *entry = volumes->entries.at + row->first; entry < volumes->entries.at + row->end;
             entry++)
            nodes->nodes.at[solids->deformable[entry->owner].first_node + entry->node].restoring_force +=
                entry->area * (float)(row->now.impulse / dt);
}
