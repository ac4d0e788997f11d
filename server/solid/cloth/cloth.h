/* One cloth, in measured units: a kind of solid (solid/solid.h) with a node at each vertex. It knows nothing of free
 * liquid or of other solids, which reach it through its nodes. This folder puts it together from its subfolders:
 *
 *     def/        what a scene says about it, and the welded mesh
 *     elastic/    what the two elastic models share: their interface, the strain limit, and the stable substep
 *     springs/    the elastic model of a sheet or a strip, and the solver of its stiff threads
 *     fem/        the elastic model of a mesh, or of a slanted sheet
 *     forces/     the forces that act on either: damping, air drag, and the kinks that start buckling
 *     moisture/   the liquid between its fibres */
#ifndef SOLID_CLOTH_CLOTH_H
#define SOLID_CLOTH_CLOTH_H

#include "solid/cloth/fem/fem.h"
#include "solid/cloth/forces/damping.h"
#include "solid/cloth/moisture/substrate.h"
#include "solid/cloth/springs/springs.h"
#include "solid/solid.h"

/* What the world says about a cloth's surroundings. The pointers are borrowed. */
typedef struct {
    const domain *box;
    const air_def *air;
    const double *gravity; /* m/s² */
    uint64_t seed;
    double frame_seconds;
    double blow; /* Pa: the greatest pressure that may come on it without warning */
} cloth_setting;

/* It points into itself, so it must stay where cloth_init made it. */
typedef struct {
    const cloth_def *def;
    cloth_setting setting;

    /* ---- Lasting state ---- */
    node_set nodes; /* the vertices that are simulated; view.h has those of a frame */
    pin_set pins;

    /* ---- Constants, and warm starts ---- */
    elastic_model elastic; /* one of these two: `fem` if the shape has a mesh */
    union {
        spring_model springs;
        fem_model fem;
    };
    int64_t steps;           /* begun so far */
    int32_t (*triangles)[3]; /* these three are the surface's arrays */
    vec3 *rest;
    float *area;

    /* ---- Views of the above, renewed by an edit ---- */
    deformable_surface surface;
    moisture_substrate substrate;

    damping_scratch damping;
} cloth;

/* `def` is borrowed. False if memory ran out or the host has stopped. Free the cloth either way. */
bool cloth_init(cloth *fabric, const cloth_def *def, const cloth_setting *setting);
void cloth_free(cloth *fabric);

/* Takes another material, pins and setting from `time` on; the shape must be the same. The old definition is still
 * read. A new material leaves the masses dry. False as for cloth_init. */
bool cloth_edit(cloth *fabric, const cloth_def *next, const cloth_setting *setting, double time);

/* Between frames. */
void cloth_serialize(cloth *fabric, snapshot *state);

/* Fills in a solid that points to the cloth. Describe it again after an edit. */
void cloth_describe(cloth *fabric, solid *out);

/* ---- Its surface. A strip's is a ribbon (solid/surface.h). ---- */

static inline bool cloth_is_strip(const cloth *fabric) { return fabric->surface.is_ribbon; }
static inline int cloth_triangle_count(const cloth *fabric) { return fabric->surface.triangle_count; }

static inline void cloth_triangle(const cloth *fabric, int index, int corners[3]) {
    ASSERT_INDEX(index, cloth_triangle_count(fabric));
    for (int corner = 0; corner < 3; corner++) corners[corner] = fabric->triangles[index][corner];
}

/* ---- Measurements of the present positions ---- */

/* The greatest strain of any triangle (see strain_range). */
double cloth_max_strain(const cloth *fabric);

/* J: the potential of the elastic forces, as springs/springs.h and fem/fem.h define it. For a strip, it is that of a
 * ribbon as wide as the domain is deep. It leaves out the damping of ringing, and the lag of bending forces that are
 * reused. A mesh's also depends on its hinges' rotations, which relax as it runs (see plate_energy).
 *
 * It runs on the calling thread, allocates nothing, and changes no result. */
double cloth_elastic_energy(const cloth *fabric);

#endif
