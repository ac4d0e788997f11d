/* Archimedes' force on cloth that has liquid on both sides. The grid takes cloth to have no volume, but it has: its
 * thickness if it is sealed, and otherwise its fibres. drips.c buoys up the liquid that those hold. */
#include "coupling/coupling.h"

static const double FIBRE_DENSITY = 1500; /* kg/m³: about that of cotton */

/* m³ for each m². The grid could not make room for more than a cell. */
static double solid_depth(const cloth_material *material, double cell) {
    const bool sealed = material->permittivity == 0 && material->absorbency == 0;
    return fmin(fmin(material->thickness, cell), sealed ? INFINITY : material->density / FIBRE_DENSITY);
}

void coupling_buoy_up(coupling *link) {
    const liquid *water = link->water;
    const double cell = water->grid.box.cell;
    for (const face_hit *hit = link->hits.at; hit < link->hits.at + link->hits.count; hit++) {
        const cloth_face *face = &link->faces.at[hit->face];
        if (!face->rubbed[0] || !face->rubbed[1]) continue;
        const coupled_triangle *shape = &link->triangles.at[hit->triangle];
        const cloth_material *material = &link->cloths[shape->cloth].def->material;
        const double displaced =
            water->params.def->density * solid_depth(material, cell) * cell * cell * face->normal[face->axis];
        for (int corner = 0; corner < 3; corner++)
            link->vertices.at[shape->vertex[corner]].force -=
                water->params.gravity * ((float)displaced * hit->weights[corner]);
    }
}
