#include "support/random_scenes.h"

#include "support/expect.h"
#include "support/random_draft.h"

#include <stdio.h>

static const double SECONDS = 0.6;

/* ---- Parts of recipes ---- */

static void expect_speed(draft *plan, double speed) { plan->speed = fmax(plan->speed, speed); }

static void throw_blob(draft *plan, double bottom) {
    const double radius = draft_between(plan, 0.02, 0.07), x = draft_between(plan, 0.17, 0.33);
    const double down = draft_between(plan, 0, 4), aside = draft_between(plan, -1, 1);
    draft_vector(plan, draft_ball(plan, "fills", x, bottom + radius, radius), "velocity", aside, -down, 0);
    expect_speed(plan, down + 1);
}

/* It runs until it has given about a tenth of the room. */
static void aim_jet(draft *plan, double x, double y, double heading, double speed) {
    const double radius = draft_between(plan, 0.01, 0.03);
    const double rate = speed * (plan->flat ? 2 * radius : M_PI * radius * radius);
    cJSON *jet = draft_ball(plan, "sources", x, y, radius);
    draft_vector(plan, jet, "velocity", speed * cos(heading), speed * sin(heading), 0.1 * speed);
    cJSON_AddNumberToObject(jet, "rate", rate);
    cJSON_AddNumberToObject(jet, "stop", (plan->flat ? 0.02 : 0.003) / rate);
    expect_speed(plan, speed);
}

static void fill_pool(draft *plan, double depth) { draft_box(plan, "fills", 0, 0, DRAFT_SIDE, depth); }

/* To and fro, up to these distances from where it starts. */
static void whip(draft *plan, cJSON *pin, double reach_x, double reach_y) {
    const double beat = draft_scale(plan, 0.03, 0.15);
    for (int key = 1; key * beat < 0.7 * SECONDS; key++) {
        const double x = draft_between(plan, -reach_x, reach_x), y = draft_between(plan, 0.3, 1) * reach_y;
        draft_key(plan, pin, key * beat, x, key % 2 ? y : -y, 0);
    }
    expect_speed(plan, 2 * hypot(reach_x, reach_y) / beat);
}

static cJSON *level_cloth(draft *plan, double y, double length) {
    return draft_cloth(plan, (draft_course){(DRAFT_SIDE - length) / 2, y, .length = length});
}

static cJSON *tilted_cloth(draft *plan, double y, double most_tilt) {
    const double length = draft_between(plan, 0.25, 0.42), tilt = draft_between(plan, -most_tilt, most_tilt);
    return draft_cloth(plan, (draft_course){(DRAFT_SIDE - length * cos(tilt)) / 2, y - length / 2 * sin(tilt), tilt,
                                            .length = length});
}

static cJSON *folded_cloth(draft *plan, double y) {
    const int folds = (int)draft_between(plan, 1, 4);
    const double gap = plan->cell * draft_between(plan, 0.15, 0.9);
    return draft_cloth(plan, (draft_course){0.15, y, .length = 0.2 * (folds + 1), .folds = folds, .gap = gap});
}

/* ---- Families with liquid ---- */

static void tarp(draft *plan) {
    const double sag = draft_between(plan, 0, 1);
    cJSON *cloth = draft_cloth(plan, (draft_course){0.05, 0.3, -sag, 0.4, .curl = 2 * sag});
    draft_pin(plan, cloth, draft_chance(plan, 0.6) ? DRAFT_BORDER : DRAFT_ENDS);
    if (draft_chance(plan, 0.6))
        throw_blob(plan, 0.32);
    else
        aim_jet(plan, 0.25, 0.42, -M_PI / 2, draft_between(plan, 0.5, 4));
    if (draft_chance(plan, 0.3))
        cJSON_AddItemToObject(draft_part(plan->root, "domain"), "open",
                              cJSON_CreateStringArray((const char *[]){"y-"}, 1));
}

static void curtain(draft *plan) {
    const bool sealed = draft_chance(plan, 0.5);
    const double x = draft_between(plan, 0.2, 0.3), top = sealed ? DRAFT_SIDE : 0.42;
    cJSON *cloth = draft_cloth(plan, (draft_course){x, top, -M_PI / 2, sealed ? top : 0.4, .spans = sealed});
    draft_pin(plan, cloth, sealed ? DRAFT_BORDER : DRAFT_START);
    draft_box(plan, "fills", 0, 0, 0.11, draft_between(plan, 0.12, 0.3));
    if (draft_chance(plan, 0.4)) draft_box(plan, "fills", x + 0.02, 0, DRAFT_SIDE, 0.06);
}

/* The liquid starts in and over the layers, which are under a cell apart. */
static void layers(draft *plan) {
    const double gap = plan->cell * draft_between(plan, 0.15, 0.95);
    const int count = draft_chance(plan, 0.3) ? 3 : 2;
    for (int layer = 0; layer < count; layer++) {
        cJSON *cloth = level_cloth(plan, 0.25 + layer * gap, 0.4 - 0.04 * layer);
        if (layer > 0 && draft_chance(plan, 0.5)) continue;
        cJSON *pin = draft_pin(plan, cloth, DRAFT_BORDER);
        if (layer == 0 && draft_chance(plan, 0.4)) whip(plan, pin, 0.02, 0.05);
    }
    draft_box(plan, "fills", 0.17, 0.25, 0.33, draft_between(plan, 0.3, 0.38));
}

