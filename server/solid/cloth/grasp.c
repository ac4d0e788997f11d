/* Which vertices the pins hold: at the start, and after an edit. */
#include "solid/cloth/parts.h"

/* The pins that a cloth had, and what they held. All zero at the start. */
typedef struct {
    const cloth_def *def;
    const pin_state *pins;
    const pin_row *held, *held_end;
} former_pins;

typedef struct {
    cloth *fabric;
    former_pins former;
    const double (*places)[3]; /* m: where each vertex is now */
    double time;
    int *kept_from;     /* by pin: the former one that it carries on from, or -1 */
    int *pin_of_vertex; /* or -1 */
} grasp;

static bool select_alike(const pin_def *a, const pin_def *b) {
    if (a->selector != b->selector) return false;
    if (a->selector == PIN_BY_PLACE) return a->at == b->at;
    if (a->selector == PIN_BY_REGION) return volume_equal(&a->region, &b->region);
    return a->vertex_count == b->vertex_count &&
           (a->vertex_count == 0 || memcmp(a->vertices, b->vertices, (size_t)a->vertex_count * sizeof(int)) == 0);
}

static int former_of(const former_pins *former, const pin_def *pin) {
    for (int index = 0; former->def && index < former->def->pin_count; index++)
        if (strcmp(former->def->pins[index].name, pin->name) == 0)
            return select_alike(&former->def->pins[index], pin) ? index : -1;
    return -1;
}

/* Backwards, so that the first pin by name wins. In an edit, one whose release is due stands in no other's way. */
static void assign(const grasp *now) {
    const cloth_def *def = now->fabric->def;
    for (int vertex = 0; vertex < now->fabric->nodes.count; vertex++) now->pin_of_vertex[vertex] = -1;
    for (int pin = def->pin_count - 1; pin >= 0; pin--) {
        const int kept = now->kept_from[pin] = former_of(&now->former, &def->pins[pin]);
        if (now->former.def && def->pins[pin].release <= now->time * (1 + MOTION_SAME_TIME)) continue;
        if (kept < 0) cloth_def_select(def, pin, now->places, now->pin_of_vertex);
        for (const pin_row *held = now->former.held; kept >= 0 && held < now->former.held_end; held++)
            if (held->pin == kept) now->pin_of_vertex[held->node] = pin;
    }
}

static bool hold(const grasp *now) {
    cloth *fabric = now->fabric;
    const pin_row *former = now->former.held;
    for (int vertex = 0; vertex < fabric->nodes.count; vertex++) {
        const int pin = now->pin_of_vertex[vertex];
        if (pin < 0) continue;
        pin_row held = {.node = vertex};
        memcpy(held.origin, now->places[vertex], sizeof held.origin);
        for (int axis = 0; axis < 3; axis++) held.goal[axis] = fabric->nodes.position[axis][vertex];
        if (now->kept_from[pin] >= 0) {
            while (former->node < vertex) former++;
            held = *former;
        }
        held.pin = pin;
        if (!list_push(&fabric->pins.rows, held)) return false;
    }
    return true;
}

/* A pin turns about the centre of the box round its vertices. */
static void find_center(const cloth *fabric, int pin, double center[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (const pin_row *held = fabric->pins.rows.at; held < fabric->pins.rows.at + fabric->pins.rows.count;
             held++) {
            if (held->pin != pin) continue;
            low = fmin(low, held->origin[axis]);
            high = fmax(high, held->origin[axis]);
        }
        center[axis] = low <= high ? (low + high) / 2 : 0;
    }
}

static void set_courses(const grasp *now) {
    const cloth *fabric = now->fabric;
    for (int pin = 0; pin < fabric->def->pin_count; pin++) {
        const motion_def *motion = &fabric->def->pins[pin].motion;
        trajectory *course = &fabric->pins.pins[pin].path;
        fabric->pins.pins[pin].release = fabric->def->pins[pin].release;
        if (now->kept_from[pin] >= 0) {
            *course = now->former.pins[now->kept_from[pin]].path;
            trajectory_redirect(course, motion, now->time);
        } else {
            double center[3];
            find_center(fabric, pin, center);
            *course = trajectory_begin(motion, center, fabric->setting.frame_seconds, now->time);
        }
    }
}

bool pins_take_hold(cloth *fabric, const cloth_def *former, const double (*places)[3], double time) {
    const size_t pins = (size_t)fabric->def->pin_count + 1;
    pin_state *former_states = fabric->pins.pins;
    const pin_rows former_held = fabric->pins.rows;
    const grasp now = {.fabric = fabric,
                       .former = {former, former_states, former_held.at, former_held.at + former_held.count},
                       .places = places,
                       .time = time,
                       .kept_from = memory_allocate(pins, sizeof(int)),
                       .pin_of_vertex = memory_allocate((size_t)fabric->nodes.count, sizeof(int))};
    fabric->pins.pins = memory_allocate(pins, sizeof *fabric->pins.pins);
    fabric->pins.count = fabric->def->pin_count;
    fabric->pins.rows = (pin_rows){0};
    bool made = fabric->pins.pins && now.kept_from && now.pin_of_vertex && list_reserve(&fabric->pins.rows, 1);
    if (made) assign(&now);
    made = made && hold(&now);
    if (made) {
        set_courses(&now);
        pins_mark_free_nodes(&fabric->pins, &fabric->nodes);
    }
    memory_free(now.kept_from);
    memory_free(now.pin_of_vertex);
    memory_free(former_states);
    list_free(&former_held);
    return made;
}
