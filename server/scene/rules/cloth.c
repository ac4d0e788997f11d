/* Rules for cloths and their pins. */
#include "scene/rules/rules.h"

#include "math/point.h"
#include "scene/json/json.h"
#include "scene/reader/presets.h"
#include "scene/rules/cloth_advice.h"
#include "solid/cloth/elastic/strain_limit.h"

#include <stdlib.h>

/* Degrees between a sheet's sides, tuned by eye: less makes slivers of its triangles. */
static const double LEAST_WEAVE_ANGLE = 10;
/* The shortest edge, as a part of the domain's longest side, since cloth positions are fixed-point. */
static const double LEAST_EDGE_SHARE = 1e-5;
/* Substeps in a simulated second above which a cloth gets a warning, and is refused. Both are tuned by eye. */
static const double SLOW_SUBSTEP_RATE = 2e5, MAX_SUBSTEP_RATE = 2e7;

void rules_sheet(reading *state, cJSON *node, void *target, const place *at) {
    (void)node;
    const cloth_shape *sheet = target;
    if (rules_sound(state, at, "u") && rules_sound(state, at, "v")) {
        double normal[3];
        point_cross(sheet->u, sheet->v, normal);
        double angle = atan2(point_length(normal), fabs(point_dot(sheet->u, sheet->v))) * 180 / M_PI;
        if (point_length(sheet->u) == 0 || point_length(sheet->v) == 0)
            findings_error(state->found, PLACE_KEY(at, point_length(sheet->u) == 0 ? "u" : "v"),
                           "must have some length: it is a whole side of the sheet");
        else if (angle < LEAST_WEAVE_ANGLE)
            findings_error(state->found, PLACE_KEY(at, "v"), "must be at least %g degrees from parallel to u, not %.3g",
                           LEAST_WEAVE_ANGLE, angle);
    }
    double vertices = (double)sheet->resolution[0] * sheet->resolution[1];
    if (vertices > rules_limits(state).cloth_vertices)
        findings_error(state->found, PLACE_KEY(at, "resolution"), "this is %.0f vertices, and the limit is %d%s",
                       vertices, rules_limits(state).cloth_vertices, RULES_FLAG(state, "--max-cloth-vertices"));
}

void rules_strip(reading *state, cJSON *node, void *target, const place *at) {
    (void)node;
    cloth_shape *strip = target;
    strip->resolution[1] = 1;
    if (!strip->is_closed) return;
    if (rules_sound(state, at, "points") && strip->point_count < 3)
        findings_error(state->found, PLACE_KEY(at, "points"), "a closed strip needs at least 3, to go round something");
    if (rules_sound(state, at, "resolution") && strip->resolution[0] < 3)
        findings_error(state->found, PLACE_KEY(at, "resolution"), "a closed strip needs at least 3 vertices");
}

void rules_pin(reading *state, cJSON *node, void *target, const place *at) {
    (void)state, (void)at;
    pin_def *pin = target;
    pin->selector = json_member(node, "at")         ? PIN_BY_PLACE
                    : json_member(node, "vertices") ? PIN_BY_INDEX
                                                    : PIN_BY_REGION;
    rules_note_pivot(node, &pin->motion);
}

static double shortest_edge(const domain *box) { return LEAST_EDGE_SHARE * domain_longest_side(box); }

void rules_check_vertex(reading *state, const cloth_def *cloth, int vertex, const place *at) {
    int count = cloth_def_given_count(cloth);
    if (vertex >= count)
        findings_error(state->found, at, "there is no vertex %d: this cloth's are numbered from 0 to %d", vertex,
                       count - 1);
}

static void check_indices(reading *state, const cloth_def *cloth, const place *at) {
    for (const pin_def *pin = cloth->pins; pin != NULL && pin < cloth->pins + cloth->pin_count; pin++)
        for (int i = 0; i < pin->vertex_count; i++)
            rules_check_vertex(state, cloth, pin->vertices[i],
                               PLACE_ITEM(PLACE_KEY(PLACE_KEY(at, pin->name), "vertices"), i));
}

