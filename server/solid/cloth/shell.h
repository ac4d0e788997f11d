/* The elastic model of a cloth that is made from a mesh: a membrane of constant-strain triangles, and Morley's (1971)
 * plate on their edges. Elements are kept in blocks of eight, and a lane that has none has no stiffness. */
#ifndef SOLID_CLOTH_SHELL_H
#define SOLID_CLOTH_SHELL_H

#include "solid/cloth/parts.h"

/* m: a triangle of this length that is lower than this is a sliver, in a mesh of that typical height. */
static inline double shell_sliver_height(double length, double typical) { return fmin(length / 8, typical / 5); }

enum { SHELL_GRAIN = 512 }; /* blocks in a chunk of work */

/* Two threads cross each triangle. Where it is not woven they are any two square to each other, and the strains that
 * count are the principal ones. */
typedef struct {
    wide_int corners[3];
    wide threads[2][2]; /* 1/m: a thread is these multiples of the edges from corner 0 to corners 1 and 2 */
    wide rest[2];       /* the threads' lengths at rest: 1, except in a sliver */
    wide gauge;         /* what the first thread's strain counts for: 1, except in a sliver */
    wide_int woven;
    wide slant;     /* the cosine of the threads' angle at rest */
    wide shear;     /* over `stretch`, and over the square of that angle's sine; 0 unless woven */
    wide stiffness; /* J: stretch x area */
    wide pace;      /* 1/s²: the square of its corners' highest frequency, for each unit of `firmness` */
    wide last_stress[3], last_strain;
    wide3 last_across; /* the second thread, in a block that has slivers */
} membrane_block;

/* A hinge's edge runs from corner 0 to corner 1, and corners 2 and 3 are the tips of its wings. Its change of angle
 * is shared between the wings, each of which bends by what it gets at its three sides. */
typedef struct {
    wide_int corners[4];
    wide rest_cosine, rest_sine;
    wide lightness[4];     /* m²: its forces fade once the squares of its gradients, times these, come to over 1 */
    wide gauge;            /* what its angle counts for: 1, except beside a sliver; 0 on the border */
    wide split;            /* the first wing's share of that angle */
    wide stiffness[2][3];  /* N m: a wing's moment here, for its own bend here and at its other two sides */
    wide_int others[2][2]; /* where those two are in `bends` */
    wide give;             /* 1/(N m): how far `tilt` moves, in a pass, for a difference between the wings' moments */
    wide tilt_kept;        /* the share of `tilt` that a pass leaves, apart from that */
    wide damping;          /* N m s */
    wide tilt;             /* what the first wing takes beyond its share, and the second is spared */
    wide last_angle, last_moment;
    /* Kept between the two kernels. */
    wide3 gradients[4]; /* 1/m: of the angle, at each corner */
    wide change;
} hinge_block;

/* Each vertex adds up the forces that its elements have left for it. Eight vertices do so together, in as many rounds
 * as the busiest needs; the others add a force that stays 0. */
typedef struct {
    quad *forces;        /* N: by block, corner and lane */
    int32_t *rounds_end; /* for each block of vertices */
    int32_t (*rounds)[LANES];
} force_table;

struct shell {
    const cloth_mesh *pattern;
    float *area, *mass;              /* m² and kg, by vertex */
    int membrane_count, hinge_count; /* blocks */
    membrane_block *membranes;
    hinge_block *hinges;
    /* 1/s²: bounds on the squares of the highest frequencies. */
    float rest_stretching, stretching, bending;
    /* Bending is slow beside stretching, so its forces are found once in this many substeps. */
    int hold;

    /* The rest is only for a cloth that runs. */
    int held_for;
    float held_seconds;
    quad_int *places; /* the cloth's positions, by vertex */
    float *bends;     /* radians: by block, wing and lane */
    float *chunk_stretching;
    force_table membrane_forces, hinge_forces;
};

/* Lays out the elements and masses. NULL if memory ran out. */
shell *shell_create(const cloth_def *def);

/* Readies it to run, and gives the cloth its masses. False if memory ran out. */
bool shell_attach(cloth *fabric);

/* Accepts NULL. */
void shell_destroy(shell *model);

/* Leaves the elastic force on each vertex in the cloth's first `pull`, and returns the longest stable substep. */
float shell_find_forces(cloth *fabric, const compute *cpu);

/* As cloth_triangle_strains and cloth_triangle_tension. */
strain_range shell_triangle_strains(const cloth *fabric, int index);
float shell_triangle_tension(const cloth *fabric, int index);

