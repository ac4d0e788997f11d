/* From a material in measured units to springs that mean the same at any resolution. */
#include "math/point.h"
#include "solid/cloth/parts.h"

static const double KNEE = 0.8; /* of max_strain */

/* N/m. The limit stiffens a spring to about this, or fourfold if that is more: stiffer costs more substeps. */
static const double STIFFEST = 2e5;

/* The substep's margin of safety allows for threads that are this far from square (as a cosine) or stretched, after
 * which it shortens. */
static const float SLANT_ALLOWED = 0.25F;

/* A force that is held lags. Found for the middle of the hold it damps nothing, and beyond that it damps any mode that
 * swings by less than HELD_PHASE in a hold. A quicker mode can gain a tenth of (bending's frequency)² x the hold, which
 * is harmless while wrinkles fade faster. */
static const float HELD_LEAD = 0.6F, HELD_PHASE = 1.5F /* rad */, HARMLESS_RATE = 200 /* 1/s */;

/* The cosine of the angle between u and v at rest. */
static double rest_slant(const cloth_shape *shape) {
    return shape->type == CLOTH_SHEET
               ? point_dot(shape->u, shape->v) / (point_length(shape->u) * point_length(shape->v))
               : 0;
}

weave weave_limit(const cloth_material *material) {
    return (weave){.knee = (float)(KNEE * material->max_strain),
                   .room = (float)((1 - KNEE) * material->max_strain),
                   .most_stiffening = (float)fmax(2, sqrt(STIFFEST / material->stretch))};
}

static weave weave_of(const cloth_def *def, double depth) {
    const cloth_material *material = &def->material;
    bool strip = def->shape.type == CLOTH_STRIP;
    double length[2] = {cloth_def_spacing(def, 0) / (1 + def->prestrain),
                        strip ? depth : cloth_def_spacing(def, 1) / (1 + def->prestrain)};
    double slant = rest_slant(&def->shape), product = length[0] * length[1], area = product * sqrt(1 - slant * slant);
    weave springs = weave_limit(material);
    springs.shear = (float)(material->shear / (8 * area));
    springs.twist = (float)(2 * material->bend * area / (product * product));
    springs.skew = (float)(4 * product * slant);
    springs.mass = (float)(material->density * area);
    for (int along = 0; along < 2; along++) {
        double squared = length[along] * length[along];
        springs.length[along] = (float)length[along];
        springs.stretch[along] = (float)(material->stretch * area / squared);
        springs.flex[along] = (float)(material->bend * area / (squared * squared));
    }
    return springs;
}

/* A row or a column on the border stands for half the width of the others. */
static float width_share(int index, int count) { return count > 1 && (index == 0 || index == count - 1) ? 0.5F : 1; }

static void share_out(cloth *fabric, int i, int j) {
    int vertex = j * fabric->columns + i;
    const int index[2] = {i, j}, count[2] = {fabric->columns, fabric->rows};
    fabric->nodes.mass[vertex] = fabric->springs.mass * width_share(i, count[0]) * width_share(j, count[1]);
    fabric->area[vertex] = fabric->nodes.mass[vertex] / (float)fabric->def->material.density;
    fabric->cell_share[vertex] = (float)(i + 1 < count[0] && j + 1 < count[1]);
    for (int along = 0; along < 2; along++) {
        if (index[along] + 1 == count[along]) continue;
        float width = width_share(index[!along], count[!along]);
        fabric->stretch_share[along][vertex] = width;
        fabric->flex_share[along][vertex] = index[along] > 0 ? width : 0;
    }
}

void weave_lay_out(cloth *fabric) {
    fabric->springs = weave_of(fabric->def, domain_depth(fabric->setting.box));
    fabric->edge = fabric->springs.length[0];
    if (!cloth_is_strip(fabric)) fabric->edge = float_min(fabric->edge, fabric->springs.length[1]);
    fabric->stiffening = 1;
    for (int j = 0; j < fabric->rows; j++)
        for (int i = 0; i < fabric->columns; i++) share_out(fabric, i, j);
}