static void check_places(reading *state, const cloth_def *cloth, const place *at) {
    for (const pin_def *pin = cloth->pins; pin != NULL && pin < cloth->pins + cloth->pin_count; pin++)
        if (cloth->shape.type == CLOTH_MESH && pin->at & ~(unsigned)(PIN_AT_BORDER | PIN_AT_ALL))
            findings_error(
                state->found, PLACE_KEY(PLACE_KEY(at, pin->name), "at"),
                "a mesh has no sides or corners: use \"border\" or \"all\", or choose by \"vertices\" or \"region\"");
}

/* A sheet or strip is refused by the formula that the reference gives, and not by its model. The warning is for the
 * cloth by itself, with no liquid. */
static void check_cost(reading *state, const cloth_def *cloth, const place *at) {
    cloth_cost cost;
    if (!cloth_cost_of(cloth, 0, &cost)) {
        findings_out_of_memory(state->found);
        return;
    }
    double judged = cloth->shape.type == CLOTH_MESH ? cost.substeps : world_def_substep_rate(cloth);
    bool refused = !(judged <= MAX_SUBSTEP_RATE);
    if (!refused && cost.substeps <= SLOW_SUBSTEP_RATE) return;
    const cloth_advice advice = cloth_advise(cloth, &cost);
    (refused ? findings_error : findings_warn)(
        state->found, at,
        "this cloth takes %s%.2g substeps a simulated second, %s %g, because its material.%s is so great for its "
        "density and its edges%s%s%s%s",
        refused ? "up to " : "", refused ? judged : cost.substeps,
        refused ? "and the limit is" : "and runs are slow above", refused ? MAX_SUBSTEP_RATE : SLOW_SUBSTEP_RATE,
        cloth_cost_cause(&cost, refused), advice.count > 0 ? ": to halve its work, " : "", advice.lines[0],
        advice.count > 1 ? ", or " : "", advice.lines[1]);
}

static void check_model(reading *state, cloth_def *cloth, const place *at) {
    fault why;
    if (state->cloth_vertices > rules_limits(state).cloth_vertices) return; /* refused once all are read */
    const cloth_def *former = rules_former_cloth(state, cloth);
    if (former) cloth->shape.mesh = former->shape.mesh;
    if (former && cloth_def_same_material(former, cloth) && former->prestrain == cloth->prestrain &&
        former->prestress[0] == cloth->prestress[0] && former->prestress[1] == cloth->prestress[1])
        return;
    drench_status status = cloth->shape.type == CLOTH_SHEET && !former
                               ? mesh_store_triangulate_sheet(state->meshes, &cloth->shape, &why)
                               : DRENCH_OK;
    if (status == DRENCH_NO_MEMORY)
        findings_out_of_memory(state->found);
    else if (status != DRENCH_OK)
        findings_error(state->found, PLACE_KEY(at, "shape"), "%s", why.message);
    else if (rules_sound(state, at, "material") && rules_sound(state, at, "prestrain") &&
             rules_sound(state, at, "prestress"))
        check_cost(state, cloth, PLACE_KEY(at, "material"));
}

static void refuse_pair(reading *state, const double pair[2], const place *at) {
    if (pair[0] != pair[1] && findings_sound(state->found, at))
        findings_error(state->found, at,
                       "this mesh has no usable UVs to say which way the warp and the weft run: give it UVs (\"uvs\", "
                       "or in its file), or write one number, such as the mean, %g",
                       cloth_pair_mean(pair));
}

/* In a resolved mesh, the mean of a preset's pair as one number is the preset's, given for want of a weave. So where
 * the user wrote that number for a woven mesh, it is resolved as a pair. */
static void spell_out_mean(reading *state, cJSON *material, const char *key) {
    double pair[2];
    const double number = cJSON_GetNumberValue(json_member(material, key));
    if (presets_pair(material, key, pair) && number == presets_value(material, key) &&
        !json_set_pair(material, key, (const double[2]){number, number}))
        findings_out_of_memory(state->found);
}

