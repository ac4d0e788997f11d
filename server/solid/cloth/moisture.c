/* Keeping count of held liquid, as it is taken up and given back. */
#include "solid/cloth/moisture.h"

#include <stdlib.h>

/* A lone drop spreads over up to this many times the area that it would soak if the cloth were dry. */
enum { WIDEST_SPOT = 4 };

/* Of a drop: what is short of one by less than this is rounding. */
static const double NEARLY_ALL = 1 - 1e-9;

static bool allocate(moisture *damp) {
    const size_t count = (size_t)damp->fabric->nodes.count;
    damp->vertices = memory_allocate(count, sizeof *damp->vertices);
    damp->held = memory_allocate((2 + MOISTURE_SCRATCH) * count, sizeof *damp->held);
    damp->first_link = memory_allocate(2 * count + 1, sizeof *damp->first_link);
    if (!damp->vertices || !damp->held || !damp->first_link) return false;
    damp->capacity = damp->held + count;
    for (int i = 0; i < MOISTURE_SCRATCH; i++) damp->scratch[i] = damp->held + (2 + i) * count;
    damp->queue = damp->first_link + count + 1;
    return true;
}

bool moisture_init(moisture *damp, cloth *fabric, const moisture_liquid *liquid) {
    *damp = (moisture){.fabric = fabric, .liquid = *liquid};
    if (!allocate(damp) || !moisture_join_vertices(damp)) return false;
    moisture_take_material(damp);
    for (int vertex = 0; vertex < fabric->nodes.count; vertex++)
        damp->vertices[vertex].lagging = vec3_load(fabric->nodes.velocity, vertex);
    return true;
}

void moisture_start_wet(moisture *damp) {
    for (int vertex = 0; vertex < damp->fabric->nodes.count; vertex++) {
        damp->held[vertex] = damp->fabric->def->wetness * damp->capacity[vertex];
        damp->initial += damp->held[vertex];
    }
    moisture_weigh(damp);
}

void moisture_take_material(moisture *damp) {
    damp->depth = fmax(damp->fabric->def->material.absorbency, CLOTH_NO_ABSORBENCY) / 1000;
    for (int vertex = 0; vertex < damp->fabric->nodes.count; vertex++) {
        damp->vertices[vertex].dry_mass = damp->fabric->nodes.mass[vertex];
        damp->capacity[vertex] = moisture_soaked(damp, vertex) * (1 - damp->vertices[vertex].squeezed);
    }
    moisture_weigh(damp);
}

void moisture_free(moisture *damp) {
    memory_free(damp->vertices);
    memory_free(damp->held);
    memory_free(damp->first_link);
    memory_free(damp->links);
}

/* The total, over what the vertices have. */
static double settled_share(const moisture *damp) {
    double total = moisture_total(damp), at_vertices = total + damp->borrowed - damp->gathered;
    return at_vertices > 0 ? total / at_vertices : 0;
}

double moisture_at(const moisture *damp, int vertex) { return damp->held[vertex] * settled_share(damp); }

float moisture_wetness(const moisture *damp, int vertex) {
    if (!damp->fabric || !cloth_def_absorbs(damp->fabric->def)) return 0;
    return (float)fmin(moisture_at(damp, vertex) / moisture_soaked(damp, vertex), 1);
}

void moisture_weigh(moisture *damp) {
    const double density = damp->liquid.density * settled_share(damp);
    for (int vertex = 0; vertex < damp->fabric->nodes.count; vertex++)
        damp->fabric->nodes.mass[vertex] = damp->vertices[vertex].dry_mass + (float)(density * damp->held[vertex]);
}

/* ---- Soaking ---- */

static double room_at(const moisture *damp, int vertex) {
    double room = damp->capacity[vertex] - damp->held[vertex];
    return room > 0 ? room : 0;
}

