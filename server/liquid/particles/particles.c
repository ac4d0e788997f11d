#include "liquid/particles/particles.h"

#include "math/wide.h"

typedef struct {
    void *pointer; /* the address of the array's pointer */
    size_t item_size;
} particle_array;

enum { PARTICLE_ARRAYS = 16 };

#define ARRAY(member) ((particle_array){&all->member, sizeof *all->member})

/* The arrays that have an item for each particle, and so grow together. */
static void list_arrays(particles *all, particle_array out[PARTICLE_ARRAYS]) {
    const particle_array arrays[PARTICLE_ARRAYS] = {
        ARRAY(position[0]),     ARRAY(position[1]), ARRAY(position[2]), ARRAY(velocity[0]),
        ARRAY(velocity[1]),     ARRAY(velocity[2]), ARRAY(target[0]),   ARRAY(target[1]),
        ARRAY(target[2]),       ARRAY(gradient),    ARRAY(origin),      ARRAY(cube),
        ARRAY(visible_corners), ARRAY(flags),       ARRAY(rank),        ARRAY(scratch.key),
    };
    memcpy(out, arrays, sizeof arrays);
}

/* The items in each array: the capacity, and slack so that a whole vector can be loaded at the last particle. */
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
    list_free(&all->scratch.marks);
    list_free(&all->scratch.histograms);
    list_free(&all->scratch.new_ranks);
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

drench_status particles_reserve_within_limit(particles *all, const liquid_params *params, double more, fault *why) {
    const char *name = params->limit_name;
    if (all->count + more > params->most_particles)
        return fault_set(
            why, DRENCH_FAILED,
            "the liquid needs more than the limit of %d particles%s%s%s: use a larger domain.cell, or less liquid",
            params->most_particles, name ? " (" : "", name ? name : "", name ? ")" : "");
    return particles_reserve(all, (int)more) ? DRENCH_OK : fault_no_memory(why, "the liquid's particles");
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

void particles_prefault(particles *all, int more, const compute *cpu) {
    enum { GRAIN = 1 << 16 };
    /* Nothing depends on the zeros, so it does not matter if the host stops this. */
    (void)!pool_try_for(cpu->workers, more, GRAIN, clear_room, all);
}

void particles_add(particles *all, vec3 position, vec3 target, vec3 velocity) {
    ASSERT(all->count < all->capacity && all->ids.count < all->ids.capacity);
    int index = all->count++;
    vec3_store(all->position, index, position);
    vec3_store(all->target, index, target);
    vec3_store(all->velocity, index, velocity);
    all->gradient[index] = (velocity_gradient){0};
    all->flags[index] = PARTICLE_SUBGRID;
    all->rank[index] = all->ids.count;
    all->ids.at[all->ids.count++] = all->next_id++;
}

bool particles_close_ranks(particles *all) {
    if (all->ids.count == all->count) return true;
    if (!list_renew(&all->scratch.new_ranks, all->ids.count)) return false;
    int kept = 0;
    for (int rank = 0; rank < all->ids.count; rank++) {
        int64_t id = all->ids.at[rank];
        all->scratch.new_ranks.at[rank] = kept;
        all->ids.at[kept] = id;
        kept += id >= 0;
    }
    all->ids.count = kept;
    for (int i = 0; i < all->count; i++) all->rank[i] = all->scratch.new_ranks.at[all->rank[i]];
    ASSERT(kept == all->count);
    ASSERT(particles_have_each_rank_once(all));
    return true;
}

bool particles_have_each_rank_once(particles *all) {
    int32_t *uses = all->scratch.key; /* by rank; no sort is in progress */
    for (int rank = 0; rank < all->count; rank++) uses[rank] = 0;
    for (int i = 0; i < all->count; i++)
        if (all->rank[i] < 0 || all->rank[i] >= all->count || uses[all->rank[i]]++ > 0) return false;
    return true;
}

float particles_speed_of_share(const particles *all, float share, float fastest) {
    enum { SAMPLES = 1024, BINS = 64 };
    int histogram[BINS + 1] = {0}, sampled = 0, bin = BINS;
    for (int i = 0; i < all->count; i += all->count / SAMPLES + 1, sampled++)
        histogram[(int)float_min(vec3_length(vec3_load(all->velocity, i)) / fastest * BINS, BINS)]++;
    for (int faster = histogram[bin]; bin > 0 && (float)faster <= share * (float)sampled; faster += histogram[bin])
        bin--;
    return fastest * (float)int_min(bin + 1, BINS) / BINS;
}
