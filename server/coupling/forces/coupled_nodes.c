#include "coupling/forces/coupled_nodes.h"

/* The share of its deficit that a node is given in each step. Given all at once, a pond would buzz. Tuned by eye. */
static const float DEFICIT_SHARE = 0.1F;

/* If m + m_a falls by more than this factor in a step, R* is scaled down by the rest of that fall. The old force would
 * otherwise fling the liquid that is left. Tuned by eye. */
static const float MASS_LOSS_ALLOWED = 2;

/* A node takes the share Δm_a / (m_a + this × m) of its added mass's momentum at once. Tuned by eye: with more, heavy
 * cloth leaves more of it to the deficit. */
static const float OWN_MASS_WEIGHT = 2;

bool coupled_nodes_init(coupled_nodes *set, int count) {
    if (!list_renew(&set->nodes, count)) return false;
    for (int i = 0; i < count; i++) set->nodes.at[i] = (coupled_node){0};
    return true;
}

void coupled_nodes_free(coupled_nodes *set) { list_free(&set->nodes); }

void coupled_nodes_begin_step(coupled_nodes *set, const solid_set *solids) {
    ASSERT(set->nodes.count == solids->node_count);
    for (const solid *body = solids->deformable; body < solids->deformable + solids->deformable_count; body++) {
        const node_set *own = body->nodes;
        coupled_node *node = set->nodes.at + body->first_node;
        for (int i = 0; i < own->count; i++, node++)
            *node = (coupled_node){
                .velocity_change = node->velocity_change,
                .restoring_force = node->restoring_force,
                .deficit = node->deficit,
                .last_added_mass = node->added_mass,
                .inverse_mass = vec3_all(own->is_free[i] / own->mass[i]),
                .normal = vec3_load(own->normal, i),
                .mass = own->mass[i],
            };
    }
}

/* N s: the part of its deficit that a node is given in this step.
 *
 * Added mass that is new in this step has just collided with the node, and a light node takes up its momentum at once.
 * Otherwise a whipping hem would give its own speed to half a cell of water. Of the rest it gets a share. A node with
 * no added mass is too light for even that, and gets what it would in a collision with half a cell; the rest is lost.
 */
static vec3 hand_over_deficit(coupled_node *node, const liquid_params *params) {
    const vec3 new_mass = quad_max(node->added_mass - node->last_added_mass, vec3_all(0));
    const vec3 at_once = node->normal_momentum * new_mass / (node->added_mass + OWN_MASS_WEIGHT * node->mass);
    const vec3 share = (node->deficit - at_once) * DEFICIT_SHARE;
    const float if_dry = node->mass / (node->mass + liquid_cell_mass(params) / 2);
    node->deficit -= at_once + share;
    return at_once + quad_select(node->added_mass > 0, share, share * if_dry);
}

/* Without R*, liquid would flow through the grid's surface until the real one had stretched. */
void coupled_nodes_predict(coupled_nodes *set, const liquid_params *params, float dt, vec3 *velocity_change) {
    for (int i = 0; i < set->nodes.count; i++) {
        coupled_node *node = &set->nodes.at[i];
        node->inverse_mass /= 1 + node->inverse_mass * (node->added_mass + node->shear_drag * dt);
        node->force += hand_over_deficit(node, params) / dt;
        const vec3 mass_kept = (node->added_mass + node->mass) / (node->last_added_mass + node->mass);
        node->expected_force = node->restoring_force * quad_min(MASS_LOSS_ALLOWED * mass_kept, vec3_all(1));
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
            /* The node went slower than predicted by (R − R*) Δt / M̃, and the next step will slow its added mass to
             * match. That loss of momentum only makes up for the prediction's error. Handed to the node a step late it
             * would be negative damping, and would keep a hanging bag bouncing, so it is taken off the deficit now. */
            node->deficit -=
                (node->restoring_force - node->expected_force) * node->added_mass * node->inverse_mass * dt;
        }
    }
}