/* Each is false if memory ran out. Hinges come second. */
bool membrane_lay_out(shell *model, const cloth_def *def);
bool hinges_lay_out(shell *model, const cloth_def *def);

/* ---- Kernels, which take a cloth_pass ---- */

KERNEL_DECLARE(shell_pack_places);   /* over vertices */
KERNEL_DECLARE(shell_stretch);       /* over blocks */
KERNEL_DECLARE(shell_measure_bends); /* over blocks */
KERNEL_DECLARE(shell_bend);          /* over blocks; `span` is the time since the last */
KERNEL_DECLARE(shell_sum_bending);   /* over vertices, into the first `moment` */
KERNEL_DECLARE(shell_sum_forces);    /* over vertices */

/* m: from corner 0 of eight elements to each of their next `count` corners. */
INLINE void shell_edges(const quad_int *places, float unit, const wide_int *corners, int count, wide3 *edges) {
    wide_int origins[4];
    UNROLLED for (int i = 0; i < 4; i++) origins[i] =
        (wide_int)wide_join((quad)places[corners[0][i]], (quad)places[corners[0][i + 4]]);
    UNROLLED for (int edge = 0; edge < count; edge++) {
        const wide_int *ends = &corners[edge + 1];
        wide rows[4];
        UNROLLED for (int i = 0; i < 4; i++) rows[i] =
            wide_from_int((wide_int)wide_join((quad)places[(*ends)[i]], (quad)places[(*ends)[i + 4]]) - origins[i]);
        wide_transpose_halves(rows);
        edges[edge] = (wide3){{rows[0] * unit, rows[1] * unit, rows[2] * unit}};
    }
}

/* Where shell_store_forces puts a lane. */
static inline int shell_slot(int lane) { return lane % 4 * 2 + lane / 4; }

INLINE void shell_store_forces(quad *slots, wide3 forces) {
    wide rows[4] = {forces.along[0], forces.along[1], forces.along[2], wide_zero()};
    wide_transpose_halves(rows);
    UNROLLED for (int i = 0; i < 4; i++) wide_store((float *)(slots + 2 * i), rows[i]);
}

INLINE wide3 shell_blend(wide first_share, wide3 first, wide second_share, wide3 second) {
    wide3 sum;
    UNROLLED for (int axis = 0; axis < 3; axis++) sum.along[axis] =
        first_share * first.along[axis] + second_share * second.along[axis];
    return sum;
}

/* How eight triangles are deformed. */
typedef struct {
    wide3 threads[2];
    wide squares[2], product; /* of the threads */
    wide half_difference;     /* of `squares` */
    wide radius;              /* half the difference of the squares of the principal stretches */
    wide lengths[2], strains[2];
    wide skew; /* the shear strain, times the sine of the threads' angle at rest */
} membrane_state;

INLINE membrane_state membrane_measure(const membrane_block *block, const wide3 edges[2]) {
    membrane_state now;
    UNROLLED for (int i = 0; i < 2; i++) {
        now.threads[i] = shell_blend(block->threads[i][0], edges[0], block->threads[i][1], edges[1]);
        now.squares[i] = wide3_dot(now.threads[i], now.threads[i]);
    }
    wide mean = (now.squares[0] + now.squares[1]) * 0.5F;
    now.product = wide3_dot(now.threads[0], now.threads[1]);
    now.half_difference = now.squares[0] - mean;
    now.skew = now.product - block->slant * mean;
    now.radius = wide_splat(1);
    wide squares[2] = {now.squares[0], now.squares[1]};
    if (wide_bits(block->woven) != ALL_LANES) {
        now.radius = wide_sqrt(now.half_difference * now.half_difference + now.product * now.product + TINY_SQUARE);
        squares[0] = wide_select(block->woven, squares[0], mean + now.radius);
        squares[1] = wide_select(block->woven, squares[1], wide_max(mean - now.radius, wide_zero()));
    }
    UNROLLED for (int i = 0; i < 2; i++) {
        now.lengths[i] = wide_sqrt(squares[i]);
        now.strains[i] = now.lengths[i] - block->rest[i];
    }
    now.strains[0] *= block->gauge;
    return now;
}

/* A bound on a triangle's stiffness, over that of an unstrained one without shear. `tangent` is the limit's. */
INLINE wide membrane_firmness(const membrane_block *block, const membrane_state *now, wide tangent) {
    wide turning =
        (now->squares[0] + now->squares[1]) * (1 + block->slant * block->slant) - 4 * block->slant * now->product;
    return tangent + block->shear * (turning + 2 * wide_abs(now->skew));
}

#endif
