#include "liquid/particles/particles.h"

#include "math/wide.h"

typedef struct {
    void *pointer; /* the address of the array's pointer */
    size_t item_size;
} particle_array;

enum { PARTICLE_ARRAYS = 16 };

#define ARRAY(member) ((particle_array){&all->member, sizeof *all->member})

static void list_arrays(particles *all, particle_array out[PARTICLE_ARRAYS]) {
    const particle_array arrays[PARTICLE_ARRAYS] = {
        ARRAY(position[0]),     ARRAY(position[1]), ARRAY(position[2]), ARRAY(velocity[0]),
        ARRAY(velocity[1]),     ARRAY(velocity[2]), ARRAY(target[0]),   ARRAY(target[1]),
        ARRAY(target[2]),       ARRAY(gradient),    ARRAY(origin),      ARRAY(cube),
        ARRAY(visible_corners), ARRAY(flags),       ARRAY(row),         ARRAY(key),
    };
    memcpy(out, arrays, sizeof arrays);
}

/* Items in each array. A vector may be loaded at the last particle. */
static int room_of(const particles *all) { return all->capacity > 0 ? all->capacity + LANES : 0; }

void particles_free(particles *all) {
    particle_array arrays[PARTICLE_ARRAYS];
    list_arrays(all, arrays);
    for (int i = 0; i < PARTICLE_ARRAYS; i++) {
        void *items;
        memcpy(&items, arrays[i].pointer, sizeof items);
        memory_give_back(items, room_of(all) * arrays[i].item_size);
    }
    list_free(&all->ids);
    list_free(&all->tiles);
    list_free(&all->marks);
    list_free(&all->tallies);
    list_free(&all->new_rows);
}

bool particles_reserve(particles *all, int more) {
    if (!list_reserve(&all->ids, all->ids.count + more)) return false;
    if (all->count + more <= all->capacity) return true;
    particle_array arrays[PARTICLE_ARRAYS];
    list_arrays(all, arrays);
    int room = 0;
    for (int i = 0; i < PARTICLE_ARRAYS; i++) {
        room = room_of(all);
        if (!list_grow(arrays[i].pointer, &room, all->count, all->count + more + LANES, arrays[i].item_size))
            return false;
    }
    all->capacity = room - LANES;
    return true;
}

static void clear_room(void *context, int begin, int end) {
    particles *all = context;
    particle_array arrays[PARTICLE_ARRAYS];
    list_arrays(all, arrays);
    for (const particle_array *array = arrays; array < arrays + PARTICLE_ARRAYS; array++) {
        char *items;
        memcpy(&items, array->pointer, sizeof items);
        memset(items + (size_t)(all->count + begin) * array->item_size, 0, (size_t)(end - begin) * array->item_size);
    }
    memset(all->ids.at + all->ids.count + begin, 0, (size_t)(end - begin) * sizeof *all->ids.at);
}

void particles_claim(particles *all, int more, const compute *cpu) {
    enum { GRAIN = 1 << 16 };
    (void)!pool_try_for(cpu->workers, more, GRAIN, clear_room, all); /* it only makes what follows quicker */
}

void particles_add(particles *all, vec3 position, vec3 target, vec3 velocity) {
    int index = all->count++;
    vec3_store(all->position, index, position);
    vec3_store(all->target, index, target);
    vec3_store(all->velocity, index, velocity);
    all->gradient[index] = (velocity_gradient){0};
    all->flags[index] = PARTICLE_SUBGRID;
    all->row[index] = all->ids.count;
    all->ids.at[all->ids.count++] = all->next_id++;
}

bool particles_close_rows(particles *all) {
    if (all->ids.count == all->count) return true;
    if (!list_renew(&all->new_rows, all->ids.count)) return false;
    int kept = 0;
    for (int row = 0; row < all->ids.count; row++) {
        int64_t id = all->ids.at[row];
        all->new_rows.at[row] = kept;
        all->ids.at[kept] = id;
        kept += id >= 0;
    }
    all->ids.count = kept;
    for (int i = 0; i < all->count; i++) all->row[i] = all->new_rows.at[all->row[i]];
    return true;
}

float particles_speed_of_share(const particles *all, float share, float fastest) {
    enum { SAMPLES = 1024, BINS = 64 };
    int tallies[BINS + 1] = {0}, sampled = 0, bin = BINS;
    for (int i = 0; i < all->count; i += all->count / SAMPLES + 1, sampled++)
        tallies[(int)float_min(vec3_length(vec3_load(all->velocity, i)) / fastest * BINS, BINS)]++;
    for (int faster = tallies[bin]; bin > 0 && (float)faster <= share * (float)sampled; faster += tallies[bin]) bin--;
    return fastest * (float)int_min(bin + 1, BINS) / BINS;
}
