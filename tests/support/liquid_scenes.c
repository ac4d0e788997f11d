#include "support/liquid_scenes.h"

#include "support/random_draft.h"
#include "support/trial.h"

static const double DEPTH = 0.25;

/* Water's kinematic viscosity, in m²/s, and its surface tension over its density, in m³/s². */
static const double WATER_VISCOSITY = 1e-6, WATER_TENSION = 7.2e-5;

typedef struct {
    const liquid_recipe *recipe;
    const liquid_staging *staging;
    cJSON *root;
    uint64_t stream;
    int names;
} writer;

/* The order in which C evaluates arguments is not fixed, so make one draw in a statement. */
static double draw(writer *out, double low, double high) { return expect_random(&out->stream, low, high); }

/* m: from a cup to a pond. */
static double size_of_water(uint64_t seed) { return 0.1 * pow(20, expect_random(&seed, 0, 1)); }

/* ---- From the tank's units to the scene's ---- */

static void stage(int dimensions, const liquid_staging *staging, const double drawn[3], double unit, double out[3]) {
    const double cosine = cos(staging->turn), sine = sin(staging->turn);
    const double turned[3] = {cosine * drawn[0] - sine * drawn[1], sine * drawn[0] + cosine * drawn[1], drawn[2]};
    const double factor = staging->reversed ? -unit : unit;
    for (int axis = 0; axis < 3; axis++) out[axis] = 0;
    for (int axis = 0; axis < 3 && axis < dimensions; axis++)
        out[(axis + staging->roll) % dimensions] = turned[axis] * factor;
}

void liquid_unstage(const liquid_recipe *recipe, const liquid_staging *staging, const double staged[3], double unit,
                    double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double along[3];
        stage(recipe->dimensions, staging, (double[]){axis == 0, axis == 1, axis == 2}, 1 / unit, along);
        out[axis] = along[0] * staged[0] + along[1] * staged[1] + along[2] * staged[2];
    }
}

static double unit_of_speed(const writer *out) { return sqrt(TRIAL_GRAVITY * out->staging->unit); }

static void put(const writer *out, cJSON *parent, const char *key, const double vector[3]) {
    cJSON_AddItemToObject(parent, key, cJSON_CreateDoubleArray(vector, out->recipe->dimensions));
}

static void put_staged(const writer *out, cJSON *parent, const char *key, const double drawn[3], double unit) {
    double staged[3];
    stage(out->recipe->dimensions, out->staging, drawn, unit, staged);
    put(out, parent, key, staged);
}

static void set_velocity(const writer *out, cJSON *thing, double x, double y) {
    put_staged(out, thing, "velocity", (double[]){x, y, 0}, unit_of_speed(out));
}

/* ---- Shapes ---- */

/* A box, whose sides along x then slope about its corner (low x, high y). */
typedef struct {
    double low[3], high[3];
    double slope; /* radians */
} block;

static block across_tank(double left, double bottom, double right, double top) {
    return (block){{left, bottom, 0}, {right, top, DEPTH}, 0};
}

/* m: the corner whose bits say which of its coordinates are high. */
static void corner_of(const writer *out, const block *box, int corner, double staged[3]) {
    const double x = corner & 1 ? box->high[0] - box->low[0] : 0, y = corner & 2 ? 0 : box->low[1] - box->high[1];
    const double drawn[3] = {box->low[0] + x * cos(box->slope) - y * sin(box->slope),
                             box->high[1] + x * sin(box->slope) + y * cos(box->slope),
                             corner & 4 ? box->high[2] : box->low[2]};
    stage(out->recipe->dimensions, out->staging, drawn, out->staging->unit, staged);
}

static void bounds_of_block(const writer *out, const block *box, double low[3], double high[3]) {
    for (int corner = 0; corner < 8; corner++) {
        double at[3];
        corner_of(out, box, corner, at);
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = corner == 0 ? at[axis] : fmin(low[axis], at[axis]);
            high[axis] = corner == 0 ? at[axis] : fmax(high[axis], at[axis]);
        }
    }
}

