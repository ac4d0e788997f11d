/* Grid to particles, by APIC, and each particle's move. */
#include "base/random.h"
#include "liquid/kernels.h"
#include "liquid/stencil.h"

/* A smooth field cannot part a clump, so particles where the fill is over this take a random walk. */
static const float CLUMPED = 1.2F;
static const float SCATTER_RATE = 4.5F; /* cells² for each unit of fill, in a fall time */

static const float FILM = 0.25F; /* cells: a particle this near a wall is lying on it */

typedef struct {
    const particles *all;
    bounds inside;
    unsigned axes;       /* a bit for each that the scene has */
    vec3 fall;           /* m/s gained in the step */
    float cells_a_speed; /* moved in the step, for each m/s */
    float film_slip;
    float scatter_squared; /* cells² */
    uint64_t random_key;
} mover;

/* Gives each hidden corner the mean of the known ones beside it; along that edge, the face inside the cube. */
static void fill_hidden(wide corners[CORNERS], unsigned seen) {
    for (unsigned known = seen; known != ALL_CORNERS;) {
        unsigned before = known;
        for (int corner = 0; corner < CORNERS; corner++) {
            if (before >> corner & 1) continue;
            wide sum = wide_zero();
            int count = 0;
            for (int axis = 0; axis < 3; axis++) {
                if (!(before >> (corner ^ 1 << axis) & 1)) continue;
                sum += corners[corner ^ 1 << axis];
                count++;
            }
            if (count == 0) continue;
            corners[corner] = sum / (float)count;
            known |= 1U << corner;
            for (int axis = 0; axis < 3; axis++) {
                int other = corner ^ 1 << axis;
                if (!(before >> other & 1)) continue;
                corners[corner][axis] = corners[corner][4 + axis] = corners[other][stencil_inner_lane(other, axis)];
            }
        }
    }
}

/* From values at the corners to the coefficients of 1, x, y, xy, z, xz, yz and xyz. */
INLINE void to_polynomial(wide corners[CORNERS]) {
    UNROLLED for (int bit = 1; bit < CORNERS; bit *= 2)
        UNROLLED for (int corner = 0; corner < CORNERS; corner++) if (corner & bit) corners[corner] -=
        corners[corner ^ bit];
}

INLINE wide evaluate(const wide terms[CORNERS], const stencil *at, wide slope[3]) {
    wide x = at->towards[0], y = at->towards[1], z = at->towards[2];
    wide low_slope_y = terms[2] + terms[3] * x, slope_yz = terms[6] + terms[7] * x;
    slope[0] = terms[1] + terms[3] * y + (terms[5] + terms[7] * y) * z;
    slope[1] = low_slope_y + slope_yz * z;
    slope[2] = terms[4] + terms[5] * x + slope_yz * y;
    return terms[0] + terms[1] * x + low_slope_y * y + slope[2] * z;
}

/* Between a cell's low and high faces. The last lane is the centre's value. */
INLINE quad between_faces(wide faces, const stencil *at) {
    return wide_low(faces) + (wide_high(faces) - wide_low(faces)) * at->in_cell;
}

INLINE void store_gradient(velocity_gradient *out, wide faces, const wide slope[3], const stencil *at) {
    quad stretch = wide_high(faces) - wide_low(faces);
    quad x = __builtin_shufflevector(between_faces(slope[0], at), stretch, 4, 1, 2, 3);
    quad y = __builtin_shufflevector(between_faces(slope[1], at), stretch, 0, 5, 2, 3);
    quad z = between_faces(slope[2], at);
    quad first = __builtin_shufflevector(x, y, 0, 1, 2, 4), second = __builtin_shufflevector(y, z, 1, 2, 4, 5);
    memcpy(out, &first, sizeof first);
    memcpy((char *)out + sizeof first, &second, sizeof second);
    out->along[2][2] = stretch[2];
}

