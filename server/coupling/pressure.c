/* The cloth's part in the pressure solve. A wet face moves as the weighted mean of some vertices, and loads them with
 * the same weights, which makes the term symmetric and keeps it from adding energy.
 *
 * On porous cloth the face's liquid has a velocity of its own, tied to the cloth's by Darcy's drag. Taken implicitly,
 * that makes the face a blend: its `openness` of an open face, and the rest of a waterproof one. So the law holds in
 * slow flow, inertia takes over in fast flow, and a net carries little liquid along with it. */
#include "coupling/coupling.h"

/* Faces make a staircase of a slanted cloth, on which liquid would stick. So a face lets through the liquid's motion
 * along the cloth, less this share in each fall time, which brings a pond to rest. */
static const float SLIP_DRAG = 0.225F;

/* The share of what a vertex is owed that it gets in each step. All at once, a pond would buzz. */
static const float INSTALMENT = 0.1F;

static face_motion motion_of(const liquid *water, const cloth_face *face, int above) {
    return face_motion_of(grid_cell_relative_velocity(&water->grid, face->cell[above], face->velocity), face->normal,
                          face->axis);
}

/* Viscosity stops it as it would half a cell of liquid, half a cell from a wall. */
static float slip_kept(const liquid *water, const liquid_step *step) {
    return 1 /
           (1 + SLIP_DRAG * step->dt / water->params.fall_time + 4 * liquid_diffusion_number(&water->params, step->dt));
}

/* Sets one side of a face moving with the cloth, but for its slip. Returns the momentum that this took from the
 * particles, which belongs to the cloth. */
static float drive_side(const liquid *water, const liquid_step *step, const cloth_face *face, int above) {
    const int cell = face->cell[above], axis = face->axis, side = 2 * axis + !above;
    float velocity = face->velocity[axis] + motion_of(water, face, above).slip * slip_kept(water, step);
    grid_line_of(&water->grid, cell)->velocity[side][grid_lane_of(cell)] = velocity;
    return grid_momentum_lost(&water->grid, cell, side, velocity);
}

/* Blends a driven face with an open one, on which the particles of both sides share one velocity and fall. */
static void open_face(const liquid *water, const liquid_step *step, cloth_face *face, const int32_t wet_cell[2]) {
    const int axis = face->axis;
    float mass = 1e-6F * face->mass, momentum = mass * face->velocity[axis], slip = 0;
    for (int above = 0; above < 2; above++) {
        if (!wet_cell[above]) continue;
        mass += grid_face_mass(&water->grid, wet_cell[above], 2 * axis + !above);
        momentum += grid_momentum_lost(&water->grid, wet_cell[above], 2 * axis + !above, 0);
        slip += motion_of(water, face, above).slip / (wet_cell[!above] ? 2.0F : 1.0F);
    }
    const float area = (float)(water->grid.box.cell * water->grid.box.cell);
    const float unhindered = momentum / mass + face->weight * step->dt / face->mass;
    face->openness = face->mass / (face->mass + step->dt * area * face->resistance);
    face->seeping = face->openness * (unhindered - face->velocity[axis] - slip);
    for (int above = 0; above < 2; above++) {
        if (!wet_cell[above]) continue;
        wide *velocity = &grid_line_of(&water->grid, wet_cell[above])->velocity[2 * axis + !above];
        const int lane = grid_lane_of(wet_cell[above]);
        (*velocity)[lane] += face->openness * (unhindered - (*velocity)[lane]);
    }
    /* This is most of the drag on a net, which instalments would set swinging. So the open share is paid at once, up to
     * what the face's own mass can steady. */
    face->brought *= 1 - face->openness;
    face->dragged = face->brought * face->openness * float_min(face->mass / mass, 1) / step->dt;
    face->brought -= face->dragged * step->dt;
}

static bool drive_wet_faces(coupling *link, const liquid_step *step) {
    const liquid *water = link->water;
    link->wet_faces.count = 0;
    for (int index = 0; index < link->faces.count; index++) {
        cloth_face *face = &link->faces.at[index];
        bool below = grid_is_liquid(&water->grid, face->cell[0]), above = grid_is_liquid(&water->grid, face->cell[1]);
        face->wet = below || above ? link->wet_faces.count : -1;
        if (face->wet < 0) continue;
        face->mass = liquid_cell_mass(&water->params) * (float)(below + above) / 2;
        face->weight = liquid_cell_mass(&water->params) * water->params.gravity[face->axis] *
                       (below && above ? 1 : face->reach[above]);
        for (int side = !below; side <= above && face->resistance == INFINITY; side++)
            face->approach += motion_of(water, face, side).approach / (float)(below + above);
        if (below) face->brought += drive_side(water, step, face, 0);
        if (above) face->brought += drive_side(water, step, face, 1);
        coupled_face wet = {.cell = {below ? face->cell[0] : 0, above ? face->cell[1] : 0}, .axis = face->axis};
        if (face->resistance < INFINITY) open_face(water, step, face, wet.cell);
        wet.seepage = face->openness * liquid_cell_mass(&water->params) / face->mass;
        if (!list_push(&link->wet_faces, wet)) return false;
    }
    return true;
}