static cJSON *add_thing(writer *out, const char *group, const char *type, cJSON **shape) {
    const char name[] = {(char)('a' + out->names++), '\0'};
    cJSON *thing = draft_part(draft_part(out->root, group), name);
    *shape = draft_part(thing, "shape");
    cJSON_AddStringToObject(*shape, "type", type);
    return thing;
}

/* In 2D a cylinder is a rectangle at any angle. */
static cJSON *add_rectangle(writer *out, const char *group, const block *box) {
    cJSON *shape, *thing = add_thing(out, group, "cylinder", &shape);
    for (int end = 0; end < 2; end++) {
        double bottom[3], top[3];
        corner_of(out, box, end, bottom);
        corner_of(out, box, end + 2, top);
        put(out, shape, end ? "to" : "from", (double[]){(bottom[0] + top[0]) / 2, (bottom[1] + top[1]) / 2, 0});
    }
    cJSON_AddNumberToObject(shape, "radius", (box->high[1] - box->low[1]) / 2 * out->staging->unit);
    return thing;
}

static cJSON *add_mesh(writer *out, const char *group, const block *box) {
    static const int TRIANGLES[12][3] = {{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6}, {0, 1, 4}, {1, 5, 4},
                                         {2, 6, 3}, {3, 6, 7}, {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};
    cJSON *shape, *thing = add_thing(out, group, "mesh", &shape);
    cJSON *vertices = cJSON_AddArrayToObject(shape, "vertices"),
          *triangles = cJSON_AddArrayToObject(shape, "triangles");
    for (int corner = 0; corner < 8; corner++) {
        double at[3];
        corner_of(out, box, corner, at);
        cJSON_AddItemToArray(vertices, cJSON_CreateDoubleArray(at, 3));
    }
    for (int i = 0; i < 12; i++) cJSON_AddItemToArray(triangles, cJSON_CreateIntArray(TRIANGLES[i], 3));
    return thing;
}

static cJSON *add_block(writer *out, const char *group, block box) {
    if (box.slope != 0 || out->staging->turn != 0)
        return out->recipe->dimensions == 2 ? add_rectangle(out, group, &box) : add_mesh(out, group, &box);
    double low[3], high[3];
    bounds_of_block(out, &box, low, high);
    cJSON *shape, *thing = add_thing(out, group, "box", &shape);
    put(out, shape, "min", low);
    put(out, shape, "max", high);
    return thing;
}

static cJSON *add_ball(writer *out, const char *group, double x, double y, double radius) {
    cJSON *shape, *thing = add_thing(out, group, "sphere", &shape);
    put_staged(out, shape, "center", (double[]){x, y, DEPTH / 2}, out->staging->unit);
    cJSON_AddNumberToObject(shape, "radius", radius * out->staging->unit);
    return thing;
}

/* ---- The tank ---- */

static double wall_thickness(const writer *out) {
    return (out->staging->tank == TANK_OF_WALLS || out->staging->tank == TANK_OF_BOXES ? 3 : 0.1) / out->staging->cells;
}

/* The blobs have nothing round them, and room to spread. */
static block room_of(const liquid_recipe *recipe) {
    return recipe->family == LIQUID_BLOBS ? (block){{-1, -1, -1}, {2, 2, 1.25}, 0} : across_tank(0, 0, 1, 1);
}

static void add_domain(writer *out) {
    const liquid_staging *staging = out->staging;
    const double cell = staging->unit / staging->cells, margin = staging->tank == TANK_OF_WALLS ? 0 : 2;
    const block room = room_of(out->recipe);
    double low[3], high[3], size[3];
    bounds_of_block(out, &room, low, high);
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = (round((high[axis] - low[axis]) / cell) + 2 * margin) * cell;
        low[axis] -= (margin - staging->shift[axis]) * cell;
    }
    cJSON *part = draft_part(out->root, "domain");
    put(out, part, "origin", low);
    put(out, part, "size", size);
    cJSON_AddNumberToObject(part, "cell", cell);
}

