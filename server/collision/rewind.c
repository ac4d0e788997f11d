/* Taking an interval back. A repair shifts vertices, which in stiff cloth stores a great deal of energy. So an interval
 * whose paths cross is first taken again, with contacts made for the motion that is now known. */
#include "collision/parts.h"

#include <string.h>

enum { ARRAYS = 10 };

/* Those that substeps change, and that matter afterwards. Each item has the size of a float. */
static void list_arrays(const cloth *fabric, void *arrays[ARRAYS]) {
    for (int axis = 0; axis < 3; axis++) {
        arrays[axis] = fabric->position[axis];
        arrays[3 + axis] = fabric->velocity[axis];
        arrays[6 + axis] = fabric->impulse[axis];
    }
    arrays[9] = fabric->pressed;
}

bool rewind_mark(collision *set, int cloth_index) {
    const cloth *fabric = &set->cloths[cloth_index];
    cloth_mark *mark = &set->marks[cloth_index];
    if (!list_renew(&mark->arrays, ARRAYS * fabric->count) || !list_renew(&mark->held, fabric->held.count))
        return false;
    void *arrays[ARRAYS];
    list_arrays(fabric, arrays);
    for (int i = 0; i < ARRAYS; i++)
        memcpy(mark->arrays.at + i * fabric->count, arrays[i], (size_t)fabric->count * sizeof(float));
    for (int i = 0; i < fabric->held.count; i++) mark->held.at[i] = fabric->held.at[i];
    mark->stiffening = fabric->stiffening;
    mark->last_substep = fabric->last_substep;
    return true;
}

static void rewind_cloth(cloth *fabric, const cloth_mark *mark, const compute *cpu) {
    void *arrays[ARRAYS];
    list_arrays(fabric, arrays);
    for (int i = 0; i < ARRAYS; i++)
        memcpy(arrays[i], mark->arrays.at + i * fabric->count, (size_t)fabric->count * sizeof(float));
    for (int i = 0; i < fabric->held.count; i++) fabric->held.at[i] = mark->held.at[i];
    fabric->last_substep = 0;
    fabric->stiffening = mark->stiffening;
    cloth_begin_substep(fabric, cpu); /* so that its springs forget where they had got to */
    fabric->stiffening = mark->stiffening;
    fabric->last_substep = mark->last_substep;
}

/* The contacts are made as if an interval with the same moves had just ended where this one starts. */
bool rewind_interval(collision *set, float span, const compute *cpu) {
    for (int i = 0; i < set->cloth_count; i++)
        if (!set->cloths[i].frozen) rewind_cloth(&set->cloths[i], &set->marks[i], cpu);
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