static void fold(draft *plan) {
    cJSON *cloth = folded_cloth(plan, 0.15);
    if (draft_chance(plan, 0.5)) draft_pin(plan, cloth, DRAFT_ENDS);
    draft_box(plan, "fills", 0.18, 0.15, 0.32, 0.22);
    throw_blob(plan, 0.3);
}

/* Afloat or under water. */
static void loose(draft *plan) {
    const double depth = draft_between(plan, 0.08, 0.13);
    fill_pool(plan, depth);
    if (draft_chance(plan, 0.5))
        folded_cloth(plan, 0.04);
    else
        level_cloth(plan, depth + draft_between(plan, -0.04, 0.02), 0.36);
    if (draft_chance(plan, 0.6)) throw_blob(plan, 0.2);
}

/* Dropped, or squeezed to half its height. */
static void bag(draft *plan) {
    const bool squeezed = draft_chance(plan, 0.4);
    const double radius = draft_between(plan, 0.06, 0.1),
                 y = squeezed ? radius + 0.02 : draft_between(plan, 0.15, 0.35);
    cJSON *cloth;
    const double room = draft_bag(plan, 0.25, y, radius, &cloth);
    draft_ball(plan, "fills", 0.25, y, room * draft_between(plan, 0.7, 1));
    if (plan->flat && draft_chance(plan, 0.5)) draft_pin(plan, cloth, DRAFT_ENDS);
    if (!squeezed) return;
    cJSON *press =
        draft_box(plan, "obstacles", draft_between(plan, 0.15, 0.27), y + radius + 0.02, 0.4, y + radius + 0.07);
    draft_key(plan, press, draft_between(plan, 0.15, 0.5), 0, -y - 0.02, 0);
}

static void jet(draft *plan) {
    cJSON *cloth = tilted_cloth(plan, 0.2, 0.6);
    if (draft_chance(plan, 0.8)) draft_pin(plan, cloth, draft_chance(plan, 0.5) ? DRAFT_BORDER : DRAFT_START);
    const double heading = draft_between(plan, -2, -1.1);
    aim_jet(plan, 0.25, 0.44, heading, draft_scale(plan, 4, 25));
}

static void whipped(draft *plan) {
    fill_pool(plan, draft_between(plan, 0.04, 0.1));
    cJSON *cloth = draft_cloth(plan, (draft_course){0.2, 0.26, draft_between(plan, -1.5, -0.3), .length = 0.24});
    whip(plan, draft_pin(plan, cloth, DRAFT_START), 0.15, 0.18);
    if (draft_chance(plan, 0.5)) throw_blob(plan, 0.3);
}

/* An obstacle, or its own pins, bring a sheet down on a puddle, to within a cell of the floor. */
static void pinch(draft *plan) {
    fill_pool(plan, draft_between(plan, 0.03, 0.07));
    const double left = plan->cell * draft_between(plan, 0.1, 1), time = draft_between(plan, 0.1, 0.4);
    cJSON *cloth = level_cloth(plan, 0.1, 0.3);
    if (draft_chance(plan, 0.3)) {
        draft_key(plan, draft_pin(plan, cloth, DRAFT_BORDER), time, 0.08, left - 0.1, 0);
        return;
    }
    const double size = draft_between(plan, 0.03, 0.08);
    cJSON *press = draft_chance(plan, 0.5) ? draft_rod(plan, "obstacles", 0.25, 0.2 + size, size)
                                           : draft_box(plan, "obstacles", 0.25 - size, 0.2, 0.25 + size, 0.3);
    draft_key(plan, press, time, 0, left - 0.2, 0);
    draft_key(plan, press, SECONDS, draft_between(plan, -0.1, 0.1), left - 0.2, 0);
    draft_box(plan, "fills", 0.2, 0.11, 0.3, 0.16);
}

/* ---- Dry families ---- */

/* Pins fling a sheet at another, and let go. */
static void impact(draft *plan) {
    cJSON *target = level_cloth(plan, 0.15, 0.42);
    if (draft_chance(plan, 0.7)) draft_pin(plan, target, DRAFT_BORDER);
    const double speed = draft_scale(plan, 2, 30);
    cJSON *hand = draft_pin(plan, tilted_cloth(plan, 0.36, 0.6), DRAFT_ALL);
    draft_key(plan, hand, 0.3 / speed, 0, -0.3, 0);
    cJSON_AddNumberToObject(hand, "release", 0.06 / speed);
    expect_speed(plan, speed);
}

static void pile(draft *plan) {
    folded_cloth(plan, 0.02);
    tilted_cloth(plan, 0.17, 0.15);
    const double curl = draft_between(plan, -2, 2);
    draft_cloth(plan, (draft_course){0.25, 0.23, M_PI / 2 - curl / 2, 0.25, .curl = curl});
    draft_vector(plan, plan->root, "gravity", 0, -draft_scale(plan, 10, 100), 0);
}

