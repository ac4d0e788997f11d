/* A sheet's structural and shear springs, which act in its plane.
 *
 *     E  =  Σ_edges  k w l₀ W(l / l₀ − 1)   +   Σ_cells  G (q − q₀)² / (32 A)
 *
 *     k      the material's `stretch` along the edge, N/m   G       its `shear`, N/m
 *     A      a cell's area at rest, m²                      w       a cell's width across the edge, m
 *     l, l₀  an edge's length, now and when slack           W       ε² / 2, between wrinkling and the strain limit
 *     q, q₀  the cell's *skew*, now and at rest: the difference of the squares of its diagonals, m²
 *
 * Each term also has its weight (grid.h). The skew is 4 a·b for the cell's mean edges a and b, so a small shear angle γ
 * has the energy G A γ² / 2. Provot's two diagonal springs would resist stretch as well, and this one does not.
 *
 * A prestress T shortens l₀ by the factor 1 + T / k, and changes nothing else. Ringing is damped as elastic/stability.h
 * says, by the change of length, so a wrinkled edge is damped too.
 *
 * While the threads are solved (threads.h), an edge's tension comes from there. */
#ifndef SOLID_CLOTH_SPRINGS_STRETCH_H
#define SOLID_CLOTH_SPRINGS_STRETCH_H

#include "solid/cloth/elastic/strain_limit.h"
#include "solid/cloth/elastic/wrinkling.h"
#include "solid/cloth/springs/threads.h"

/* What one chunk of nodes found. Each fills a cache line, since different workers write them. */
typedef struct {
    float strain;   /* the greatest: now, or two substeps on at the present rate */
    float tautness; /* N/m: the greatest tension over length, for a whole width */
    char padding[CACHE_LINE - 2 * sizeof(float)];
} stretch_extreme;

typedef struct {
    /* ---- Constants ---- */
    float modulus[2];      /* N/m: k, along u and along v */
    float slack_length[2]; /* m: l₀ */
    float stiffness[2];    /* N/m: k w / l₀ */
    float buckling_strain[2];
    float shear;     /* N/m³: G / (8 A) */
    float rest_skew; /* m²: q₀ */
    strain_limit limit;

    /* ---- Warm start ---- */
    float *last_extension[3]; /* by node, a substep ago: l − l₀ along u and v, in m, and q − q₀, in m² */
    float stiffening;         /* that the substep allows for: the greatest of any spring, lately */
    float tautness;           /* N/m: likewise, of stretch_extreme */

    /* ---- Scratch, for one substep ---- */
    /* N, by direction, axis and node: a force on the node, whose opposite acts on its neighbour along u, along v, or
     * across the cell. */
    float *pull[3][3];
    stretch_extreme *extremes; /* by chunk */
} stretch_springs;

typedef struct {
    const node_set *nodes;
    const spring_grid *grid;
    const stretch_springs *springs;
    const thread_solver *threads;
    double energy; /* J */
} stretch_pass;

/* Kernels over nodes, with a stretch_pass. */
KERNEL_DECLARE(stretch_find_pulls); /* Reads: positions. Writes: last_extension, pull, extremes, and
                                     * what threads_take_tension does. */
KERNEL_DECLARE(stretch_add_energy); /* Reads: positions. Writes: the pass's energy, so it is for one worker. */

/* N: the sum of the pulls on eight nodes, along one axis. */
INLINE wide stretch_force(const stretch_springs *springs, int columns, int first, int axis) {
    const float *u = springs->pull[ALONG_U][axis] + first, *v = springs->pull[ALONG_V][axis] + first;
    const float *diagonal = springs->pull[OF_CELL][axis] + first;
    return (wide_load(u) - wide_load(u - 1)) + (wide_load(v) - wide_load(v - columns)) +
           (wide_load(diagonal) - wide_load(diagonal - columns - 1));
}

#endif
