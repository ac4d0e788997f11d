#include "solid/cloth/moisture/moisture.h"

/* s: strain, contact and acceleration are averaged over this time, so that ringing shakes no liquid out. Tuned by eye:
 * longer is calmer, and answers later. */
static const float MOISTURE_SMOOTHING_SECONDS = 0.1F;

/* s: the least time between updates of the wringing. Tuned by eye: longer is cheaper, and coarser in time. */
static const float WRINGING_INTERVAL = 0.03F;

/* A lone drop spreads over up to this many times the area that it would soak in dry cloth. Tuned by eye: more lets damp
 * cloth take up drops from further away. */
enum { WIDEST_SPOT = 4 };

/* Of a drop: what is short of one by less than this is rounding. */
static const double NEARLY_ALL = 1 - 1e-9;

static int node_count(const moisture *wet) { return wet->substrate->nodes->count; }

/* ---- Making it ---- */

bool moisture_init(moisture *wet, const moisture_substrate *substrate, const moisture_liquid *liquid) {
    const node_set *nodes = substrate->nodes;
    const deformable_surface *sheet = substrate->surface;
    const size_t count = (size_t)nodes->count;
    *wet = (moisture){.substrate = substrate,
                      .liquid = *liquid,
                      .volumes = memory_allocate(count, sizeof *wet->volumes),
                      .per_node = memory_allocate(count, sizeof *wet->per_node),
                      .capacity = memory_allocate(count, sizeof *wet->capacity),
                      .spot = {.nodes = memory_allocate(count, sizeof *wet->spot.nodes),
                               .has_node = memory_allocate(count, sizeof *wet->spot.has_node)}};
    if (!wet->volumes || !wet->per_node || !wet->capacity || !wet->spot.nodes || !wet->spot.has_node ||
        !wringing_init(&wet->wringing, nodes->count) || !draining_init(&wet->draining, nodes->count) ||
        !wicking_init(&wet->wicking, nodes->count) || !moisture_graph_init(&wet->graph, sheet, substrate->ribbon_width))
        return false;
    for (int triangle = 0; triangle < sheet->triangle_count; triangle++)
        for (int corner = 0; corner < 3; corner++)
            wet->per_node[sheet->triangles[triangle][corner] % nodes->count].triangle = triangle;
    for (int node = 0; node < nodes->count; node++)
        wet->per_node[node].smoothed_velocity = vec3_load(nodes->velocity, node);
    moisture_take_material(wet);
    return true;
}

void moisture_free(moisture *wet) {
    memory_free(wet->volumes);
    memory_free(wet->per_node);
    memory_free(wet->capacity);
    memory_free(wet->spot.nodes);
    memory_free(wet->spot.has_node);
    wringing_free(&wet->wringing);
    draining_free(&wet->draining);
    wicking_free(&wet->wicking);
    moisture_graph_free(&wet->graph);
}

static void update_capacities(moisture *wet) {
    for (int node = 0; node < node_count(wet); node++)
        wet->capacity[node] = moisture_full_capacity(wet, node) * (1 - wet->wringing.lost_room[node]);
}

void moisture_take_material(moisture *wet) {
    wet->depth = fmax(wet->substrate->def->material.absorbency, CLOTH_NO_ABSORBENCY) / CLOTH_LITRES_A_CUBIC_METRE;
    for (int node = 0; node < node_count(wet); node++) wet->per_node[node].dry_mass = wet->substrate->nodes->mass[node];
    update_capacities(wet);
    moisture_update_masses(wet);
}

void moisture_start_wet(moisture *wet) {
    for (int node = 0; node < node_count(wet); node++) {
        wet->volumes[node] = wet->substrate->def->wetness * wet->capacity[node];
        wet->initial += wet->volumes[node];
    }
    moisture_update_masses(wet);
}

