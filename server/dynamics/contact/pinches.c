#include "dynamics/contact/pinches.h"

#include <string.h>

/* The pressure of a grip at the thickness, in weights of the surface for its area: 8.6 kPa for a cotton of 175 g/m².
 * With it, pads of 2 cm lift a bath towel. More holds a larger cloth, and strains it more at the rim of the jaws. Tuned
 * by eye. */
static const float GRIP_WEIGHTS = 5000;

/* Directions are alike if the cosine of their angle is over this, and opposite if it is under minus this. Tuned by
 * eye. */
static const float ALIKE_COSINE = 0.5F;

/* Jaws that are not opposite would wedge a node out and strain the surface, so F₀ falls as the squared sine of half the
 * angle between them, down to this share. Tuned by eye. */
static const float LEAST_GRIP_SHARE = 0.05F;

/* In edges: a wall supports a node that is this near to its bound. It is about a gap. Tuned by eye. */
static const float WALL_RANGE = 0.05F;

/* The share of its way that a node goes towards a wall in one substep. More may overshoot. Tuned by eye. */
static const float WALL_YIELD_SHARE = 0.1F;

void pinches_free(pinch_set *pinches) {
    list_free(&pinches->of_contact);
    list_free(&pinches->supports);
    list_free(&pinches->last_change);
    list_free(&pinches->is_jaw);
}

/* ---- Supports ---- */

static support support_of(const contact *each, const swept_rigids *rigids) {
    double point[3];
    swept_rigids_start_of(rigids, each->rigid, each->point, point);
    return (support){each->normal, vec3_of(point), each->rigid, PINCH_LEAST_DISTANCE * each->full_gap};
}

/* Whether two supports by one solid push towards each other. No two of a convex solid do. */
INLINE bool face_each_other(const support *a, const support *b) {
    const vec3 between = b->point - a->point;
    return vec3_dot(a->direction, b->direction) < -ALIKE_COSINE && vec3_dot(between, a->direction) > a->margin &&
           -vec3_dot(between, b->direction) > b->margin;
}

/* A node keeps its first support, and the one that is most opposite to that. Returns whether it took this one. */
INLINE bool add_support(node_supports *own, const support *added) {
    if (own->count > 0) {
        const support *first = &own->at[0];
        if (added->solid == first->solid && !face_each_other(first, added)) return false;
        if (own->count == 2 &&
            !(vec3_dot(added->direction, first->direction) < vec3_dot(own->at[1].direction, first->direction)))
            return false;
    }
    const int place = own->count > 0;
    own->at[place] = *added;
    own->count = place + 1;
    own->sharers[0] = own->sharers[1] = 0;
    return true;
}

INLINE bool has_weight(const jacobian_row *row, int entry) { return fabsf(row->weights[entry]) > CONTACT_LEAST_WEIGHT; }

/* Hands the supports that push one node into a contact to the nodes on its other side, and marks those that take any
 * with `sweep`. Returns whether any did. */
static bool pass_supports_on(const pinch_set *pinches, const contact *each, int from, int sweep) {
    const jacobian_row *row = &each->row;
    const node_supports *own = &pinches->supports.at[row->node[from]];
    bool changed = false;
    for (int i = 0; i < own->count && has_weight(row, from); i++) {
        const float along = vec3_dot(own->at[i].direction, each->normal);
        if (!((row->weights[from] > 0 ? -along : along) > ALIKE_COSINE)) continue;
        for (int to = 0; to < ROW_NODES; to++) {
            if (!(row->weights[to] * row->weights[from] < 0) || !has_weight(row, to) ||
                !add_support(&pinches->supports.at[row->node[to]], &own->at[i]))
                continue;
            pinches->last_change.at[row->node[to]] = sweep;
            changed = true;
        }
    }
    return changed;
}

/* Sweeps to and fro until nothing changes. That must come, since a node's second support only gets more opposite. */
static void spread_supports(const pinch_set *pinches, const contact_list *contacts, int deformable_count) {
    int32_t *last_change = pinches->last_change.at;
    for (int node = 0; node < pinches->supports.count; node++)
        last_change[node] = pinches->supports.at[node].count > 0 ? 0 : -1;
    bool changed = true;
    for (int sweep = 1; changed && !host_has_stopped(); sweep++) {
        const int step = sweep & 1 ? 1 : -1;
        const contact *first = contacts->at + (sweep & 1 ? 0 : deformable_count - 1);
        changed = false;
        for (int i = 0; i != step * deformable_count; i += step)
            UNROLLED for (int from = 0; from < ROW_NODES; from++) if (last_change[first[i].row.node[from]] >= sweep - 1)
                changed |= pass_supports_on(pinches, &first[i], from, sweep);
    }
}

