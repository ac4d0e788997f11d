/* A cloth as a solid: its surface's material, and its solid_model. */
#include "solid/cloth/cloth.h"
#include "solid/cloth/forces/air.h"
#include "solid/cloth/forces/buckling.h"

static const double FIBRE_DENSITY = 1500; /* kg/m³: about that of cotton */

static void begin_step(void *self, double time, const compute *cpu) {
    cloth *fabric = self;
    fabric->elastic.methods->begin_step(fabric->elastic.self, cpu);
    air_set_drag(&fabric->nodes, fabric->setting.air, fabric->setting.seed, time, cpu);
    fabric->steps++;
}

static float find_forces(void *self, const compute *cpu) {
    const elastic_model *elastic = &((cloth *)self)->elastic;
    return elastic->methods->find_forces(elastic->self, cpu);
}

static void apply_forces(void *self, int begin, int end, float span, const compute *cpu) {
    const elastic_model *elastic = &((cloth *)self)->elastic;
    elastic->methods->apply_forces(elastic->self, begin, end, span, cpu);
}

static void kink(cloth *fabric, float span) {
    const float viscous_time =
        fabric->def->shape.mesh ? RINGING_DAMPING * fabric->nodes.last_substep : springs_viscous_time(&fabric->springs);
    const float viscosity = viscous_time * (float)cloth_pair_mean(fabric->def->material.stretch);
    buckling_kink(&fabric->nodes, &fabric->surface, &fabric->elastic, viscosity, span, fabric->setting.seed,
                  fabric->steps);
}

static void damp(void *self, float span, const compute *cpu) {
    cloth *fabric = self;
    const double rate = fabric->def->material.damping;
    if (rate > 0)
        damping_apply(&fabric->damping, &fabric->nodes, &fabric->pins.rows, &fabric->surface, (float)rate * span, cpu);
    if (fabric->elastic.methods->damp) fabric->elastic.methods->damp(fabric->elastic.self, span, cpu);
    kink(fabric, span);
}

static void checkpoint(void *self) {
    const elastic_model *elastic = &((cloth *)self)->elastic;
    if (elastic->methods->checkpoint) elastic->methods->checkpoint(elastic->self);
}

static void rewind_to_checkpoint(void *self, const compute *cpu) {
    const elastic_model *elastic = &((cloth *)self)->elastic;
    elastic->methods->rewind(elastic->self, cpu);
}

/* Overstretched fabric opens: it gains `leak_permittivity`, linearly, between `leak_strain` and twice that strain. */
static double permittivity(const void *self, int triangle) {
    const cloth *fabric = self;
    const cloth_material *material = &fabric->def->material;
    if (material->leak_permittivity <= 0) return material->permittivity;
    const double over = elastic_triangle_strains(&fabric->elastic, triangle).most / material->leak_strain - 1;
    return over > 0 ? material->permittivity + material->leak_permittivity * fmin(over, 1) : material->permittivity;
}

static double elastic_energy(const void *self) { return cloth_elastic_energy(self); }

static const solid_model MODEL = {.begin_step = begin_step,
                                  .find_forces = find_forces,
                                  .apply_forces = apply_forces,
                                  .damp = damp,
                                  .checkpoint = checkpoint,
                                  .rewind = rewind_to_checkpoint,
                                  .permittivity = permittivity,
                                  .elastic_energy = elastic_energy};

/* Cloth that liquid cannot enter displaces its thickness, and any other only its fibres. */
static surface_material surface_material_of(const cloth_material *material) {
    const bool is_sealed = material->permittivity == 0 && material->absorbency == 0;
    return (surface_material){.friction = material->friction,
                              .contact_angle = material->contact_angle,
                              .thickness = material->thickness,
                              .displacement =
                                  fmin(material->thickness, is_sealed ? INFINITY : material->density / FIBRE_DENSITY),
                              .loss_coefficient = material->loss_coefficient,
                              .may_be_porous = material->permittivity > 0 || material->leak_permittivity > 0};
}

void cloth_describe(cloth *fabric, solid *out) {
    out->kind = "cloth";
    out->name = fabric->def->name;
    out->surface = (surface){.form = SURFACE_DEFORMABLE,
                             .material = surface_material_of(&fabric->def->material),
                             .deformable = fabric->surface};
    out->nodes = &fabric->nodes;
    out->pins = &fabric->pins;
    out->model = &MODEL;
    out->self = fabric;
    out->stiffness = (float)cloth_pair_mean(fabric->def->material.stretch);
}