void moisture_serialize(moisture *wet, snapshot *state) {
    moisture_node *per_node = wet->per_node;
    wringing_state *wringing = &wet->wringing;
    const int count = node_count(wet);
    snapshot_array(state, "volume", SNAPSHOT_DOUBLES, SNAPSHOT_ITEMS(wet->volumes, count));
    snapshot_array(state, "initial", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(wet->initial));
    snapshot_array(state, "drops", SNAPSHOT_LONGS, SNAPSHOT_ONE(wet->drops));
    snapshot_array(state, "borrowed", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(wet->borrowed));
    snapshot_array(state, "gathered", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(wet->gathered));
    snapshot_array(state, "squeezed", SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(wringing->lost_room, count));
    if (snapshot_is_warm(state)) {
        snapshot_array(state, "since_update", SNAPSHOT_FLOATS, SNAPSHOT_ONE(wringing->since_update));
        snapshot_array(state, "started", SNAPSHOT_FLAGS, SNAPSHOT_ONE(wringing->has_started));
        snapshot_array(state, "smoothed_velocity", SNAPSHOT_FLOATS,
                       SNAPSHOT_COLUMN(per_node, count, smoothed_velocity));
        snapshot_array(state, "rest_crease", SNAPSHOT_FLOATS, SNAPSHOT_ITEMS(wringing->rest_crease, count));
        snapshot_array(state, "drip_is_blocked", SNAPSHOT_FLAGS, SNAPSHOT_COLUMN(per_node, count, drip_is_blocked));
    }
    if (snapshot_is_loading(state)) moisture_take_material(wet);
}

/* ---- Amounts ---- */

/* The total, over Σ V. They differ by the part drops. */
static double share_owned(const moisture *wet) {
    const double total = moisture_total(wet), at_nodes = total + wet->borrowed - wet->gathered;
    return at_nodes > 0 ? total / at_nodes : 0;
}

float moisture_wetness(const moisture *wet, int node) {
    if (!wet->substrate || !cloth_def_absorbs(wet->substrate->def)) return 0;
    ASSERT_INDEX(node, node_count(wet));
    return (float)fmin(wet->volumes[node] * share_owned(wet) / moisture_full_capacity(wet, node), 1);
}

void moisture_update_masses(moisture *wet) {
    const node_set *nodes = wet->substrate->nodes;
    const double density = wet->liquid.density * share_owned(wet);
    for (int node = 0; node < nodes->count; node++)
        nodes->mass[node] = wet->per_node[node].dry_mass + (float)(density * wet->volumes[node]);
}

/* ---- Flow within the cloth ---- */

/* How far an exponential moving average goes towards the present value in this time, by backward Euler. */
static float smoothing_share(float seconds) { return seconds / (MOISTURE_SMOOTHING_SECONDS + seconds); }

static void update_apparent_gravity(moisture *wet, float dt) {
    const node_set *nodes = wet->substrate->nodes;
    const vec3 gravity = vec3_of(wet->substrate->gravity);
    const float share = smoothing_share(dt);
    for (int node = 0; node < nodes->count; node++) {
        moisture_node *own = &wet->per_node[node];
        const vec3 gained = (vec3_load(nodes->velocity, node) - own->smoothed_velocity) * share;
        own->smoothed_velocity += gained;
        own->gravity = gravity - gained / dt;
    }
}

void moisture_flow(moisture *wet, float dt) {
    update_apparent_gravity(wet, dt);
    wringing_state *wringing = &wet->wringing;
    wringing->since_update += dt;
    if (!wringing->has_started || wringing->since_update >= WRINGING_INTERVAL) {
        wringing_update(wringing, wet->substrate, smoothing_share(wringing->since_update));
        update_capacities(wet);
    }
    if (moisture_total(wet) + wet->borrowed <= 0) return;
    const draining_problem draining = {.nodes = wet->substrate->nodes,
                                       .graph = &wet->graph,
                                       .per_node = wet->per_node,
                                       .capacity = wet->capacity,
                                       .lost_room = wringing->lost_room,
                                       .fluidity = wet->liquid.fluidity,
                                       .density = wet->liquid.density,
                                       .depth = wet->depth};
    draining_step(&wet->draining, &draining, dt, wet->volumes);
    wicking_step(&wet->wicking, &wet->graph, wet->capacity, wet->substrate->def->material.wicking * dt * wet->depth,
                 wet->volumes);
}

/* ---- Soaking ---- */

/* m³. */
static double room_at(const moisture *wet, int node) {
    const double room = wet->capacity[node] - wet->volumes[node];
    return room > 0 ? room : 0;
}

/* The liquid and the node go on together, as after an inelastic collision. Returns how much there was room for. */
static double fill_node(moisture *wet, int node, double offered, vec3 velocity) {
    const double taken = fmin(offered, room_at(wet, node));
    if (taken <= 0) return 0;
    wet->volumes[node] += taken;
    const node_set *nodes = wet->substrate->nodes;
    const double mass = wet->per_node[node].dry_mass + wet->liquid.density * wet->volumes[node];
    const vec3 before = vec3_load(nodes->velocity, node);
    vec3_store(nodes->velocity, node, before + (velocity - before) * (float)(wet->liquid.density * taken / mass));
    return taken;
}