/* Adds the walls whose bound a node is at, or soon may be. */
static void add_walls(node_supports *own, int node, const row_solids *bodies, const swept_mesh *swept) {
    const swept_node *path = &swept->nodes.at[node];
    const solid *body = rows_node(bodies, node).body;
    const node_limits *limits = &body->nodes->limits;
    const float range = WALL_RANGE * body->surface.deformable.edge;
    for (int side = 0; side < 2 * bodies->solids->surroundings.box->dimensions; side++) {
        const int axis = side / 2;
        const float inwards = side & 1 ? -1 : 1, limit = (float)(side & 1 ? limits->high : limits->low)[axis];
        const float distance = inwards * ((float)path->start[axis] - limit) * swept->unit;
        if (distance > range - CONTACT_LOOK_AHEAD * float_min(inwards * path->move[axis], 0) ||
            !wall_surface_closes(&bodies->solids->walls->surface.walls, side))
            continue;
        support wall = {.solid = bodies->solids->rigid_count + side};
        wall.direction[axis] = inwards;
        add_support(own, &wall);
    }
}

/* For the nodes that have a support, which all of a pinch's have by now. Returns whether there are any jaws. */
static bool add_walls_and_find_jaws(const pinch_set *pinches, const row_solids *bodies, const swept_mesh *swept) {
    bool any = false;
    for (int node = 0; node < pinches->supports.count; node++) {
        node_supports *own = &pinches->supports.at[node];
        if (own->count == 0) continue;
        add_walls(own, node, bodies, swept);
        if (own->count < 2 || !(vec3_dot(own->at[0].direction, own->at[1].direction) < -ALIKE_COSINE)) continue;
        any = pinches->is_jaw.at[own->at[0].solid] = pinches->is_jaw.at[own->at[1].solid] = true;
    }
    return any;
}

/* ---- The layer of one contact ---- */

static float half_thickness(solid_node at) { return (float)at.body->surface.material.thickness / 2; }

/* Which side of a node a contact is on: 1 if it pushes the node the way that the first support does. */
static int side_of(const node_supports *own, const contact *each, int entry) {
    return each->row.weights[entry] * vec3_dot(each->normal, own->at[0].direction) > 0;
}

/* Two layers have from one contact for each node to over ten, as their meshes happen to lie. */
static void count_sharers(node_supports *supports, const contact_list *contacts, int deformable_count) {
    for (const contact *each = contacts->at; each < contacts->at + deformable_count; each++)
        for (int i = 0; i < ROW_NODES; i++) {
            node_supports *own = &supports[each->row.node[i]];
            if (own->count == 0) continue;
            const float cosine = vec3_dot(each->normal, own->at[0].direction);
            own->sharers[side_of(own, each, i)] += fabsf(each->row.weights[i]) * cosine * cosine;
        }
}

static pinch pinch_of(const pinch_set *pinches, const contact *each, const row_solids *bodies) {
    const jacobian_row *row = &each->row;
    pinch layer = {.wall = {-1, -1, -1, -1}};
    float share = 0, mass = 0;
    for (int i = 0; i < ROW_NODES && !each->is_weak; i++) {
        const node_supports *own = &pinches->supports.at[row->node[i]];
        const solid_node at = rows_node(bodies, row->node[i]);
        const float sharers = each->rigid == NO_RIGID && own->count > 0 ? own->sharers[side_of(own, each, i)] : 1;
        mass += fabsf(row->weights[i]) * at.body->nodes->mass[at.index] / float_max(sharers, 1);
        if (!has_weight(row, i) || own->count < 2) continue;
        if (!pinches->is_jaw.at[own->at[0].solid] || !pinches->is_jaw.at[own->at[1].solid]) continue;
        share = float_max(share,
                          float_max((1 - vec3_dot(own->at[0].direction, own->at[1].direction)) / 2, LEAST_GRIP_SHARE));
        const int side = own->at[1].solid - bodies->solids->rigid_count; /* a wall is never the first support */
        const float along = vec3_dot(own->at[1].direction, each->normal);
        if (side >= 0 && (row->weights[i] > 0 ? -along : along) > ALIKE_COSINE) layer.wall[i] = (int8_t)side;
    }
    layer.touching = half_thickness(rows_node(bodies, row->node[0]));
    if (each->rigid == NO_RIGID) {
        mass /= 2; /* the mean of its two sides */
        layer.touching += half_thickness(rows_node(bodies, row->node[ROW_NODES - 1]));
    } else if (!row_is_single(row)) {
        mass /= 6; /* there are three edges for each node, and a squeezed one has two contacts */
    }
    layer.force = share * GRIP_WEIGHTS * mass * SOLID_STANDARD_GRAVITY;
    return layer;
}

