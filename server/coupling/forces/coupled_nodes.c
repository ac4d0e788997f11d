#include "coupling/forces/coupled_nodes.h"

/* The share of the lag's momentum that is not merged. A pattern of R that the liquid does not feel then goes by
 * R⁺ = −share × (R − R⁻), which grows from a share of ½. Within that bound it is tuned by eye: more damps more. */
static const float LAG_DAMPING = 0.35F;

bool coupled_nodes_init(coupled_nodes *set, int count) {
    if (!list_renew(&set->nodes, count)) return false;
    for (int i = 0; i < count; i++) set->nodes.at[i] = (coupled_node){0};
    return true;
}

void coupled_nodes_free(coupled_nodes *set) { list_free(&set->nodes); }

void coupled_nodes_begin_step(coupled_nodes *set, const solid_set *solids, float dt) {
    ASSERT(set->nodes.count == solids->node_count);
    for (const solid *body = solids->deformable; body < solids->deformable + solids->deformable_count; body++) {
        const node_set *own = body->nodes;
        coupled_node *node = set->nodes.at + body->first_node;
        for (int i = 0; i < own->count; i++, node++)
            *node = (coupled_node){
                .velocity_change = node->velocity_change,
                .restoring_force = node->restoring_force,
                .lag = node->lag,
                .force = node->turned_momentum / dt,
                .shear_drag = vec3_all(node->turned_mass / dt),
                .last_wet_area = node->wet_area,
                .last_added_mass = node->added_mass,
                .inverse_mass = vec3_all(own->is_free[i] / own->mass[i]),
                .normal = vec3_load(own->normal, i),
                .mass = own->mass[i],
                .area = body->surface.deformable.area[i],
            };
    }
}

/* Without R*, liquid would flow through the grid's surface until the real one had stretched. */
void coupled_nodes_predict(coupled_nodes *set, float dt, vec3 *velocity_change) {
    for (int i = 0; i < set->nodes.count; i++) {
        coupled_node *node = &set->nodes.at[i];
        node->inverse_mass /= 1 + node->inverse_mass * (node->added_mass + node->shear_drag * dt);
        node->force -= node->lag * quad_min(node->added_mass, node->last_added_mass) * (LAG_DAMPING / dt);
        const float pressure = vec3_dot(node->restoring_force, node->normal) /
                               float_max(vec3_dot(node->last_wet_area, node->normal), node->area);
        node->expected_force = node->restoring_force + (node->wet_area - node->last_wet_area) * pressure;
        velocity_change[i] = (node->force - node->expected_force) * node->inverse_mass * dt;
    }
}

void coupled_nodes_load_solids(const coupled_nodes *set, const deformable_surfaces *deformable,
                               const subgrid_load *subgrid, float dt, solid_set *solids) {
    const float rate = 1 / dt;
    for (const solid *body = solids->deformable; body < solids->deformable + solids->deformable_count; body++)
        for (int own = 0, i = body->first_node; own < body->nodes->count; own++, i++) {
            const coupled_node *node = &set->nodes.at[i];
            const vec3 drag = node->added_mass * rate + node->shear_drag + vec3_all(subgrid[i].film_drag);
            node_load load = {.force = node->force + subgrid[i].film_force + drag * deformable->nodes.at[i].velocity,
                              .drag = drag,
                              .in_liquid = quad_bits(node->added_mass > 0)};
            for (int back = 0; back < 2; back++) {
                load.landing_push[back] = subgrid[i].momentum[back] * rate;
                load.landing_drag[back] = subgrid[i].mass[back] * rate;
            }
            nodes_add_load(body->nodes, own, &load);
        }
}

void coupled_nodes_follow_solids(coupled_nodes *set, deformable_surfaces *deformable, float dt) {
    const solid_set *solids = deformable->solids;
    for (const solid *body = solids->deformable; body < solids->deformable + solids->deformable_count; body++) {
        coupled_node *node = set->nodes.at + body->first_node;
        for (int own = 0; own < body->nodes->count; own++, node++) {
            const vec3 total_mass = node->added_mass + node->shear_drag * dt + vec3_all(node->mass);
            node->velocity_change = deformable_follow_node(deformable, body, own, dt);
            node->restoring_force = node->force - total_mass * node->velocity_change / dt;
            node->lag = (node->restoring_force - node->expected_force) * node->inverse_mass * dt;
        }
    }
}