INLINE void move(const mover *how, int index, vec3 position, vec3 velocity, vec3 shift) {
    vec3 wanted = position + velocity * how->cells_a_speed + shift;
    vec3_store(how->all->target, index, liquid_keep_inside(how->inside, wanted, &velocity));
    vec3_store(how->all->velocity, index, velocity);
}

static void fly(const mover *how, int begin, int end) {
    const particles *all = how->all;
    for (int i = begin; i < end; i++) {
        vec3 position = vec3_load(all->position, i), velocity = vec3_load(all->velocity, i) + how->fall;
        quad_int on_wall = (position - how->inside.low < FILM) | (how->inside.high - position < FILM);
        if (quad_bits(on_wall) & how->axes) velocity *= how->film_slip;
        move(how, i, position, velocity, vec3_all(0));
        all->gradient[i] = (velocity_gradient){0};
        all->flags[i] = PARTICLE_LOOSE;
    }
}

INLINE void follow_grid(const mover *how, const wide velocities[CORNERS], const wide shifts[CORNERS], vec3 low_corner,
                        int index) {
    const particles *all = how->all;
    vec3 position = vec3_load(all->position, index);
    stencil at = stencil_at(position, low_corner);
    wide slope[3], unused[3], faces = evaluate(velocities, &at, slope);
    quad velocity = between_faces(faces, &at), shift = between_faces(evaluate(shifts, &at, unused), &at);
    float fill = velocity[LANE_CENTRE], on_liquid = shift[LANE_CENTRE];
    store_gradient(&all->gradient[index], faces, slope, &at);
    all->flags[index] = on_liquid < 0.5F ? PARTICLE_LOOSE | PARTICLE_STRANDED : 0;
    if (fill > CLUMPED)
        shift += random_offset(random_at(how->random_key, (uint64_t)index)) *
                 sqrtf(how->scatter_squared * float_min(fill - CLUMPED, 1));
    move(how, index, position, velocity, shift);
}

INLINE void gather_run(const mover *how, const liquid_grid *grid, quad_int cube, int begin, int end) {
    unsigned seen = how->all->seen[begin], liquid_corners = 0;
    int cells[CORNERS];
    wide velocities[CORNERS], shifts[CORNERS];
    grid_corner_cells(grid, cube, cells);
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) {
        const transfer_line *samples = &grid->transfers.at[cells[corner] >> 3];
        velocities[corner] = samples->velocity[grid_lane_of(cells[corner])];
        shifts[corner] = samples->shift[grid_lane_of(cells[corner])];
        liquid_corners |= (unsigned)(shifts[corner][LANE_CENTRE] > 0) << corner;
    }
    if (!(liquid_corners & seen)) {
        fly(how, begin, end);
        return;
    }
    if (seen != ALL_CORNERS) {
        fill_hidden(velocities, seen);
        fill_hidden(shifts, seen);
    }
    to_polynomial(velocities);
    to_polynomial(shifts);
    vec3 low_corner = stencil_low_corner(cube);
    for (int i = begin; i < end; i++) follow_grid(how, velocities, shifts, low_corner, i);
}

void KERNEL(gather_tiles)(void *context, int begin, int end) {
    const liquid_pass *pass = context;
    const liquid *water = pass->water;
    const particles all = water->particles; /* a copy, whose pointers no store can change */
    const float dt = pass->step->dt;
    const mover how = {
        .all = &all,
        .inside = water->inside,
        .axes = (1U << water->grid.box.dimensions) - 1,
        .fall = water->gravity * dt,
        .cells_a_speed = dt / (float)water->grid.box.cell,
        .film_slip = liquid_film_slip(water, pass->step),
        .scatter_squared = SCATTER_RATE * dt / water->fall_time,
        .random_key = random_at(random_at(water->seed, RANDOM_SCATTER), pass->step->number),
    };
    for (const particle_tile *tile = all.tiles.at + begin; tile < all.tiles.at + end; tile++)
        for (int first = tile->begin, last; first < tile->end; first = last) {
            last = particles_run_end(&all, first, tile->end);
            gather_run(&how, &water->grid, particles_cube_in_tile(tile, all.cube[first]), first, last);
        }
}