/* A towel is wrung about its length. In 2D, the end of a strip goes round and round, and winds it on a peg. */
static void twist(draft *plan) {
    const double degrees = draft_between(plan, 300, 900);
    cJSON *cloth = level_cloth(plan, 0.3, 0.42);
    if (plan->flat) {
        cJSON *hand = draft_pin(plan, cloth, DRAFT_END);
        draft_ball(plan, "obstacles", 0.42, 0.275, 0.02);
        draft_vector(plan, hand, "pivot", 0.42, 0.275, 0);
        draft_key(plan, hand, SECONDS, 0, 0, -degrees);
        return;
    }
    draft_pin(plan, cloth, DRAFT_START);
    cJSON *key = draft_key(plan, draft_pin(plan, cloth, DRAFT_END), 0.8 * SECONDS, -0.12, 0, 0);
    cJSON_DeleteItemFromObject(key, "rotation");
    draft_vector(plan, key, "rotation", degrees, 0, 0);
}

/* On sharp and thin things, which may rise and turn. */
static void drape(draft *plan) {
    tilted_cloth(plan, 0.3, 0.3);
    if (draft_chance(plan, 0.4)) tilted_cloth(plan, 0.43, 0.2);
    cJSON *thing = draft_obstacle(plan, draft_between(plan, 0.2, 0.3), 0.2);
    if (draft_chance(plan, 0.5)) return;
    const double time = draft_scale(plan, 0.05, SECONDS);
    draft_key(plan, thing, time, 0, 0.1, draft_between(plan, -90, 90));
}

/* Pins are driven into an obstacle, or into cloth that is pinned too. */
static void ram(draft *plan) {
    if (draft_chance(plan, 0.6)) {
        draft_obstacle(plan, draft_between(plan, 0.2, 0.3), 0.2);
    } else {
        cJSON *target = level_cloth(plan, 0.2, 0.42);
        draft_pin(plan, target, draft_chance(plan, 0.5) ? DRAFT_ALL : DRAFT_BORDER);
    }
    cJSON *cloth = tilted_cloth(plan, 0.3, 0.3);
    cJSON *hand = draft_pin(plan, cloth, draft_chance(plan, 0.5) ? DRAFT_ALL : DRAFT_ENDS);
    draft_key(plan, hand, draft_scale(plan, 0.03, 0.4), 0, -0.15, 0);
    draft_key(plan, hand, SECONDS, 0, 0, 0);
}

static const struct {
    const char *name;
    void (*write)(draft *plan);
    bool dry;
} FAMILIES[RANDOM_SCENE_KINDS / 2] = {
    {"tarp", tarp, false},   {"curtain", curtain, false}, {"layers", layers, false}, {"fold", fold, false},
    {"loose", loose, false}, {"bag", bag, false},         {"jet", jet, false},       {"whipped", whipped, false},
    {"pinch", pinch, false}, {"impact", impact, true},    {"pile", pile, true},      {"twist", twist, true},
    {"drape", drape, true},  {"ram", ram, true},
};

/* Frames are short enough to be one step each, or few. */
static void add_setting(draft *plan) {
    cJSON *room = draft_part(plan->root, "domain"), *time = draft_part(plan->root, "time");
    draft_vector(plan, room, "size", DRAFT_SIDE, DRAFT_SIDE, DRAFT_DEPTH);
    cJSON_AddNumberToObject(room, "cell", plan->cell);
    cJSON_AddNumberToObject(room, "friction", draft_between(plan, 0, 1));
    cJSON_AddNumberToObject(time, "duration", plan->speed > 8 ? SECONDS / 2 : SECONDS);
    cJSON_AddNumberToObject(time, "fps", 10 * ceil(fmin(fmax(plan->speed / plan->cell, 120), 600) / 10));
    if (draft_chance(plan, 0.4)) cJSON_AddNumberToObject(draft_part(plan->root, "air"), "density", 0);
    if (!plan->dry && draft_chance(plan, 0.2))
        cJSON_AddNumberToObject(draft_part(plan->root, "liquid"), "viscosity", draft_scale(plan, 0.3, 300));
}

char *random_scene(uint64_t seed) {
    const int family = (int)(seed % RANDOM_SCENE_KINDS / 2);
    draft plan = {
        .root = cJSON_CreateObject(), .stream = seed, .unit = 1, .flat = seed % 2 == 0, .dry = FAMILIES[family].dry};
    plan.cell = plan.flat && draft_chance(&plan, 0.6) ? 1.0 / 64 : 1.0 / 32;
    char name[32];
    (void)snprintf(name, sizeof name, "%s, %s", FAMILIES[family].name, plan.flat ? "2D" : "3D");
    cJSON_AddStringToObject(plan.root, "name", name);
    cJSON_AddNumberToObject(plan.root, "seed", (double)seed);
    FAMILIES[family].write(&plan);
    add_setting(&plan);
    return draft_finish(&plan);
}
