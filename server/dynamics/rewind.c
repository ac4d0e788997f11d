/* Taking an interval back. A repair shifts vertices, which in stiff cloth stores a great deal of energy. So an interval
 * whose paths cross is first taken again, with contacts made for the motion that is now known. */
#include "collision/parts.h"

#include <string.h>

enum { ARRAYS = 10 };

/* Those that substeps change, and that matter afterwards. Each item has the size of a float. */
static void list_arrays(const solid *fabric, void *arrays[ARRAYS]) {
    for (int axis = 0; axis < 3; axis++) {
        arrays[axis] = fabric->nodes->position[axis];
        arrays[3 + axis] = fabric->nodes->velocity[axis];
        arrays[6 + axis] = fabric->nodes->reaction[axis];
    }
    arrays[9] = fabric->nodes->contact_force;
}

bool rewind_mark(collision *set, int cloth_index) {
    const solid *fabric = &set->cloths[cloth_index];
    cloth_mark *mark = &set->marks[cloth_index];
    if (!list_renew(&mark->arrays, ARRAYS * fabric->nodes->count) || !list_renew(&mark->held, fabric->pins->rows.count))
        return false;
    void *arrays[ARRAYS];
    list_arrays(fabric, arrays);
    for (int i = 0; i < ARRAYS; i++)
        memcpy(mark->arrays.at + i * fabric->nodes->count, arrays[i], (size_t)fabric->nodes->count * sizeof(float));
    for (int i = 0; i < fabric->pins->rows.count; i++) mark->held.at[i] = fabric->pins->rows.at[i];
    fabric->model->checkpoint(fabric->self);
    mark->last_substep = fabric->nodes->last_substep;
    return true;
}

static void rewind_cloth(solid *fabric, const cloth_mark *mark, const compute *cpu) {
    void *arrays[ARRAYS];
    list_arrays(fabric, arrays);
    for (int i = 0; i < ARRAYS; i++)
        memcpy(arrays[i], mark->arrays.at + i * fabric->nodes->count, (size_t)fabric->nodes->count * sizeof(float));
    for (int i = 0; i < fabric->pins->rows.count; i++) fabric->pins->rows.at[i] = mark->held.at[i];
    fabric->nodes->last_substep = 0;
    fabric->model->rewind(fabric->self, cpu);
    fabric->nodes->last_substep = mark->last_substep;
}

/* The contacts are made as if an interval with the same moves had just ended where this one starts. */
bool rewind_interval(collision *set, float span, const compute *cpu) {
    for (int i = 0; i < set->cloth_count; i++)
        if (!set->cloths[i].nodes->frozen) rewind_cloth(&set->cloths[i], &set->marks[i], cpu);
    for (moving_vertex *vertex = set->vertices.at; vertex < set->vertices.at + set->vertices.count; vertex++) {
        const quad_int start = vertex->start;
        vertex->start -= vertex->end - start;
        vertex->end = start;
    }
    solids_rewind(set, span);
    if (!examine_paths(set, FOR_CONTACTS, cpu)) return false;
    for (int i = 0; i < set->vertices.count; i++) set->vertices.at[i].start = set->vertices.at[i].end;
    set->counts.retakes++;
    return true;
}