static void add_tank(writer *out) {
    const block room = room_of(out->recipe);
    if (out->staging->tank == TANK_OF_WALLS) return;
    /* Air under a lid would hold up liquid that drains, and the domain's own walls hold no air. */
    const bool has_lid = out->recipe->family != LIQUID_DRAIN;
    if (out->staging->tank == TANK_OF_SHELL && has_lid) {
        cJSON_AddFalseToObject(add_block(out, "obstacles", room), "solid");
        return;
    }
    for (int side = 0; side < 2 * out->recipe->dimensions; side++) {
        block wall = room;
        for (int axis = 0; axis < 3; axis++) {
            wall.low[axis] -= wall_thickness(out);
            wall.high[axis] += wall_thickness(out);
        }
        if (side & 1)
            wall.low[side / 2] = room.high[side / 2];
        else
            wall.high[side / 2] = room.low[side / 2];
        if (has_lid || side != 3) add_block(out, "obstacles", wall);
    }
}

/* ---- The families ---- */

static void add_pool(writer *out) {
    const double level = draw(out, 0.25, 0.5), x = draw(out, 0.3, 0.7), y = draw(out, 0.1, level);
    const double radius = draw(out, 0.08, 0.16);
    add_block(out, "fills", across_tank(0, 0, 1, level));
    if (draw(out, 0, 1) < 0.5)
        add_ball(out, "obstacles", x, y, radius);
    else
        add_block(out, "obstacles", across_tank(x - radius, 0, x + radius, y + radius));
}

static void add_slosh(writer *out) {
    cJSON *fill = add_block(out, "fills", across_tank(0, 0, 1, draw(out, 0.25, 0.45)));
    set_velocity(out, fill, draw(out, 0.1, 0.25), 0);
}

static void add_column(writer *out) {
    const double width = draw(out, 0.3, 0.5);
    add_block(out, "fills", across_tank(0, 0, width, draw(out, 0.4, 0.7)));
}

static void add_drain(writer *out) {
    const double x = draw(out, 0.3, 0.7), half = draw(out, 0.015, 0.1);
    add_block(out, "fills", across_tank(0, 0, 1, draw(out, 0.35, 0.5)));
    add_block(out, "sinks", (block){{x - half, -0.1, DEPTH / 2 - half}, {x + half, 0, DEPTH / 2 + half}, 0});
}

/* The chute runs from wall to wall, and the liquid does not get to its end. */
static void add_slide(writer *out) {
    const double slope = -draw(out, 0.2, 0.5), top = 0.65, depth = draw(out, 0.15, 0.22), start = 0.05;
    const double x = start + depth * -sin(slope), y = top + start * tan(slope) + depth * cos(slope);
    add_block(out, "obstacles", (block){{0, top - wall_thickness(out), 0}, {1 / cos(slope), top, DEPTH}, slope});
    add_block(out, "fills", (block){{x, y - depth, 0}, {x + draw(out, 0.25, 0.35), y, DEPTH}, slope});
}

static void add_pour(writer *out) {
    const double x = draw(out, 0.2, 0.6), y = draw(out, 0.5, 0.7), width = draw(out, 0.1, 0.16);
    const double speed = draw(out, 0.3, 0.6), unit = out->staging->unit;
    add_block(out, "fills", across_tank(0, 0, 1, draw(out, 0.15, 0.25)));
    cJSON *source = add_block(out, "sources", across_tank(x, y, x + width, y + 0.08));
    set_velocity(out, source, 0, -speed);
    cJSON_AddNumberToObject(
        source, "rate", speed * unit_of_speed(out) * width * unit * (out->recipe->dimensions == 3 ? DEPTH * unit : 1));
}