static bool tie_faces_to_vertices(coupling *link) {
    link->ties.count = 0;
    for (int index = 0; index < link->hits.count; index++) {
        const face_hit *hit = &link->hits.at[index];
        const cloth_face *face = &link->faces.at[hit->face];
        for (int corner = 0; corner < 3 && face->wet >= 0; corner++) {
            const float share = hit->weights[corner] / (float)face->hits;
            face_tie tie = {face->wet, link->triangles.at[hit->triangle].vertex[corner], face->axis,
                            .weight = share * (1 - face->openness)};
            if (!list_push(&link->ties, tie)) return false;
            coupled_vertex *vertex = &link->vertices.at[tie.vertex];
            vertex->carried[tie.axis] += tie.weight * face->mass;
            vertex->approaching[tie.axis] += tie.weight * face->mass * face->approach;
            vertex->force[tie.axis] += tie.weight * face->weight + share * face->dragged;
            vertex->owed[tie.axis] += share * face->brought;
        }
    }
    return true;
}

static float *gain_of(const coupling *link, const face_tie *tie) {
    return (float *)&link->gains.at[tie->vertex] + tie->axis;
}

/* Sets each face's response to its mean of the vertices' gains, and what its own jump drives through it. */
static void gather_gains(coupling *link) {
    coupled_face *faces = link->wet_faces.at;
    for (coupled_face *face = faces; face < faces + link->wet_faces.count; face++)
        face->velocity_change = face->seepage * face->jump;
    for (const face_tie *tie = link->ties.at; tie < link->ties.at + link->ties.count; tie++)
        faces[tie->wet_face].velocity_change += tie->weight * *gain_of(link, tie);
}

/* B M⁻¹ Bᵀ, without a matrix: scatter the jumps to the vertices as changes of velocity, and gather. */
static void respond(void *context) {
    coupling *link = context;
    const face_tie *const first = link->ties.at, *const last = first + link->ties.count;
    for (const face_tie *tie = first; tie < last; tie++) *gain_of(link, tie) = 0;
    for (const face_tie *tie = first; tie < last; tie++)
        *gain_of(link, tie) += tie->give * link->wet_faces.at[tie->wet_face].jump;
    gather_gains(link);
}

/* N s, of what the vertex is owed. Liquid that it has just met is shared with a light one at once, as in a collision:
 * otherwise a whipping hem would give its speed to half a cell of water. A vertex that has dried is too light to take
 * it all. */
static vec3 pay(const liquid *water, coupled_vertex *vertex) {
    const vec3 added = quad_max(vertex->carried - vertex->carried_before, vec3_all(0));
    const vec3 met = vertex->approaching * added / (vertex->carried + 2 * vertex->mass);
    const vec3 instalment = (vertex->owed - met) * INSTALMENT;
    const float dried_share = vertex->mass / (vertex->mass + liquid_cell_mass(&water->params) / 2);
    vertex->owed -= met + instalment;
    return met + quad_select(vertex->carried > 0, instalment, instalment * dried_share);
}

/* Apart from the pressure, the cloth is expected to push back as it did in the last step. Without that, liquid would
 * flow through the grid's cloth until the real one had stretched. Less is expected of a vertex that has lost over half
 * of its liquid, or it would fling the rest. */
static void expect_resistance(coupling *link, const liquid_step *step) {
    for (int i = 0; i < link->vertices.count; i++) {
        coupled_vertex *vertex = &link->vertices.at[i];
        vertex->lightness /= 1 + vertex->lightness * (vertex->carried + vertex->grip * step->dt);
        vertex->force += pay(link->water, vertex) / step->dt;
        vec3 still_wet = (vertex->carried + vertex->mass) / (vertex->carried_before + vertex->mass);
        vertex->expected = vertex->resisted * quad_min(2 * still_wet, vec3_all(1));
        link->gains.at[i] = (vertex->force - vertex->expected) * vertex->lightness * step->dt;
    }
    gather_gains(link);
    coupled_faces_add_velocity(&link->water->grid, link->wet_faces.at, link->wet_faces.count);
}

/* The preconditioner has each face yield as it would if all had the same jump. */
static void measure_compliance(coupling *link) {
    const float impulse_a_jump = liquid_cell_mass(&link->water->params);
    for (face_tie *tie = link->ties.at; tie < link->ties.at + link->ties.count; tie++)
        tie->give = tie->weight * impulse_a_jump * link->vertices.at[tie->vertex].lightness[tie->axis];
    for (int i = 0; i < link->wet_faces.count; i++) link->wet_faces.at[i].jump = 1;
    respond(link);
    for (int i = 0; i < link->wet_faces.count; i++)
        link->wet_faces.at[i].lumped = link->wet_faces.at[i].velocity_change;
}

bool coupling_drive_faces(coupling *link, const liquid_step *step, coupled_faces *out) {
    if (!drive_wet_faces(link, step) || !tie_faces_to_vertices(link)) return false;
    expect_resistance(link, step);
    measure_compliance(link);
    *out = (coupled_faces){link->wet_faces.at, link->wet_faces.count, respond, link};
    return true;
}

void coupling_take_pressure(coupling *link, const liquid_step *step) {
    const float force_a_jump = liquid_cell_mass(&link->water->params) / step->dt;
    for (int i = 0; i < link->ties.count; i++) {
        const face_tie *tie = &link->ties.at[i];
        link->vertices.at[tie->vertex].force[tie->axis] +=
            tie->weight * link->wet_faces.at[tie->wet_face].total_jump * force_a_jump;
    }
}