/* The liquid and the vertex go on together. Returns how much there was room for. */
static double pour(moisture *damp, int vertex, double offered, vec3 velocity) {
    double taken = fmin(offered, room_at(damp, vertex));
    if (taken <= 0) return 0;
    damp->held[vertex] += taken;
    double mass = damp->vertices[vertex].dry_mass + damp->liquid.density * damp->held[vertex];
    vec3 before = vec3_load(damp->fabric->nodes.velocity, vertex);
    vec3_store(damp->fabric->nodes.velocity, vertex,
               before + (velocity - before) * (float)(damp->liquid.density * taken / mass));
    return taken;
}

/* Each of the first `count` vertices in the queue gets the same share of its room. */
static double pour_evenly(moisture *damp, int count, double offered, vec3 velocity) {
    double room = 0, taken = 0;
    for (int i = 0; i < count; i++) room += room_at(damp, damp->queue[i]);
    for (int i = 0; i < count && room > 0; i++)
        taken += pour(damp, damp->queue[i], room_at(damp, damp->queue[i]) * (offered / room), velocity);
    return taken;
}

/* Adds to the queue all that is joined to it within a disc round the touch. Returns its new length. */
static int widen_spot(moisture *damp, int count, const moisture_touch *touch, double area) {
    const cloth *fabric = damp->fabric;
    const int *corners = touch->corners;
    const vec3 centre = nodes_edge(&fabric->nodes, corners[0], corners[1]) * touch->weights[1] +
                        nodes_edge(&fabric->nodes, corners[0], corners[2]) * touch->weights[2];
    const double half_length = area / (2 * fabric->setting.box->cell);
    const float radius_squared = (float)(cloth_is_strip(fabric) ? half_length * half_length : area / M_PI);
    for (int i = 0; i < count; i++)
        for (int link = damp->first_link[damp->queue[i]]; link < damp->first_link[damp->queue[i] + 1]; link++) {
            int other = damp->links[link].vertex;
            if (damp->vertices[other].visited) continue;
            vec3 offset = nodes_edge(&fabric->nodes, corners[0], other) - centre;
            if (vec3_dot(offset, offset) > radius_squared) continue;
            damp->vertices[other].visited = true;
            damp->queue[count++] = other;
        }
    return count;
}

/* m³: what the triangle's corners take, by their weights while they have room, and then the cloth round them. */
static double take_up(moisture *damp, const moisture_touch *touch) {
    const double drop = damp->liquid.drop;
    double taken = 0;
    int count = 0;
    for (int corner = 0; corner < 3; corner++) {
        int vertex = touch->corners[corner];
        taken += pour(damp, vertex, fmin(drop * touch->weights[corner], drop - taken), touch->velocity);
        if (!damp->vertices[vertex].visited) damp->queue[count++] = vertex;
        damp->vertices[vertex].visited = true;
    }
    taken += pour_evenly(damp, count, drop - taken, touch->velocity);
    for (int size = 1; touch->alone && size <= WIDEST_SPOT && taken < NEARLY_ALL * drop; size *= 2) {
        count = widen_spot(damp, count, touch, size * drop / damp->depth);
        taken += pour_evenly(damp, count, drop - taken, touch->velocity);
    }
    for (int i = 0; i < count; i++) damp->vertices[damp->queue[i]].visited = false;
    return taken;
}

bool moisture_soak(moisture *damp, const moisture_touch *touch) {
    double taken = take_up(damp, touch), kept_back = fmin(taken, damp->gathered);
    damp->gathered -= kept_back;
    damp->borrowed += taken - kept_back;
    if (damp->borrowed < NEARLY_ALL * damp->liquid.drop) return false;
    damp->borrowed -= damp->liquid.drop;
    damp->drops++;
    return true;
}

/* ---- Dripping ---- */

bool moisture_gather(moisture *damp, int vertex) {
    double excess = damp->held[vertex] - damp->capacity[vertex];
    if (excess <= 0) return false;
    if (damp->gathered + excess >= damp->liquid.drop) return moisture_total(damp) >= damp->liquid.drop;
    damp->gathered += excess;
    damp->held[vertex] = damp->capacity[vertex];
    return false;
}

void moisture_drip(moisture *damp, int vertex) {
    damp->held[vertex] -= damp->liquid.drop - damp->gathered;
    damp->gathered = 0;
    damp->drops--;
}