static void add_blobs(writer *out) {
    const double radius = draw(out, 0.16, 0.22), miss = radius * draw(out, 0.3, 0.6), speed = draw(out, 0.1, 0.2);
    const double drift = draw(out, -0.1, 0.1);
    set_velocity(out, add_ball(out, "fills", 0.5 - radius, 0.5 - miss, radius), speed, drift);
    set_velocity(out, add_ball(out, "fills", 0.5 + radius, 0.5 + miss, radius), -speed, drift);
}

static const struct {
    const char *name;
    void (*add)(writer *out);
    double duration;
} FAMILIES[LIQUID_FAMILIES] = {
    [LIQUID_POOL] = {"pool", add_pool, 4},           [LIQUID_SLOSH] = {"slosh", add_slosh, 3},
    [LIQUID_COLLAPSE] = {"collapse", add_column, 2}, [LIQUID_DRAIN] = {"drain", add_drain, 2},
    [LIQUID_SLIDE] = {"slide", add_slide, 0.7},      [LIQUID_POUR] = {"pour", add_pour, 2},
    [LIQUID_HEAP] = {"heap", add_column, 2},         [LIQUID_BLOBS] = {"blobs", add_blobs, 2},
};

liquid_recipe liquid_recipe_of(uint64_t seed) {
    const liquid_family family = (liquid_family)(seed % LIQUID_FAMILIES);
    const double size = size_of_water(seed);
    uint64_t stream = ~seed;
    const double syrup = 0.01 * pow(20, expect_random(&stream, 0, 1));
    return (liquid_recipe){
        .seed = seed,
        .family = family,
        .name = FAMILIES[family].name,
        .dimensions = seed % LIQUID_SCENE_KINDS < LIQUID_FAMILIES ? 2 : 3,
        .duration = FAMILIES[family].duration,
        .viscosity = family == LIQUID_HEAP ? syrup : WATER_VISCOSITY / sqrt(TRIAL_GRAVITY * size * size * size),
        .tension = WATER_TENSION / (TRIAL_GRAVITY * size * size),
    };
}

/* A 3D tank is coarser, to be quick. Blobs are not, since they spread into a sheet that the grid must still carry. */
liquid_staging liquid_plain_staging(const liquid_recipe *recipe) {
    return (liquid_staging){.unit = size_of_water(recipe->seed),
                            .cells = recipe->dimensions == 2 || recipe->family == LIQUID_BLOBS ? 32 : 20,
                            .frames = 10};
}

double liquid_staged_density(const liquid_recipe *recipe, const liquid_staging *staging) {
    const double most_tension = 5; /* N/m */
    return fmin(1000, most_tension / (recipe->tension * TRIAL_GRAVITY * staging->unit * staging->unit));
}

char *liquid_scene(const liquid_recipe *recipe, const liquid_staging *staging) {
    writer out = {recipe, staging, cJSON_CreateObject(), recipe->seed << 32, 0};
    const double unit = staging->unit, speed = unit_of_speed(&out), seconds = recipe->duration * unit / speed;
    const double density = liquid_staged_density(recipe, staging);
    cJSON_AddStringToObject(out.root, "name", recipe->name);
    cJSON_AddNumberToObject(out.root, "seed", staging->jitter);
    put_staged(&out, out.root, "gravity", (double[]){0, recipe->family == LIQUID_BLOBS ? 0 : -1, 0}, TRIAL_GRAVITY);
    cJSON *time = draft_part(out.root, "time"), *liquid = draft_part(out.root, "liquid");
    cJSON_AddNumberToObject(time, "duration", seconds);
    cJSON_AddNumberToObject(time, "fps", staging->frames / seconds);
    cJSON_AddNumberToObject(liquid, "density", density);
    cJSON_AddNumberToObject(liquid, "viscosity", recipe->viscosity * density * speed * unit);
    cJSON_AddNumberToObject(liquid, "surface_tension", recipe->tension * density * speed * speed * unit);
    add_domain(&out);
    FAMILIES[recipe->family].add(&out);
    add_tank(&out);
    return draft_finish(&(draft){.root = out.root});
}
