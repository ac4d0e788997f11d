/* Held liquid in a step, and its draining under gravity. The constants here are tuned by eye. */
#include "solid/cloth/moisture.h"

/* s: strain, contact and acceleration are felt over this long, so that the cloth's ringing shakes nothing out. */
static const float MEMORY = 0.1F;

/* s: so they need to be looked at only this often. */
static const float LOOK_EVERY = 0.03F;

/* m/s: how fast water runs down soaked, upright cloth. It slows to nothing as the cloth dries to this fullness. */
static const double SOAKED_SPEED = 0.02, DAMP = 0.4;
static const double WATER_WEIGHT = 9810; /* N/m³ */

static void feel_gravity(moisture *damp, float renewed, float dt) {
    const cloth *fabric = damp->fabric;
    const vec3 gravity = vec3_of(fabric->setting.gravity);
    for (int i = 0; i < fabric->nodes.count; i++) {
        moist_vertex *vertex = &damp->vertices[i];
        vec3 gained = (vec3_load(fabric->nodes.velocity, i) - vertex->lagging) * renewed;
        vertex->lagging += gained;
        vertex->gravity = gravity - gained / dt;
    }
}

/* Sends a vertex's liquid to those below it, but for any that are still overfull. */
static void drain_vertex(moisture *damp, int vertex, double conductance, const double *before) {
    const double fullness = before[vertex] / damp->capacity[vertex];
    if (fullness <= DAMP || damp->vertices[vertex].bathed) return;
    const double mobile = fmin((fullness - DAMP) / (1 - DAMP), 1);
    const int first = damp->first_link[vertex], end = damp->first_link[vertex + 1];
    double spare = (before[vertex] - DAMP * damp->capacity[vertex]) / 2;
    conductance *= mobile * mobile * (1 - damp->vertices[vertex].squeezed);
    for (const moisture_link *link = damp->links + first; link < damp->links + end; link++) {
        const int other = link->vertex;
        float fall =
            link->weight * vec3_dot(nodes_edge(&damp->fabric->nodes, vertex, other), damp->vertices[vertex].gravity);
        if (fall <= 0 || damp->vertices[other].bathed || before[other] > damp->capacity[other]) continue;
        double moved = conductance * fall < spare ? conductance * fall : spare;
        spare -= moved;
        damp->held[vertex] -= moved;
        damp->held[other] += moved;
    }
}

/* Darcy's law along the cloth, upwind. */
static void drain(moisture *damp, float dt) {
    const int count = damp->fabric->nodes.count;
    const double conductance =
        SOAKED_SPEED * damp->liquid.thinness * damp->liquid.density / WATER_WEIGHT * damp->depth * dt;
    double *before = damp->scratch[0];
    for (int vertex = 0; vertex < count; vertex++) before[vertex] = damp->held[vertex];
    for (int vertex = 0; vertex < count; vertex++) drain_vertex(damp, vertex, conductance, before);
}

void moisture_flow(moisture *damp, float dt) {
    feel_gravity(damp, dt / (MEMORY + dt), dt);
    damp->since_look += dt;
    if (!damp->started || damp->since_look >= LOOK_EVERY) {
        moisture_squeeze(damp, damp->since_look / (MEMORY + damp->since_look));
        damp->since_look = 0;
    }
    if (moisture_total(damp) + damp->borrowed <= 0) return;
    drain(damp, dt);
    moisture_wick(damp, dt);
}
