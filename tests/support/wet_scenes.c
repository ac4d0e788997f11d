#include "support/wet_scenes.h"

#include "support/fabric_draft.h"
#include "support/trial.h"

#include <stdio.h>

/* In the draft's unit: a cloth's length and width, where its middle lies along x, and the height at which it starts. */
static const double LENGTH = 0.25, WIDTH = 0.17, MIDDLE = 0.25, HEIGHT = 0.3;

/* A scene lasts this many times √(length / g), in frames of about a step. */
static const double FALL_TIMES = 4;
enum { FRAMES = 100 };

/* The most vertex substeps of a cloth, were it integrated explicitly. It is made coarser until it fits. */
static const double MOST_WORK = 1e7;
enum { FEWEST_EDGES = 4 };

typedef struct {
    draft plan;
    fabric cloth;
    double seconds;
    double cell; /* in the draft's unit */
    bool has_walls;
} wet_draft;

/* ---- Parts ---- */

/* Over a length, from a third of a cell each to three cells. */
static int draw_edges(wet_draft *wet, double length) {
    draft *plan = &wet->plan;
    const double wanted = length / (wet->cell * draft_scale(plan, 1.0 / 3, 3));
    const double substeps_an_edge = 1.35 * fabric_wave_speed(&wet->cloth) * wet->seconds / (length * plan->unit);
    return (int)fmax(FEWEST_EDGES, fmin(wanted, pow(MOST_WORK / substeps_an_edge, plan->flat ? 1.0 / 2 : 1.0 / 3)));
}

/* A flat cloth whose middle is at this height, and that rises along x at this angle. */
static cJSON *add_cloth(wet_draft *wet, double height, double tilt) {
    draft *plan = &wet->plan;
    cJSON *material = fabric_draw_material(plan, &wet->cloth);
    const int edges = draw_edges(wet, LENGTH);
    const double u[3] = {LENGTH * cos(tilt), LENGTH * sin(tilt)}, v[3] = {0, 0, WIDTH};
    const double corner[3] = {MIDDLE - u[0] / 2, height - u[1] / 2, (DRAFT_DEPTH - WIDTH) / 2};
    const int rows = plan->flat ? 1 : 1 + (int)fmax(3, edges * WIDTH / LENGTH);
    cJSON *cloth = draft_panel(plan, wet->cloth.kind, corner, u, v, edges + 1, rows);
    cJSON_AddItemToObject(cloth, "material", material);
    return cloth;
}

/* In the draft's unit a second, for so many times √(g x length). */
static double speed_of(const wet_draft *wet, double froude) {
    return froude * sqrt(TRIAL_GRAVITY * LENGTH / wet->plan.unit);
}

/* From a cell in radius, over this height. */
static cJSON *add_blob(wet_draft *wet, double bottom) {
    draft *plan = &wet->plan;
    const double radius = draft_scale(plan, wet->cell, LENGTH / 4),
                 x = MIDDLE + LENGTH * draft_between(plan, -0.2, 0.2);
    return draft_ball(plan, "fills", x, bottom + radius + wet->cell * draft_between(plan, 0.5, 2), radius);
}

static void add_slab(wet_draft *wet, double top) {
    draft_box(&wet->plan, "obstacles", -0.1, top - 2 * wet->cell, 0.6, top);
}

/* ---- Families ---- */

/* Held by its rim, slack or taut, with water laid on it. Returns the pin. */
static cJSON *add_pond(wet_draft *wet) {
    draft *plan = &wet->plan;
    cJSON *cloth = add_cloth(wet, HEIGHT, 0), *rim = draft_pin(plan, cloth, DRAFT_BORDER);
    if (draft_chance(plan, 0.4))
        fabric_prestress(plan, &wet->cloth, cloth, draft_scale(plan, 1e-4, 0.02));
    else
        cJSON_AddNumberToObject(cloth, "prestrain", -draft_between(plan, 0, 0.15));
    add_blob(wet, HEIGHT);
    return rim;
}

static void pond(wet_draft *wet) { add_pond(wet); }

static void hoisted(wet_draft *wet) {
    draft *plan = &wet->plan;
    cJSON *rim = add_pond(wet);
    const double aside = LENGTH * draft_between(plan, -0.4, 0.4);
    draft_key(plan, rim, wet->seconds / 2, aside, LENGTH * draft_between(plan, 0, 0.6), 0);
}

/* A tap, from a trickle to a gush, on a roof that is held all round or at its ends. */
static void rain(wet_draft *wet) {
    draft *plan = &wet->plan;
    cJSON *cloth = add_cloth(wet, HEIGHT, draft_between(plan, 0, 0.5));
    draft_pin(plan, cloth, draft_chance(plan, 0.5) ? DRAFT_BORDER : DRAFT_ENDS);
    const double radius = wet->cell * draft_between(plan, 0.5, 2), speed = speed_of(wet, draft_scale(plan, 0.2, 2));
    cJSON *tap = draft_ball(plan, "sources", MIDDLE, HEIGHT + LENGTH / 2, radius);
    draft_vector(plan, tap, "velocity", 0, -speed, 0);
    const double bore = plan->flat ? 2 * radius * plan->unit : M_PI * pow(radius * plan->unit, 2);
    cJSON_AddNumberToObject(tap, "rate", bore * speed * plan->unit * draft_scale(plan, 0.1, 1));
    cJSON_AddNumberToObject(tap, "stop", wet->seconds / 2);
}