/* On a mesh with no weave the preset has given single numbers, so any pair is the user's. */
static void check_weave(reading *state, cJSON *node, const cloth_def *cloth, bool lacks_weave, const place *at) {
    if (lacks_weave) {
        refuse_pair(state, cloth->material.stretch, PLACE_KEY(PLACE_KEY(at, "material"), "stretch"));
        refuse_pair(state, cloth->material.bend, PLACE_KEY(PLACE_KEY(at, "material"), "bend"));
        refuse_pair(state, cloth->prestress, PLACE_KEY(at, "prestress"));
    } else if (cloth->shape.type == CLOTH_MESH) {
        spell_out_mean(state, json_member(node, "material"), "stretch");
        spell_out_mean(state, json_member(node, "material"), "bend");
    }
}

/* A prestress becomes a strain by Hooke's law, which holds up to the knee of the strain limit. */
static void check_prestress(reading *state, const cloth_def *cloth, const place *at) {
    static const char *const THREADS[2] = {" along the warp", " along the weft"};
    const place *here = PLACE_KEY(at, "prestress");
    if (!findings_sound(state->found, here)) return;
    if (cloth->prestrain != 0) {
        findings_error(state->found, here, "this is in place of \"prestrain\", which is %g: give only one of the two",
                       cloth->prestrain);
        return;
    }
    if (!rules_sound(state, at, "material")) return;
    const double *stretch = cloth->material.stretch, *tension = cloth->prestress;
    const double knee = strain_limit_of(&cloth->material).knee, rounding = 1e-6;
    const bool is_directed = stretch[0] != stretch[1] || tension[0] != tension[1];
    for (int i = 0; i < (cloth->shape.type == CLOTH_STRIP ? 1 : 2); i++) {
        if (tension[i] <= stretch[i] * knee * (1 + rounding)) continue;
        findings_error(state->found, here,
                       "%g N/m%s is a strain of %.3g at a stretch of %g N/m, and Hooke's law holds only up to %.3g, or "
                       "%g N/m, for a max_strain of %g: use less prestress, or a higher material.stretch or "
                       "material.max_strain",
                       tension[i], is_directed ? THREADS[i] : "", tension[i] / stretch[i], stretch[i], knee,
                       stretch[i] * knee, cloth->material.max_strain);
        return;
    }
}

void rules_cloth(reading *state, cJSON *node, void *target, const place *at) {
    cloth_def *cloth = target;
    const bool lacks_weave = state->lacks_weave;
    state->lacks_weave = false;
    if (!rules_sound(state, at, "shape")) return;
    check_weave(state, node, cloth, lacks_weave, at);
    if (json_member(node, "prestress")) check_prestress(state, cloth, at);
    state->cloth_vertices += cloth_def_given_count(cloth);
    check_indices(state, cloth, PLACE_KEY(at, "pins"));
    check_places(state, cloth, PLACE_KEY(at, "pins"));
    const cJSON *positions = json_member(node, "positions");
    if (cloth->positions && cJSON_GetArraySize(positions) != cloth_def_given_count(cloth))
        findings_error(state->found, PLACE_KEY(at, "positions"),
                       "must have a point for each of the %d vertices, not %d", cloth_def_given_count(cloth),
                       cJSON_GetArraySize(positions));
    if (!state->has_domain) return;
    double edge = fmin(cloth_def_spacing(cloth, 0), cloth_def_spacing(cloth, 1));
    if (edge < shortest_edge(&state->def->domain))
        findings_error(state->found, PLACE_KEY(at, "shape"),
                       "its edges are %.3g m long, and must be at least %.3g m (%g of the domain's longest side): use "
                       "a larger cloth, a coarser resolution or a smaller domain",
                       edge, shortest_edge(&state->def->domain), LEAST_EDGE_SHARE);
    else
        check_model(state, cloth, at);
}

/* ---- The checks that visit each vertex, made only once the scene is known not to have too many. ---- */

