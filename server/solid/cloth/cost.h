/* What a cloth will take to simulate, on its own: contact and liquid come on top. */
#ifndef SOLID_CLOTH_COST_H
#define SOLID_CLOTH_COST_H

#include "solid/cloth/def/cloth_def.h"

enum { COST_STRETCH, COST_SHEAR, COST_BEND, COST_TERMS };

typedef struct {
    double blow;                        /* Pa: as it was given, for cloth_setting's */
    double vertices;                    /* simulated */
    double substeps, substeps_at_limit; /* a simulated second: at rest, and with the strain limit at its stiffest */
    double work;                        /* vertices x substeps */
    double substep_seconds;             /* that one vertex and substep take a core of 3 GHz with AVX2 */
    double core_seconds;                /* that the work does */
    double terms[COST_TERMS];           /* 1/s²: each material value's part in the square of the highest frequency */
    double explicit_stretch;            /* 1/s²: the first of those, if no thread is solved */
    double even_substeps;               /* for a mesh: if its triangles were all of one size and a good shape */
} cloth_cost;

/* It makes a mesh's elements, so it takes as long as that. False if memory ran out. */
bool cloth_cost_of(const cloth_def *def, double blow, cloth_cost *out);

/* The key of the material's value that does most to shorten the substep, or that would if no thread were solved. */
const char *cloth_cost_cause(const cloth_cost *cost, bool if_explicit);

/* The finest resolution of a sheet or strip that halves the work; for a mesh, about so many vertices in
 * resolution[0]. False if there is none. */
bool cloth_cost_coarsening(const cloth_def *def, const cloth_cost *cost, int resolution[2]);

#endif