/* Water and a loose cloth fall on a slab, one after the other. */
static void splash(wet_draft *wet) {
    draft *plan = &wet->plan;
    add_slab(wet, HEIGHT - LENGTH * draft_between(plan, 0.3, 0.6));
    add_cloth(wet, HEIGHT, draft_between(plan, -0.4, 0.4));
    add_blob(wet, HEIGHT + LENGTH / 4);
}

/* With no gravity, a blob meets a free cloth. */
static void collision(wet_draft *wet) {
    draft *plan = &wet->plan;
    add_cloth(wet, HEIGHT, draft_between(plan, -0.4, 0.4));
    draft_vector(plan, add_blob(wet, HEIGHT + LENGTH / 8), "velocity", 0,
                 -speed_of(wet, draft_between(plan, 0.15, 0.3)), 0);
    draft_vector(plan, plan->root, "gravity", 0, 0, 0);
}

/* Full or not, it is dropped on a slab. */
static void bag(wet_draft *wet) {
    draft *plan = &wet->plan;
    const double radius = LENGTH / 3;
    if (!plan->flat) wet->cloth.kind = DRAFT_PLAIN_MESH;
    cJSON *material = fabric_draw_material(plan, &wet->cloth);
    const int cuts = (int)fmin(fmax(3, draw_edges(wet, M_PI * radius) / 2.0), 12);
    cJSON_AddItemToObject(draft_balloon(plan, MIDDLE, HEIGHT, radius, cuts), "material", material);
    draft_ball(plan, "fills", MIDDLE, HEIGHT, radius * draft_between(plan, 0.7, 0.9));
    add_slab(wet, HEIGHT - radius - LENGTH * draft_between(plan, 0.1, 0.5));
}

/* A cloth falls into a pool, and a pin may draw it out again. */
static void dipped(wet_draft *wet) {
    draft *plan = &wet->plan;
    const double depth = LENGTH * draft_between(plan, 0.15, 0.4);
    wet->has_walls = true;
    draft_box(plan, "fills", 0, -0.1, DRAFT_SIDE, depth);
    cJSON *cloth = add_cloth(wet, depth + LENGTH * draft_between(plan, 0.1, 0.3), draft_between(plan, -0.6, 0.6));
    if (draft_chance(plan, 0.5)) return;
    cJSON *hand = draft_pin(plan, cloth, DRAFT_START);
    draft_key(plan, hand, wet->seconds / 2, 0, 0, 0);
    draft_key(plan, hand, wet->seconds, LENGTH / 2, LENGTH / 2, 0);
}

static const struct {
    const char *name;
    void (*write)(wet_draft *wet);
} FAMILIES[] = {{"pond", pond},           {"hoisted", hoisted}, {"rain", rain},    {"splash", splash},
                {"collision", collision}, {"bag", bag},         {"dipped", dipped}};

/* The grid lies anywhere, by whole 64ths of a cell, so that tensors hold the engine's positions all but unrounded. */
static void add_setting(wet_draft *wet) {
    static const char *const SIDES_OF_ROOM[] = {"x-", "x+", "y-", "y+", "z-", "z+"};
    draft *plan = &wet->plan;
    cJSON *room = draft_part(plan->root, "domain"), *time = draft_part(plan->root, "time");
    double origin[3] = {0.08, 0, 0}, size[3] = {0.36, 0.45, 0.27};
    for (int axis = 0; axis < 3; axis++) {
        const double margin = wet->has_walls ? 0 : 0.3;
        origin[axis] = wet->cell * floor(64 * ((origin[axis] - margin) / wet->cell - draft_between(plan, 0, 1))) / 64;
        size[axis] = wet->cell * ceil((size[axis] + 2 * margin) / wet->cell);
    }
    draft_vector(plan, room, "origin", origin[0], origin[1], origin[2]);
    draft_vector(plan, room, "size", size[0], size[1], size[2]);
    cJSON_AddNumberToObject(room, "cell", plan->cell);
    if (!wet->has_walls) {
        cJSON_AddItemToObject(room, "open", cJSON_CreateStringArray(SIDES_OF_ROOM, plan->flat ? 4 : 6));
        cJSON_AddNumberToObject(draft_part(plan->root, "air"), "density", 0);
    }
    cJSON_AddNumberToObject(time, "duration", wet->seconds);
    cJSON_AddNumberToObject(time, "fps", FRAMES / wet->seconds);
}

char *wet_scene(uint64_t seed) {
    const size_t family = seed % CASES_COUNT(FAMILIES);
    wet_draft wet = {.cloth = {fabric_preset(seed), fabric_kind(seed)}};
    draft *plan = &wet.plan;
    *plan = (draft){.root = cJSON_CreateObject(), .stream = seed, .flat = wet.cloth.kind == DRAFT_STRIP};
    const double length = draft_scale(plan, 0.01, 100);
    plan->unit = length / LENGTH;
    plan->cell = exp2(round(log2(length / (plan->flat ? 24 : 11))));
    wet.cell = plan->cell / plan->unit;
    wet.seconds = FALL_TIMES * sqrt(length / TRIAL_GRAVITY);
    cJSON_AddNumberToObject(plan->root, "seed", (double)seed);
    FAMILIES[family].write(&wet);
    add_setting(&wet);
    char name[64];
    (void)snprintf(name, sizeof name, "%s, %s %s, %.3g m", FAMILIES[family].name, wet.cloth.preset,
                   fabric_kind_name(wet.cloth.kind), length);
    cJSON_AddStringToObject(plan->root, "name", name);
    return draft_finish(plan);
}
