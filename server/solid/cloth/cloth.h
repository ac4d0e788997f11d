/* One cloth, in measured units: a sheet or strip of Provot's (1995) structural, shear and flex springs, or a mesh with
 * the model in shell.h. It is integrated explicitly, at the limit of stability, so that it is exactly as stiff as its
 * material says. It knows nothing of liquid: it is handed a force and dashpots for each vertex. */
#ifndef SOLID_CLOTH_CLOTH_H
#define SOLID_CLOTH_CLOTH_H

#include "base/compute.h"
#include "geometry/domain.h"
#include "math/vec3.h"
#include "solid/cloth/def/cloth_def.h"
#include "solid/solid.h"

/* What the world says about a cloth's surroundings. */
typedef struct {
    const domain *box;
    const air_def *air;
    const double *gravity;
    uint64_t seed;
    double frame_seconds;
} cloth_setting;

/* The springs of a vertex that is not on the border. Index 0 is along u, and 1 along v. */
typedef struct {
    float length[2];  /* m, at rest */
    float stretch[2]; /* N/m */
    float flex[2];    /* N/m, on the second difference */
    float shear;      /* N/m³, on the difference of the squares of a cell's diagonals */
    float skew;       /* m²: that difference at rest */
    float twist;      /* N/m, on a cell's warp */
    float mass;       /* kg */
    float knee, room; /* strains: where the stretch limit starts to act, and from there to the limit */
    float most_stiffening;
} weave;

/* What a chunk of vertices found, for the thread that adds the chunks up. */
typedef struct {
    float strain, openness, slant; /* the worst of each */
    double sums[16];
} cloth_partial;

typedef struct shell shell;

enum { ALONG_U, ALONG_V, ALONG_DIAGONAL };

typedef struct {
    const cloth_def *def;
    cloth_setting setting;
    int columns, rows; /* 0 for a mesh */
    node_set nodes;    /* the vertices that are simulated; shown.h has those of a frame */
    pin_set pins;
    float edge;              /* m: the length of a typical edge at rest; in a sheet, of the shorter kind */
    weave springs;           /* a mesh has only the strain limit */
    shell *shell;            /* NULL unless its shape has a pattern */
    int32_t (*triangles)[3]; /* as cloth_triangle gives them */
    vec3 *rest;              /* as cloth_rest_point gives them */

    /* Arrays by vertex, in the nodes' block, with zeros for a row and a vector beyond each end. A spring belongs to its
     * lowest vertex, and one that is not there has a share of 0. */
    float *area; /* m², at rest */
    float *stretch_share[2], *flex_share[2], *cell_share;
    float *last_extension[3]; /* of the springs along u and v, and the cell's skew, a substep ago */
    float
        *pull[3][3]; /* N: on the vertex, from the next one along u, v and the diagonal; a mesh has all in the first */
    float *moment[3][3];  /* N: of flex along u and v, and of the cell's twist */
    float *bending[3];    /* N: what those come to on the vertex */
    float *wrinkle[2][3]; /* N s: what damps each flex term */

    cloth_partial *partials;
    float stiffening; /* the square root of how much stiffer the limit has made the stiffest spring */
    float stiffening_at_checkpoint;
    int flex_hold; /* the substeps for which `bending` may be kept, */
    int flex_left; /* and those that are left */
    int64_t steps;
} cloth;

/* `def` and what `setting` points to are borrowed. Free the cloth whether or not this succeeds. */
bool cloth_init(cloth *fabric, const cloth_def *def, const cloth_setting *setting);
void cloth_free(cloth *fabric);

/* Takes another material, pins and setting from `time` on. The old definition is still read. A new material leaves the
 * masses dry. False if memory ran out. */
bool cloth_edit(cloth *fabric, const cloth_def *next, const cloth_setting *setting, double time);

/* Between frames. */
void cloth_serialize(cloth *fabric, snapshot *state);

/* `fabric` must stay where it is for as long as the solid is used. Describe it again after an edit. */
void cloth_describe(cloth *fabric, solid *out);

/* ---- Its surface. A strip's is a ribbon, whose back row is numbered on from the front row that it follows. ---- */

static inline bool cloth_is_strip(const cloth *fabric) { return fabric->rows == 1; }
static inline int cloth_surface_rows(const cloth *fabric) { return int_max(fabric->rows, 2); }

static inline int cloth_surface_vertices(const cloth *fabric) {
    return cloth_is_strip(fabric) ? 2 * fabric->nodes.count : fabric->nodes.count;
}

static inline int cloth_triangle_count(const cloth *fabric) {
    return fabric->def->shape.mesh ? fabric->def->shape.mesh->triangle_count
                                   : 2 * (fabric->columns - 1) * (cloth_surface_rows(fabric) - 1);
}

/* In a sheet, the middle corner is the one between the triangle's u and v edges. */
void cloth_triangle(const cloth *fabric, int index, int corners[3]);

/* m, in the rest shape, from any one point of it. */
vec3 cloth_rest_point(const cloth *fabric, int vertex);

/* N/m: the larger principal tension. */
float cloth_triangle_tension(const cloth *fabric, int index);

typedef struct {
    float least, most;
} strain_range;

/* Of its two threads; where it is not woven, the principal ones. */
strain_range cloth_triangle_strains(const cloth *fabric, int index);

/* The greatest strain along the weave. */
double cloth_max_strain(const cloth *fabric);

#endif