vec3 cloth_rest_point(const cloth *fabric, int vertex) {
    if (fabric->shell) {
        double way[3];
        point_subtract(fabric->def->shape.mesh->points[vertex], fabric->def->shape.mesh->points[0], way);
        return vec3_of(way) / (float)(1 + fabric->def->prestrain);
    }
    int row = vertex / fabric->columns;
    float slant = (float)rest_slant(&fabric->def->shape), along_v = fabric->springs.length[1] * (float)row;
    return (vec3){fabric->springs.length[0] * (float)(vertex % fabric->columns) + along_v * slant,
                  along_v * sqrtf(1 - slant * slant), 0, 0};
}

static cloth_partial worst_of_chunks(const cloth *fabric) {
    cloth_partial worst = {.openness = 1};
    for (int chunk = 0; chunk < pool_chunks(fabric->nodes.count, fabric->nodes.grain); chunk++) {
        worst.strain = float_max(worst.strain, fabric->partials[chunk].strain);
        worst.openness = float_min(worst.openness, fabric->partials[chunk].openness);
        worst.slant = float_max(worst.slant, fabric->partials[chunk].slant);
    }
    return worst;
}

/* N/m, of stretch, shear and bend. The highest frequency is that of the chessboard mode, in which each term has a known
 * multiple of its stiffness. */
static vec3 chessboard_stiffness(const weave *springs, bool strip, const cloth_partial *worst, float tangent) {
    float open = worst->openness, folding = (4 - 3 * open) / (open * open * open);
    if (strip) return (vec3){4 * springs->stretch[0] * tangent, 0, 16 * springs->flex[0] * folding, 0};
    float reach = float_max(springs->length[0], springs->length[1]) * (1 + worst->strain);
    float sideways = worst->strain / (1 + worst->strain); /* a taut thread is stiff across itself too */
    return (vec3){4 * float_max(springs->stretch[0], springs->stretch[1]) * tangent *
                      float_max(1, (1 + worst->slant + sideways) / (1 + SLANT_ALLOWED)),
                  32 * springs->shear * reach * reach * (1 + 2 * worst->slant),
                  16 * (springs->flex[0] + springs->flex[1] + springs->twist) * folding, 0};
}

void weave_rest_squares(const cloth_def *def, double squares[3]) {
    const weave springs = weave_of(def, 1);
    vec3 stiffness = chessboard_stiffness(&springs, def->shape.type == CLOTH_STRIP, &(cloth_partial){.openness = 1}, 1);
    for (int term = 0; term < 3; term++) squares[term] = (double)stiffness[term] / springs.mass;
}

/* s. Taut threads quicken the modes of bending too. */
static float longest_hold(const weave *springs, vec3 stiffness, float strain) {
    const float bending = stiffness[2] / springs->mass, taut = 2 * strain * stiffness[0] / springs->mass;
    return float_max(HELD_PHASE / sqrtf(bending + taut), HARMLESS_RATE / bending);
}

static void flex_if_due(cloth *fabric, const compute *cpu) {
    if (fabric->nodes.last_substep > 0 && --fabric->flex_left > 0) return;
    fabric->flex_left = fabric->nodes.last_substep > 0 ? int_max(fabric->flex_hold, 1) : 1;
    cloth_pass pass = {.fabric = fabric,
                       .span = HELD_LEAD * (float)(fabric->flex_left - 1) * fabric->nodes.last_substep};
    kernel_for(cpu, fabric->nodes.count, fabric->nodes.grain, cloth_find_moments, &pass);
    kernel_for(cpu, fabric->nodes.count, fabric->nodes.grain, cloth_sum_moments, &pass);
}

float weave_find_forces(cloth *fabric, const compute *cpu) {
    const weave *springs = &fabric->springs;
    flex_if_due(fabric, cpu);
    kernel_for(cpu, fabric->nodes.count, fabric->nodes.grain, cloth_find_pulls, &(cloth_pass){.fabric = fabric});
    cloth_partial worst = worst_of_chunks(fabric);
    float now = 1 / float_max(1 - (worst.strain - springs->knee) / springs->room, 1 / springs->most_stiffening);
    fabric->stiffening = float_max(float_max(1, CLOTH_STIFFENING_KEPT * fabric->stiffening), now);
    vec3 stiffness =
        chessboard_stiffness(springs, cloth_is_strip(fabric), &worst, fabric->stiffening * fabric->stiffening);
    const float longest = cloth_stable_substep((stiffness[0] + stiffness[1] + stiffness[2]) / springs->mass);
    fabric->flex_hold = (int)float_min(longest_hold(springs, stiffness, worst.strain) / longest, CLOTH_LONGEST_HOLD);
    return longest;
}
