#include "solid/cloth/pin_selection.h"

enum { NO_PIN = -1 };

typedef struct {
    const pin_request *request;
    const node_set *nodes;
    pin_set former;
    int *continues;   /* by pin: the former pin that it continues, or NO_PIN */
    int *pin_of_node; /* or NO_PIN */
} selection;

static bool have_same_selector(const pin_def *a, const pin_def *b) {
    if (a->selector != b->selector) return false;
    if (a->selector == PIN_BY_PLACE) return a->at == b->at;
    if (a->selector == PIN_BY_REGION) return volume_equal(&a->region, &b->region);
    return a->vertex_count == b->vertex_count &&
           (a->vertex_count == 0 || memcmp(a->vertices, b->vertices, (size_t)a->vertex_count * sizeof(int)) == 0);
}

static int continued_pin(const cloth_def *former, const pin_def *pin) {
    for (int index = 0; former && index < former->pin_count; index++)
        if (strcmp(former->pins[index].name, pin->name) == 0)
            return have_same_selector(&former->pins[index], pin) ? index : NO_PIN;
    return NO_PIN;
}

/* It goes backwards, so that the first pin by name wins. In an edit, a pin whose release is due takes no nodes. */
static void assign_nodes(const selection *work) {
    const pin_request *request = work->request;
    const pin_rows *former = &work->former.rows;
    for (int node = 0; node < work->nodes->count; node++) work->pin_of_node[node] = NO_PIN;
    for (int pin = request->def->pin_count - 1; pin >= 0; pin--) {
        const pin_def *wanted = &request->def->pins[pin];
        const int continued = work->continues[pin] = continued_pin(request->former, wanted);
        if (request->former && wanted->release <= request->time * (1 + MOTION_SAME_TIME)) continue;
        if (continued == NO_PIN) cloth_def_select(request->def, pin, request->places, work->pin_of_node);
        for (int i = 0; continued != NO_PIN && i < former->count; i++)
            if (former->at[i].pin == continued) work->pin_of_node[former->at[i].node] = pin;
    }
}

static bool make_rows(const selection *work, pin_rows *rows) {
    const pin_rows *former = &work->former.rows;
    for (int node = 0, next_former = 0; node < work->nodes->count; node++) {
        const int pin = work->pin_of_node[node];
        if (pin == NO_PIN) continue;
        pin_row row = {.node = node};
        if (work->continues[pin] != NO_PIN) {
            while (former->at[next_former].node < node) next_former++;
            row = former->at[next_former];
            ASSERT(row.node == node);
        } else {
            memcpy(row.origin, work->request->places[node], sizeof row.origin);
            for (int axis = 0; axis < 3; axis++) row.goal[axis] = work->nodes->position[axis][node];
        }
        row.pin = pin;
        if (!list_push(rows, row)) return false;
    }
    return true;
}

/* A pin turns about the centre of the box round its nodes. */
static void find_center(const pin_rows *rows, int pin, double center[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (const pin_row *row = rows->at; row < rows->at + rows->count; row++) {
            if (row->pin != pin) continue;
            low = fmin(low, row->origin[axis]);
            high = fmax(high, row->origin[axis]);
        }
        center[axis] = low <= high ? (low + high) / 2 : 0;
    }
}

static void start_paths(const selection *work, pin_set *pins) {
    const pin_request *request = work->request;
    for (int pin = 0; pin < pins->count; pin++) {
        const pin_def *wanted = &request->def->pins[pin];
        pin_state *state = &pins->pins[pin];
        state->release = wanted->release;
        if (work->continues[pin] != NO_PIN) {
            state->path = work->former.pins[work->continues[pin]].path;
            trajectory_redirect(&state->path, &wanted->motion, request->time);
        } else {
            double center[3];
            find_center(&pins->rows, pin, center);
            state->path = trajectory_begin(&wanted->motion, center, request->frame_seconds, request->time);
        }
    }
}

bool pin_selection_apply(const pin_request *request, pin_set *pins, node_set *nodes) {
    const int count = request->def->pin_count;
    /* Each array has room for at least one item, so that none is NULL. */
    selection work = {.request = request,
                      .nodes = nodes,
                      .former = *pins,
                      .continues = memory_allocate((size_t)count + 1, sizeof(int)),
                      .pin_of_node = memory_allocate((size_t)nodes->count, sizeof(int))};
    *pins = (pin_set){.pins = memory_allocate((size_t)count + 1, sizeof *pins->pins), .count = count};
    bool made = pins->pins && work.continues && work.pin_of_node && list_reserve(&pins->rows, 1);
    if (made) assign_nodes(&work);
    made = made && make_rows(&work, &pins->rows);
    if (made) {
        start_paths(&work, pins);
        pins_mark_free_nodes(pins, nodes);
    }
    memory_free(work.continues);
    memory_free(work.pin_of_node);
    pins_free(&work.former);
    return made;
}