bool pinches_find(pinch_set *pinches, const row_solids *bodies, const swept_mesh *swept, const swept_rigids *rigids,
                  const contact_list *contacts) {
    pinches->of_contact.count = 0;
    int deformable_count = contacts->count; /* the contacts with rigid solids come last */
    while (deformable_count > 0 && contacts->at[deformable_count - 1].rigid != NO_RIGID) deformable_count--;
    if (deformable_count == contacts->count) return true;
    if (!list_renew(&pinches->supports, swept->nodes.count) || !list_renew(&pinches->last_change, swept->nodes.count) ||
        !list_renew(&pinches->is_jaw, bodies->solids->rigid_count + SIDES))
        return false;
    node_supports *supports = pinches->supports.at;
    for (int node = 0; node < swept->nodes.count; node++) supports[node].count = 0;
    memset(pinches->is_jaw.at, 0, (size_t)pinches->is_jaw.count * sizeof(bool));

    for (const contact *each = contacts->at + deformable_count; each < contacts->at + contacts->count; each++) {
        const support pushing = support_of(each, rigids);
        for (int i = 0; i < row_entries(&each->row) && !each->is_weak; i++)
            if (has_weight(&each->row, i)) add_support(&supports[each->row.node[i]], &pushing);
    }
    spread_supports(pinches, contacts, deformable_count);
    if (!add_walls_and_find_jaws(pinches, bodies, swept)) return true;
    spread_supports(pinches, contacts, deformable_count);
    count_sharers(supports, contacts, deformable_count);

    if (!list_renew(&pinches->of_contact, contacts->count)) return false;
    for (int i = 0; i < contacts->count; i++) pinches->of_contact.at[i] = pinch_of(pinches, &contacts->at[i], bodies);
    return true;
}

/* ---- Walls ---- */

/* A node that a pinched contact presses on to a wall. */
typedef struct {
    int32_t *position; /* across the wall; NULL if the node is not on its bound, or cannot move */
    float inwards;     /* fixed-point units for each metre away from the wall */
    float height;      /* m over the wall */
} pressed_node;

static pressed_node pressed_node_of(const pinch *layer, const contact *original, int entry, const row_solids *bodies) {
    if (layer->wall[entry] < 0) return (pressed_node){0};
    const solid_node at = rows_node(bodies, original->row.node[entry]);
    const node_set *nodes = at.body->nodes;
    const int axis = layer->wall[entry] / 2, inwards = layer->wall[entry] & 1 ? -1 : 1;
    const double limit = (inwards < 0 ? nodes->limits.high : nodes->limits.low)[axis];
    const double wall = (inwards < 0 ? nodes->limits.pin_high : nodes->limits.pin_low)[axis];
    int32_t *position = &nodes->position[axis][at.index];
    if (!solid_node_can_move(at) || inwards * (*position - limit) > NODES_ROUNDING) return (pressed_node){0};
    return (pressed_node){position, (float)(inwards / nodes->unit),
                          (float)(inwards * (*position - wall) * nodes->unit)};
}

void pinch_yield_wall(const pinch *layer, const contact *original, float distance, const row_solids *bodies) {
    for (int i = 0; i < ROW_NODES; i++) {
        const pressed_node node = pressed_node_of(layer, original, i, bodies);
        if (!node.position) continue;
        const float target =
            half_thickness(rows_node(bodies, original->row.node[i])) * float_max(distance, 0) / layer->touching;
        const float way = float_min(node.height - target, original->full_gap - distance);
        if (way > 0 && way <= node.height) *node.position -= (int32_t)(WALL_YIELD_SHARE * way * node.inwards);
    }
}

/* Each comes down to the level that the contact's point must have. One that is lower already stays. */
void pinch_sink_into_wall(const pinch *layer, const contact *original, float distance, const row_solids *bodies) {
    const float shortfall = PINCH_DISTANCE_AT_A_WALL * layer->touching - distance;
    if (!(shortfall > 0)) return;
    pressed_node nodes[ROW_NODES];
    float moment = 0, weight = 0;
    for (int i = 0; i < ROW_NODES; i++) {
        nodes[i] = pressed_node_of(layer, original, i, bodies);
        if (!nodes[i].position) continue;
        moment += fabsf(original->row.weights[i]) * nodes[i].height;
        weight += fabsf(original->row.weights[i]);
    }
    const float deepest = -(float)bodies->solids->surroundings.box->cell;
    for (int i = 0; i < ROW_NODES; i++) {
        if (!nodes[i].position) continue;
        const float way = nodes[i].height - float_max(moment / weight - shortfall, deepest);
        if (way > 0) *nodes[i].position -= (int32_t)(way * nodes[i].inwards);
    }
}
