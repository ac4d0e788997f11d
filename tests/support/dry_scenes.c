#include "support/dry_scenes.h"

#include "support/fabric_draft.h"
#include "support/figures.h"

#include <stdio.h>

/* In the draft's unit: a cloth's length, the top of an obstacle, and where both lie along x. */
static const double LENGTH = 0.25, OBSTACLE_TOP = 0.15, MIDDLE = 0.25;

/* A scene lasts this many times √(length / g). */
static const double FALL_TIMES = 5;
enum { FRAMES = 50 };

/* The most vertex substeps of a cloth, were it integrated explicitly. It is made coarser until it fits, or has the
 * fewest edges along its length. */
static const double MOST_WORK = 2e7;
enum { FEWEST_EDGES = 3, MOST_EDGES = 32, MOST_STRIP_EDGES = 80 };

typedef struct {
    draft plan;
    fabric cloth;
    double seconds;
    double top;   /* of all that has been drawn, in the draft's unit */
    spot heading; /* the unit vector along the latest cloth's length */
} dry_draft;

/* ---- Cloth ---- */

static int draw_edges(dry_draft *dry) {
    draft *plan = &dry->plan;
    const double wanted = draft_scale(plan, FEWEST_EDGES, 1 + (plan->flat ? MOST_STRIP_EDGES : MOST_EDGES));
    const double substeps_an_edge = 1.35 * fabric_wave_speed(&dry->cloth) * dry->seconds / (LENGTH * plan->unit);
    return (int)fmax(FEWEST_EDGES, fmin(wanted, pow(MOST_WORK / substeps_an_edge, plan->flat ? 1.0 / 2 : 1.0 / 3)));
}

/* Turns it about one axis of the scene. */
static spot turned(spot p, int axis, double angle) {
    const int a = (axis + 1) % 3, b = (axis + 2) % 3;
    spot out = p;
    out.at[a] = cos(angle) * p.at[a] - sin(angle) * p.at[b];
    out.at[b] = sin(angle) * p.at[a] + cos(angle) * p.at[b];
    return out;
}

/* A flat cloth above all that has been drawn, tilted by up to this many radians. One in five lies along the axes,
 * level or upright, since nothing then breaks its symmetry. */
static cJSON *add_cloth(dry_draft *dry, double most_tilt) {
    draft *plan = &dry->plan;
    cJSON *material = fabric_draw_material(plan, &dry->cloth);
    const int edges = draw_edges(dry);
    const double aspect = plan->flat ? 0 : draft_between(plan, 0.4, 1);
    spot u = {{LENGTH, 0, 0}}, v = {{0, 0, aspect * LENGTH}};
    const bool is_aligned = draft_chance(plan, 0.2);
    for (int turn = 0; turn < 3; turn++) {
        const int axis = (int[]){0, 2, 1}[turn];
        double angle = draft_between(plan, -1, 1) * (axis == 1 ? M_PI : most_tilt);
        if (is_aligned) angle = M_PI / 2 * round(angle / (M_PI / 2));
        if (plan->flat && axis != 2) continue;
        u = turned(u, axis, angle);
        v = turned(v, axis, angle);
    }
    const double clearance = dry->cloth.material.thickness / plan->unit + LENGTH * draft_scale(plan, 0.03, 0.6);
    const double height = fabs(u.at[1]) + fabs(v.at[1]);
    spot center = {{MIDDLE, dry->top + clearance + height / 2, DRAFT_DEPTH / 2}};
    for (int axis = 0; axis < 3; axis += 2) center.at[axis] += LENGTH * draft_between(plan, -0.15, 0.15);
    const spot corner = spot_step(spot_step(center, -0.5, u), -0.5, v);
    const int rows = plan->flat ? 1 : 1 + (int)fmax(2, edges * aspect * draft_between(plan, 0.7, 1.3));
    cJSON *cloth = draft_panel(plan, dry->cloth.kind, corner.at, u.at, v.at, edges + 1, rows);
    cJSON_AddItemToObject(cloth, "material", material);
    dry->top += clearance + height + dry->cloth.material.thickness / plan->unit;
    dry->heading = spot_step((spot){{0}}, 1 / LENGTH, u);
    return cloth;
}

static cJSON *add_obstacle(dry_draft *dry) {
    dry->top = OBSTACLE_TOP;
    return draft_obstacle(&dry->plan, MIDDLE, OBSTACLE_TOP);
}

/* ---- Families ---- */

static void dropped(dry_draft *dry) { add_cloth(dry, M_PI / 2); }

static void draped(dry_draft *dry) {
    add_obstacle(dry);
    add_cloth(dry, 0.8);
}

/* By a corner or a side. It may reach the floor. */
static void hung(dry_draft *dry) {
    dry->top = LENGTH * draft_between(&dry->plan, 0.3, 1.2);
    cJSON *cloth = add_cloth(dry, M_PI / 2);
    draft_pin(&dry->plan, cloth, draft_chance(&dry->plan, 0.5) ? DRAFT_CORNER : DRAFT_START);
}