static bool is_within_reach(reading *state, const double point[3], int vertex, const place *at) {
    const domain *box = &state->def->domain;
    for (int side = 0; side < 2 * box->dimensions; side++) {
        int axis = side / 2;
        double length = rules_domain_length(box, axis), from_origin = point[axis] - box->origin[axis];
        double beyond = side % 2 ? from_origin - length : -from_origin;
        bool open = domain_is_open(box, side);
        if (beyond <= (open ? length : box->cell) * (1 + 1e-9)) continue;
        findings_error(state->found, at, "vertex %d starts %.3g m beyond the domain's %c%c side, and the limit is %s",
                       vertex, beyond, "xyz"[axis], "-+"[side % 2],
                       open ? "one domain length"
                            : "one cell, since that is a wall: move the cloth, or see domain.open");
        return false;
    }
    return true;
}

/* A thread's length in the shape as given, over its slack length. */
static double drawn_by(const cloth_def *cloth, double prestress, double stretch) {
    return (1 + cloth->prestrain) * (prestress > 0 ? 1 + prestress / stretch : 1);
}

/* Returns the largest strain of an edge at the start. */
static double check_edges(reading *state, const cloth_def *cloth, const double (*start)[3], const place *at) {
    int count = cloth_def_vertex_count(cloth), columns = cloth->shape.resolution[0];
    double shortest = shortest_edge(&state->def->domain) * (1 - 1e-6), strain = -1;
    for (int direction = 0; direction < 2; direction++) {
        int stride = direction == 0 ? 1 : columns;
        double rest = cloth_def_spacing(cloth, direction) /
                      drawn_by(cloth, cloth->prestress[direction], cloth->material.stretch[direction]);
        const bool wraps = direction == 0 && cloth->shape.is_closed;
        for (int vertex = 0; vertex + stride < count + wraps; vertex++) {
            if (direction == 0 && vertex % columns == cloth_shape_edges_along_u(&cloth->shape)) continue;
            const int next = (vertex + stride) % count;
            double length = point_distance(start[vertex], start[next]);
            strain = fmax(strain, length / rest - 1);
            if (length >= shortest) continue;
            findings_error(state->found, at,
                           "neighbouring vertices %d and %d start at the same place, or within %.3g m", vertex, next,
                           shortest);
            return 0;
        }
    }
    return strain;
}

/* A woven triangle's thread, at the start, over its length as given. A corner's barycentric weight grows along the
 * thread t at the rate t · (n × s) / 2A, for the opposite side s, the normal n and the area A. */
static double thread_ratio(const cloth_mesh_triangle *triangle, const triangle_measures *given, int thread,
                           const double (*start)[3]) {
    const float *way = triangle->threads[thread];
    double moved[3] = {0};
    for (int corner = 0; corner < 3; corner++) {
        double inward[3];
        point_cross(given->normal, given->sides[corner], inward);
        const double rate = point_dot(inward, (const double[3]){way[0], way[1], way[2]}) / (2 * given->area);
        for (int axis = 0; axis < 3; axis++)
            moved[axis] += rate * (start[triangle->corners[corner]][axis] - start[triangle->corners[0]][axis]);
    }
    return point_length(moved);
}

/* The largest strain at the start, of a thread where the mesh is woven and of an edge elsewhere. Slivers and their
 * short edges are left out. A mesh's triangles may start crushed. */
static double mesh_start_strain(const cloth_def *cloth, const double (*start)[3]) {
    if (!cloth->positions) return cloth->prestrain; /* a prestress alone is short of the limit */
    const cloth_mesh *welded = cloth->shape.mesh;
    const double *stretch = cloth->material.stretch;
    const double unwoven = drawn_by(cloth, cloth_pair_mean(cloth->prestress), cloth_pair_mean(stretch));
    double most = 0;
    for (int index = 0; index < welded->triangle_count; index++) {
        const cloth_mesh_triangle *triangle = &welded->triangles[index];
        const triangle_measures given = cloth_mesh_measure((const double(*)[3])welded->points, triangle->corners, 1);
        for (int i = 0; i < 2 && triangle->woven && given.height > welded->height / 4; i++)
            most =
                fmax(most, thread_ratio(triangle, &given, i, start) * drawn_by(cloth, cloth->prestress[i], stretch[i]));
        for (int side = 0; side < 3 && !triangle->woven; side++) {
            const int from = triangle->corners[(side + 1) % 3], to = triangle->corners[(side + 2) % 3];
            if (given.lengths[side] > welded->edge / 4)
                most = fmax(most, point_distance(start[from], start[to]) / given.lengths[side] * unwoven);
        }
    }
    return most - 1;
}

