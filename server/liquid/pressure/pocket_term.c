#include "liquid/pressure/pocket_term.h"

#include "liquid/grid/velocity_gradient.h"

/* The share of the drift in a pocket's volume that is mended in a fall time. Tuned by eye: less lets a bubble's size
 * wander as it rises, and more turns the particles' noise into motion. */
static const double DRIFT_RECOVERY_RATE = 0.5;

void pocket_term_free(pocket_term *term) {
    vessels_free(&term->vessels);
    list_free(&term->rows);
    list_free(&term->links);
}

static bool is_gap(const grid_line *line, const air_face *face) {
    return line->may_separate[face->side] >> grid_lane_of(face->cell) & 1;
}

/* Sets a face's link. Returns the flow through it into the pocket, in m/s, if its cell had no pressure. */
static float link_face(const pocket_pass *pass, const air_face *face, pocket_link *link) {
    const grid_line *line = grid_line_of(pass->grid, face->cell);
    const cut_line *cut = grid_cut(pass->grid, line);
    const int side = face->side, lane = grid_lane_of(face->cell);
    const float outwards = side & 1 ? 1 : -1, velocity = line->velocity[side][lane];
    *link = (pocket_link){.index = poisson_index(pass->grid, face->cell)};
    if (!is_gap(line, face)) {
        const poisson_face open = poisson_face_of(pass->grid, line, side);
        link->speed = open.to_air[lane];
        link->link = cut->aperture[side][lane] * link->speed;
        return cut->aperture[side][lane] * outwards * velocity - link->link * open.curvature[lane] * pass->capillary;
    }
    if (!(line->separating[side] >> lane & 1)) return 0;
    /* The first projection has the gap's pressure in its suction. A correction has no suction. */
    link->link = face_separating_link(line)[lane];
    link->speed = pass->is_correction ? link->link : 0;
    const float suction = pass->is_correction ? 0 : face_suction(pass->grid, line, side)[lane];
    return outwards * (velocity - cut->slip_velocity[side][lane]) + link->link * suction;
}

/* m/s: the part of Q* that an open face has beyond its velocity. The density projection displaces it, and straight
 * paths bend the free surface about it. The second is the liquid's chord divergence (deformation.h), written as a flow
 * through its surface: (Δt / 2) n · (u tr G − G u). Without it, a bubble in an eddy would grow by a per cent a step. */
static float other_inflow(const liquid_grid *grid, const air_face *face, float dt_over_cell) {
    const grid_line *line = grid_line_of(grid, face->cell);
    const line_gradient gradient = line_gradient_of(grid, line);
    const int lane = grid_lane_of(face->cell), axis = face->side / 2;
    float bend = 0;
    for (int along = 0; along < 3; along++)
        bend += gradient.of[along][along][lane] * grid_centre_velocity(line, axis)[lane] -
                gradient.of[axis][along][lane] * grid_centre_velocity(line, along)[lane];
    const float flow = line->displacement[face->side][lane] / dt_over_cell + bend * dt_over_cell / 2;
    return grid_cut(grid, line)->aperture[face->side][lane] * (face->side & 1 ? flow : -flow);
}

/* Brings each pocket's q on the grid from `applied` to `wanted`. */
static void apply_wanted(const pocket_pass *pass) {
    pocket_term *term = pass->term;
    for (int i = 0; i < term->links.count; i++) {
        const air_face *face = &pass->found->faces.at[i];
        const pocket_row *row = &term->rows.at[face->region];
        grid_line *line = grid_line_of(pass->grid, face->cell);
        const int lane = grid_lane_of(face->cell);
        const float lost = term->links.at[i].speed * (float)(row->wanted - row->applied);
        line->velocity[face->side][lane] -= face->side & 1 ? lost : -lost;
        if (is_gap(line, face)) line->air_pressure[lane] = (float)row->wanted * pass->pascals;
    }
    for (int i = 0; i < term->rows.count; i++) term->rows.at[i].applied = term->rows.at[i].wanted;
}

/* While `known_inflow` has only the terms that mend errors. */
static void keep_room_in_vessels(const pocket_pass *pass) {
    pocket_row *rows = pass->term->rows.at;
    const vessel *of_region = pass->term->vessels.of_region.at;
    for (int i = 0; i < pass->term->rows.count; i++) {
        rows[of_region[i].first].mending += rows[i].known_inflow;
        rows[of_region[i].first].room += pass->air->pockets.at[i].volume;
    }
    for (int i = 0; i < pass->term->rows.count; i++) {
        const int first = of_region[i].first;
        if (of_region[first].is_open) continue;
        rows[i].known_inflow -=
            (rows[first].mending + of_region[first].swell) * pass->air->pockets.at[i].volume / rows[first].room;
    }
}

