/* Warnings of a cloth whose wetness or absorbency will have little or no effect. */
#include "scene/rules/rules.h"

/* A cloth that holds fewer particles than this soaks and drips in visible jumps, or not at all. It is tuned by eye. */
static const double FEW_PARTICLES = 4;

void rules_wet(reading *state) {
    const world_def *def = state->def;
    const domain *box = &def->domain;
    if (!findings_sound(state->found, NULL)) return;
    const bool poured = def->liquid.fill_count + def->liquid.source_count > 0;
    const double particle = box->cell * box->cell * box->cell / domain_depth(box) / def->liquid.particles_per_cell;
    const place *cloths = PLACE_KEY(NULL, "cloths");
    for (const cloth_def *cloth = def->cloths; cloth < def->cloths + def->cloth_count; cloth++) {
        const place *at = PLACE_KEY(cloths, cloth->name);
        const double particles = cloth_def_capacity(cloth) / particle;
        if (!cloth_def_absorbs(cloth) && cloth->wetness > 0)
            findings_warn(state->found, PLACE_KEY(at, "wetness"),
                          "this has no effect, as the cloth absorbs nothing: set material.absorbency, or use a preset "
                          "such as \"cotton\"");
        else if (cloth_def_absorbs(cloth) && (poured || cloth->wetness > 0) && particles < FEW_PARTICLES)
            findings_warn(state->found, PLACE_KEY(at, "material"),
                          "soaked, the cloth holds %.2g particles of liquid, and it takes and drips only whole ones: "
                          "use a smaller domain.cell, or more solver.particles_per_cell",
                          particles);
    }
}