static void check_pose(reading *state, const cloth_def *cloth, const double (*start)[3], const place *at) {
    const place *pose_at = PLACE_KEY(at, cloth->positions ? "positions" : "shape");
    for (int vertex = 0; vertex < cloth_def_vertex_count(cloth); vertex++)
        if (!is_within_reach(state, start[vertex], cloth->shape.mesh ? cloth->shape.mesh->given_vertex[vertex] : vertex,
                             pose_at))
            return;
    double strain =
        cloth->shape.type == CLOTH_MESH ? mesh_start_strain(cloth, start) : check_edges(state, cloth, start, pose_at);
    if (strain > cloth->material.max_strain * (1 + 1e-6) && findings_sound(state->found, at))
        findings_warn(state->found, cloth->positions ? pose_at : PLACE_KEY(at, "prestrain"),
                      "the cloth starts at a strain of %.3g, past its max_strain of %g, and will snap back hard",
                      strain, cloth->material.max_strain);
}

static void check_pins(reading *state, const cloth_def *cloth, const double (*start)[3], const place *at) {
    int count = cloth_def_vertex_count(cloth);
    int *pin_of_vertex = calloc((size_t)count, sizeof *pin_of_vertex);
    bool *holds = calloc((size_t)cloth->pin_count, sizeof *holds);
    if (pin_of_vertex && holds) {
        cloth_def_assign_pins(cloth, start, pin_of_vertex);
        for (int vertex = 0; vertex < count; vertex++)
            if (pin_of_vertex[vertex] >= 0) holds[pin_of_vertex[vertex]] = true;
        for (int pin = 0; pin < cloth->pin_count; pin++)
            if (!holds[pin])
                findings_error(state->found, PLACE_KEY(at, cloth->pins[pin].name),
                               "this pin holds no vertex: it selects %s",
                               pin == 0 ? "none" : "none, or only those of pins that come before it by name");
    } else {
        findings_out_of_memory(state->found);
    }
    free(pin_of_vertex);
    free(holds);
}

static void check_vertices(reading *state, const cloth_def *cloth, const place *at) {
    double(*start)[3] = calloc((size_t)cloth_def_vertex_count(cloth), sizeof *start);
    if (!start) {
        findings_out_of_memory(state->found);
        return;
    }
    cloth_def_start_positions(cloth, start);
    if (state->has_domain && rules_sound(state, PLACE_KEY(NULL, "domain"), "open"))
        check_pose(state, cloth, (const double(*)[3])start, at);
    if (cloth->pin_count > 0 && rules_sound(state, at, "pins"))
        check_pins(state, cloth, (const double(*)[3])start, PLACE_KEY(at, "pins"));
    free(start);
}

static bool is_laid_out(reading *state, const place *at) {
    return rules_sound(state, at, "shape") && rules_sound(state, at, "positions");
}

void rules_cloth_vertices(reading *state) {
    const world_def *def = state->def;
    const place *cloths = PLACE_KEY(NULL, "cloths");
    if (state->cloth_vertices > rules_limits(state).cloth_vertices) {
        findings_error(state->found, cloths, "these have %.0f vertices in all, and the limit is %d%s",
                       state->cloth_vertices, rules_limits(state).cloth_vertices,
                       RULES_FLAG(state, "--max-cloth-vertices"));
        return;
    }
    for (int i = 0; i < def->cloth_count && !state->edited; i++) {
        const place *at = PLACE_KEY(cloths, def->cloths[i].name);
        if (is_laid_out(state, at)) check_vertices(state, &def->cloths[i], at);
    }
}