/* It is let go at one end, and snaps back at a few times the speed of a fall; or is held, and may catch another. */
static void taut(dry_draft *dry) {
    draft *plan = &dry->plan;
    dry->top = LENGTH / 2;
    cJSON *cloth = add_cloth(dry, 0.8);
    if (draft_chance(plan, 0.3)) {
        const double speed = draft_scale(plan, 0.5, 5) * sqrt(TRIAL_GRAVITY * LENGTH * plan->unit);
        fabric_prestress(plan, &dry->cloth, cloth, speed / fabric_wave_speed(&dry->cloth));
        draft_pin(plan, cloth, DRAFT_START);
        cJSON_AddNumberToObject(draft_pin(plan, cloth, DRAFT_END), "release", dry->seconds / 5);
        return;
    }
    if (draft_chance(plan, 0.8)) fabric_prestress(plan, &dry->cloth, cloth, draft_scale(plan, 1e-4, 0.02));
    draft_pin(plan, cloth, draft_chance(plan, 0.6) ? DRAFT_BORDER : DRAFT_ENDS);
    if (draft_chance(plan, 0.4)) add_cloth(dry, 0.8);
}

/* The upper one may be of another fabric. */
static void layers(dry_draft *dry) {
    draft *plan = &dry->plan;
    if (draft_chance(plan, 0.6)) add_obstacle(dry);
    const double most_tilt = draft_chance(plan, 0.5) ? 0.05 : 0.8;
    add_cloth(dry, most_tilt);
    const size_t count = FABRIC_DRY_PRESETS, other = (size_t)draft_between(plan, 0, 2 * (double)count);
    if (other < count) dry->cloth.preset = fabric_preset(other);
    add_cloth(dry, most_tilt);
}

/* A pin takes a corner back over the rest of it, which lies on an obstacle or the floor. */
static void dragged(dry_draft *dry) {
    draft *plan = &dry->plan;
    if (draft_chance(plan, 0.6)) add_obstacle(dry);
    cJSON *hand = draft_pin(plan, add_cloth(dry, 0.4), DRAFT_CORNER);
    const double way = LENGTH * draft_between(plan, 0.3, 0.7), rise = LENGTH * draft_between(plan, 0, 0.5);
    draft_key(plan, hand, dry->seconds, dry->heading.at[0] > 0 ? way : -way, rise, 0);
}

/* An obstacle rises under it. */
static void lifted(dry_draft *dry) {
    draft *plan = &dry->plan;
    cJSON *thing = add_obstacle(dry);
    add_cloth(dry, 0.4);
    draft_key(plan, thing, dry->seconds, 0, LENGTH * draft_between(plan, 0.5, 2), 0);
}

static const struct {
    const char *name;
    void (*write)(dry_draft *dry);
} FAMILIES[] = {{"dropped", dropped}, {"draped", draped},   {"hung", hung},    {"taut", taut},
                {"layers", layers},   {"dragged", dragged}, {"lifted", lifted}};

/* The walls are three lengths apart, and the grid lies anywhere along the floor. */
static void add_setting(dry_draft *dry) {
    draft *plan = &dry->plan;
    cJSON *room = draft_part(plan->root, "domain"), *time = draft_part(plan->root, "time");
    const double shift = LENGTH * draft_between(plan, -0.1, 0.1);
    draft_vector(plan, room, "origin", MIDDLE - 1.5 * LENGTH + shift, 0, DRAFT_DEPTH / 2 - 1.5 * LENGTH - shift);
    draft_vector(plan, room, "size", 3 * LENGTH, dry->top + 3 * LENGTH, 3 * LENGTH);
    cJSON_AddNumberToObject(room, "friction", draft_between(plan, 0, 1));
    cJSON_AddNumberToObject(time, "duration", dry->seconds);
    cJSON_AddNumberToObject(time, "fps", FRAMES / dry->seconds);
    if (draft_chance(plan, 0.5)) cJSON_AddNumberToObject(draft_part(plan->root, "air"), "density", 0);
}

char *dry_scene(uint64_t seed) {
    const size_t family = seed % CASES_COUNT(FAMILIES);
    dry_draft dry = {.cloth = {fabric_preset(seed % FABRIC_DRY_PRESETS), fabric_kind(seed)}};
    dry.plan =
        (draft){.root = cJSON_CreateObject(), .stream = seed, .flat = dry.cloth.kind == DRAFT_STRIP, .dry = true};
    const double length = draft_scale(&dry.plan, 0.01, 100);
    dry.plan.unit = length / LENGTH;
    dry.seconds = FALL_TIMES * sqrt(length / TRIAL_GRAVITY);
    char name[64];
    (void)snprintf(name, sizeof name, "%s, %s %s, %.3g m", FAMILIES[family].name, dry.cloth.preset,
                   fabric_kind_name(dry.cloth.kind), length);
    cJSON_AddStringToObject(dry.plan.root, "name", name);
    cJSON_AddNumberToObject(dry.plan.root, "seed", (double)seed);
    FAMILIES[family].write(&dry);
    add_setting(&dry);
    return draft_finish(&dry.plan);
}