/* Fills the same share of the room at each node of the spot. Returns how much they took. */
static double fill_spot(moisture *wet, double offered, vec3 velocity) {
    const moisture_spot *spot = &wet->spot;
    double room = 0, taken = 0;
    for (int i = 0; i < spot->count; i++) room += room_at(wet, spot->nodes[i]);
    for (int i = 0; i < spot->count && room > 0; i++)
        taken += fill_node(wet, spot->nodes[i], room_at(wet, spot->nodes[i]) * (offered / room), velocity);
    return taken;
}

static void add_to_spot(moisture_spot *spot, int node) {
    if (!spot->has_node[node]) spot->nodes[spot->count++] = node;
    spot->has_node[node] = true;
}

/* Adds the nodes that links lead to, within a disc of this area round the touch. On a strip, the disc is a band. */
static void widen_spot(moisture *wet, const moisture_touch *touch, double area) {
    const node_set *nodes = wet->substrate->nodes;
    const int *corners = touch->corners;
    const vec3 center = nodes_edge(nodes, corners[0], corners[1]) * touch->weights[1] +
                        nodes_edge(nodes, corners[0], corners[2]) * touch->weights[2];
    const double half_length = area / (2 * wet->substrate->ribbon_width);
    const float radius_squared = (float)(wet->substrate->surface->is_ribbon ? half_length * half_length : area / M_PI);
    moisture_spot *spot = &wet->spot;
    for (int i = 0; i < spot->count; i++)
        FOR_EACH_LINK (link, &wet->graph, spot->nodes[i]) {
            if (spot->has_node[link->node]) continue;
            const vec3 offset = nodes_edge(nodes, corners[0], link->node) - center;
            if (vec3_dot(offset, offset) > radius_squared) continue;
            add_to_spot(spot, link->node);
        }
}

/* m³: what the cloth takes of a drop. The corners take it by their weights, then by their room, and then the cloth
 * round them takes the rest. */
static double take_up(moisture *wet, const moisture_touch *touch) {
    const double drop = wet->liquid.drop;
    moisture_spot *spot = &wet->spot;
    double taken = 0;
    for (int corner = 0; corner < 3; corner++) {
        const int node = touch->corners[corner];
        ASSERT_INDEX(node, node_count(wet));
        taken += fill_node(wet, node, fmin(drop * touch->weights[corner], drop - taken), touch->velocity);
        add_to_spot(spot, node);
    }
    taken += fill_spot(wet, drop - taken, touch->velocity);
    for (int size = 1; touch->is_isolated && size <= WIDEST_SPOT && taken < NEARLY_ALL * drop; size *= 2) {
        widen_spot(wet, touch, size * drop / wet->depth);
        taken += fill_spot(wet, drop - taken, touch->velocity);
    }
    while (spot->count > 0) spot->has_node[spot->nodes[--spot->count]] = false;
    return taken;
}

bool moisture_soak(moisture *wet, const moisture_touch *touch) {
    /* What has been gathered towards a drip pays first, and the rest is borrowed until it comes to a whole drop. */
    const double taken = take_up(wet, touch), from_gathered = fmin(taken, wet->gathered);
    wet->gathered -= from_gathered;
    wet->borrowed += taken - from_gathered;
    if (wet->borrowed < NEARLY_ALL * wet->liquid.drop) return false;
    wet->borrowed -= wet->liquid.drop;
    wet->drops++;
    return true;
}

/* ---- Dripping ---- */

bool moisture_gather(moisture *wet, int node) {
    const double excess = wet->volumes[node] - wet->capacity[node];
    if (excess <= 0) return false;
    if (wet->gathered + excess >= wet->liquid.drop) return moisture_total(wet) >= wet->liquid.drop;
    wet->gathered += excess;
    wet->volumes[node] = wet->capacity[node];
    return false;
}

void moisture_drip(moisture *wet, int node) {
    ASSERT_INDEX(node, node_count(wet));
    wet->volumes[node] -= wet->liquid.drop - wet->gathered;
    wet->gathered = 0;
    wet->drops--;
}
