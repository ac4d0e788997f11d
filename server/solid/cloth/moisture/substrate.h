/* The cloth, as the liquid between its fibres knows it. */
#ifndef SOLID_CLOTH_MOISTURE_SUBSTRATE_H
#define SOLID_CLOTH_MOISTURE_SUBSTRATE_H

#include "solid/cloth/def/cloth_def.h"
#include "solid/cloth/elastic/elastic_model.h"
#include "solid/surface.h"

/* The cloth owns this, and keeps it up to date through edits. */
typedef struct {
    const cloth_def *def;
    node_set *nodes; /* liquid adds to their masses and momenta */
    const deformable_surface *surface;
    const elastic_model *elastic; /* for the strains that wring liquid out */
    const double *gravity;        /* m/s² */
    double ribbon_width;          /* m, of a strip */
} moisture_substrate;

#endif
