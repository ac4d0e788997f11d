/* Making a cloth, and editing it. */
#include "base/list.h"
#include "solid/cloth/shell.h"

typedef struct {
    char *next; /* NULL while the arrays are only being counted */
    size_t stride, margin, count;
} carver;

static void *carve_one(carver *block) {
    block->count++;
    if (!block->next) return NULL;
    char *array = block->next + block->margin;
    block->next += block->stride;
    return array;
}

static void carve(carver *block, float **arrays, int count) {
    for (int i = 0; i < count; i++) arrays[i] = carve_one(block);
}

static void carve_arrays(cloth *fabric, carver *block) {
    for (int axis = 0; axis < 3; axis++) fabric->position[axis] = carve_one(block);
    fabric->damped_rows = carve_one(block);
    float **triples[] = {fabric->velocity, fabric->last_extension, fabric->pull[0],    fabric->pull[1],
                         fabric->pull[2],  fabric->moment[0],      fabric->moment[1],  fabric->moment[2],
                         fabric->bending,  fabric->wrinkle[0],     fabric->wrinkle[1], fabric->steady,
                         fabric->drag,     fabric->normal,         fabric->impulse};
    float **pairs[] = {fabric->stretch_share, fabric->flex_share, fabric->drop_drag, fabric->drop_push};
    float **singles[] = {&fabric->mass,       &fabric->area,     &fabric->pressed, &fabric->loose,
                         &fabric->cell_share, &fabric->air_drag, &fabric->wind};
    for (size_t i = 0; i < sizeof triples / sizeof *triples; i++) carve(block, triples[i], 3);
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) carve(block, pairs[i], 2);
    for (size_t i = 0; i < sizeof singles / sizeof *singles; i++) carve(block, singles[i], 1);
}

static bool allocate_arrays(cloth *fabric) {
    size_t margin_lines = ((size_t)fabric->columns + 2 * (size_t)LANES) * sizeof(float) / CACHE_LINE + 1;
    size_t lines = (size_t)fabric->count * sizeof(float) / CACHE_LINE + 1 + 2 * margin_lines;
    if (cloth_chunks(fabric) > 1) lines += POOL_PREFETCHED_BYTES / CACHE_LINE;
    /* An odd number of cache lines apart, or the arrays could all fall in one set of the cache. */
    carver block = {.stride = (lines | 1) * CACHE_LINE, .margin = margin_lines * CACHE_LINE};
    carve_arrays(fabric, &block);
    fabric->block = block.next = memory_allocate(block.count, block.stride);
    fabric->partials = memory_allocate((size_t)pool_chunks(fabric->count, fabric->grain), sizeof *fabric->partials);
    if (!fabric->block || !fabric->partials) return false;
    carve_arrays(fabric, &block);
    return true;
}

static int32_t to_counts(const cloth *fabric, double metres) { return (int32_t)round(metres / fabric->unit); }

/* A cloth can be up to a domain's length outside on either side, and the difference of any two places must fit. */
static void measure_room(cloth *fabric) {
    const domain *box = fabric->setting.box;
    double longest = domain_longest_side(box);
    for (fabric->unit = 0x1p-80; fabric->unit * INT32_MAX < 3.25 * longest;) fabric->unit *= 2;
    for (int axis = 0; axis < box->dimensions; axis++) {
        double size = box->cells[axis] * box->cell;
        double gap = fmin(fmax(fabric->setting.least_wall_gap, fabric->def->material.thickness / 2), size / 2);
        bool open_low = domain_is_open(box, 2 * axis), open_high = domain_is_open(box, 2 * axis + 1);
        fabric->pin_low[axis] = to_counts(fabric, open_low ? -longest : 0);
        fabric->pin_high[axis] = to_counts(fabric, size + (open_high ? longest : 0));
        fabric->low[axis] = fabric->pin_low[axis] + (open_low ? 0 : to_counts(fabric, gap));
        fabric->high[axis] = fabric->pin_high[axis] - (open_high ? 0 : to_counts(fabric, gap));
    }
    fabric->wall_friction = (float)sqrt(box->friction * fabric->def->material.friction);
}

static bool lay_out(cloth *fabric) {
    if (fabric->def->shape.mesh) return (fabric->shell = shell_create(fabric->def)) && shell_attach(fabric);
    weave_lay_out(fabric);
    return true;
}

/* One chunk, or an even number. Of two, the caller's is the larger: a worker hears of a task a little late, and must
 * then fetch the caller's last row. */
static int grain_for(int count) {
    enum { MOST_A_CHUNK = 2048, HEAD_START_PART = 16, A_LINE = CACHE_LINE / sizeof(float) };
    const int chunks = count < CLOTH_FEWEST_SHARED ? 1 : 2 * pool_chunks(count, 2 * MOST_A_CHUNK);
    const int head_start = chunks == 2 ? count / HEAD_START_PART : 0;
    return pool_chunks(pool_chunks(count, chunks) + head_start, A_LINE) * A_LINE; /* whole cache lines */
}

bool cloth_init(cloth *fabric, const cloth_def *def, const cloth_setting *setting) {
    *fabric = (cloth){.def = def,
                      .setting = *setting,
                      .columns = def->shape.resolution[0],
                      .rows = def->shape.resolution[1],
                      .count = cloth_def_vertex_count(def),
                      .grain = grain_for(cloth_def_vertex_count(def))};
    double(*start)[3] = memory_allocate((size_t)fabric->count, sizeof *start);
    bool made = start && allocate_arrays(fabric) && lay_out(fabric);
    if (made) {
        measure_room(fabric);
        cloth_def_start_positions(def, start);
        for (int vertex = 0; vertex < fabric->count; vertex++)
            for (int axis = 0; axis < setting->box->dimensions; axis++)
                fabric->position[axis][vertex] = to_counts(fabric, start[vertex][axis] - setting->box->origin[axis]);
        made = pins_take_hold(fabric, NULL, (const double(*)[3])start, 0);
    }
    memory_free(start);
    return made;
}

/* Its springs start afresh, as after an interval that was taken back. A mesh's hinges keep how they share their bends.
 */
static bool lay_out_again(cloth *fabric) {
    shell *former = fabric->shell;
    fabric->shell = NULL;
    fabric->last_substep = 0;
    const bool made = lay_out(fabric);
    for (int i = 0; made && former && i < former->hinge_count; i++)
        fabric->shell->hinges[i].tilt = former->hinges[i].tilt;
    shell_destroy(former);
    return made;
}

bool cloth_edit(cloth *fabric, const cloth_def *next, const cloth_setting *setting, double time) {
    const cloth_def *former = fabric->def;
    fabric->def = next;
    fabric->setting = *setting;
    if (fabric->shell) fabric->shell->pattern = next->shape.mesh;
    measure_room(fabric);
    if (!cloth_def_same_material(former, next) && !lay_out_again(fabric)) return false;
    double(*places)[3] = memory_allocate((size_t)fabric->count, sizeof *places);
    for (int vertex = 0; places && vertex < fabric->count; vertex++)
        for (int axis = 0; axis < 3; axis++)
            places[vertex][axis] = setting->box->origin[axis] + cloth_coordinate(fabric, vertex, axis);
    const bool made = places && pins_take_hold(fabric, former, (const double(*)[3])places, time);
    memory_free(places);
    fabric->frozen &= fabric->held.count == 0;
    return made;
}

void cloth_free(cloth *fabric) {
    shell_destroy(fabric->shell);
    memory_free(fabric->block);
    memory_free(fabric->partials);
    list_free(&fabric->held);
    memory_free(fabric->pins);
}