bool pocket_term_begin(const pocket_pass *pass, const liquid_params *params, float dt_over_cell) {
    const air_regions *found = pass->found;
    pocket_term *term = pass->term;
    ASSERT(pass->air->pockets.count == found->regions.count);
    if (!list_renew(&term->rows, found->regions.count) || !list_renew(&term->links, found->faces.count)) return false;
    for (int i = 0; i < term->rows.count; i++) {
        const air_pocket *pocket = &pass->air->pockets.at[i];
        const double start = (pocket->pressure - pass->atmosphere) / pass->pascals;
        term->rows.at[i] =
            (pocket_row){.start = start,
                         .stiffness = pocket->pressure / pass->pascals * dt_over_cell / pocket->volume,
                         .known_inflow = DRIFT_RECOVERY_RATE * liquid_fall_speed(params) * pocket->missing,
                         .wanted = start};
    }
    for (int i = 0; i < term->links.count; i++) {
        const air_face *face = &found->faces.at[i];
        (void)link_face(pass, face, &term->links.at[i]);
        if (!is_gap(grid_line_of(pass->grid, face->cell), face))
            term->rows.at[face->region].known_inflow += other_inflow(pass->grid, face, dt_over_cell);
    }
    keep_room_in_vessels(pass);
    for (int i = 0; i < found->walls.count; i++)
        term->rows.at[found->walls.at[i].region].known_inflow -= found->walls.at[i].closed * found->walls.at[i].speed;
    apply_wanted(pass);
    return true;
}

void pocket_term_assemble(const pocket_pass *pass, wide *rhs) {
    pocket_term *term = pass->term;
    const air_face *faces = pass->found->faces.at;
    for (int i = 0; i < term->rows.count; i++) {
        term->rows.at[i].inflow = term->rows.at[i].known_inflow;
        term->rows.at[i].links = 0;
    }
    for (int i = 0; i < term->links.count; i++) {
        pocket_row *row = &term->rows.at[faces[i].region];
        row->inflow += link_face(pass, &faces[i], &term->links.at[i]);
        row->links += term->links.at[i].link;
    }
    for (int i = 0; i < term->rows.count; i++) {
        pocket_row *row = &term->rows.at[i];
        row->gain = row->stiffness / (1 + row->stiffness * row->links);
        row->offset = row->gain * row->inflow - (row->applied - row->start) / (1 + row->stiffness * row->links);
        row->base = row->applied;
    }
    for (int i = 0; i < term->links.count; i++)
        ((float *)rhs)[term->links.at[i].index] +=
            term->links.at[i].link * (float)term->rows.at[faces[i].region].offset;
}

static void sum_links(const pocket_pass *pass, const wide *x) {
    pocket_term *term = pass->term;
    for (int i = 0; i < term->rows.count; i++) term->rows.at[i].sum = 0;
    for (int i = 0; i < term->links.count; i++)
        term->rows.at[pass->found->faces.at[i].region].sum +=
            (double)term->links.at[i].link * ((const float *)x)[term->links.at[i].index];
}

double pocket_term_add(const pocket_pass *pass, const wide *x, wide *product) {
    const pocket_term *term = pass->term;
    double dot = 0;
    sum_links(pass, x);
    for (int i = 0; i < term->links.count; i++) {
        const pocket_row *row = &term->rows.at[pass->found->faces.at[i].region];
        ((float *)product)[term->links.at[i].index] -= term->links.at[i].link * (float)(row->gain * row->sum);
    }
    for (int i = 0; i < term->rows.count; i++)
        dot -= term->rows.at[i].gain * term->rows.at[i].sum * term->rows.at[i].sum;
    return dot;
}

/* In an expansion the linear law would pass through a vacuum, so the pocket keeps the P of Boyle's law itself. */
void pocket_term_apply(const pocket_pass *pass, const wide *solution) {
    sum_links(pass, solution);
    for (int i = 0; i < pass->term->rows.count; i++) {
        pocket_row *row = &pass->term->rows.at[i];
        row->wanted = row->base + row->offset + row->gain * row->sum;
        const double before = fmax(pass->atmosphere + row->start * pass->pascals, 0);
        const double rise = (row->wanted - row->start) * pass->pascals;
        pass->air->pockets.at[i].pressure = rise < 0 ? before * before / (before - rise) : before + rise;
    }
    apply_wanted(pass);
}
