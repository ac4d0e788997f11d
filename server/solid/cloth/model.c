/* A cloth as a solid: its surface, and its answers to the integrator. */
#include "solid/cloth/shell.h"

static const double FIBRE_DENSITY = 1500; /* kg/m³: about that of cotton */

static void begin_step(void *self, double time, const compute *cpu) {
    cloth *fabric = self;
    air_meet(fabric, time, cpu);
    fabric->flex_left = 0;
}

static void add_loads(void *self) { buckling_seed(self); }

static float find_forces(void *self, const compute *cpu) {
    cloth *fabric = self;
    return (fabric->shell ? shell_find_forces : weave_find_forces)(fabric, cpu);
}

static void apply_forces(void *self, int begin, int end, float span, const compute *cpu) {
    KERNEL_FOR(cpu, cloth_kick)(&(cloth_pass){.fabric = self, .span = span}, begin, end);
}

static void damp(void *self, float span, const compute *cpu) { damping_apply(self, span, cpu); }

static void checkpoint(void *self) {
    cloth *fabric = self;
    fabric->stiffening_at_checkpoint = fabric->stiffening;
}

/* Finding the forces with no substep behind it makes the springs forget where they had got to. */
static void rewind_to_checkpoint(void *self, const compute *cpu) {
    cloth *fabric = self;
    fabric->stiffening = fabric->stiffening_at_checkpoint;
    find_forces(fabric, cpu);
    fabric->stiffening = fabric->stiffening_at_checkpoint;
}

/* The weave opens from `leak_strain` to twice that. */
static double permittivity(const void *self, int triangle) {
    const cloth *fabric = self;
    const cloth_material *material = &fabric->def->material;
    const double over =
        material->leak_permittivity > 0 ? cloth_triangle_strains(fabric, triangle).most / material->leak_strain - 1 : 0;
    return over > 0 ? material->permittivity + material->leak_permittivity * fmin(over, 1) : material->permittivity;
}

static const solid_model MODEL = {begin_step, add_loads,  find_forces,          apply_forces,
                                  damp,       checkpoint, rewind_to_checkpoint, permittivity};

/* Sealed cloth displaces its thickness, and any other only its fibres. */
static surface_material surface_material_of(const cloth_material *material) {
    const bool sealed = material->permittivity == 0 && material->absorbency == 0;
    return (surface_material){.friction = material->friction,
                              .thickness = material->thickness,
                              .displacement =
                                  fmin(material->thickness, sealed ? INFINITY : material->density / FIBRE_DENSITY),
                              .may_be_porous = material->permittivity > 0 || material->leak_permittivity > 0};
}

void cloth_describe(cloth *fabric, solid *out) {
    const cloth_mesh *pattern = fabric->def->shape.mesh;
    out->kind = "cloth";
    out->name = fabric->def->name;
    out->surface = (surface){.form = SURFACE_DEFORMABLE,
                             .material = surface_material_of(&fabric->def->material),
                             .deformable = {.nodes = &fabric->nodes,
                                            .triangles = (const int32_t(*)[3])fabric->triangles,
                                            .triangle_count = cloth_triangle_count(fabric),
                                            .is_ribbon = cloth_is_strip(fabric),
                                            .rest = fabric->rest,
                                            .area = fabric->area,
                                            .edge = fabric->edge,
                                            .piece_ends = pattern ? pattern->piece_ends : &fabric->nodes.count,
                                            .piece_count = pattern ? pattern->piece_count : 1}};
    out->nodes = &fabric->nodes;
    out->pins = &fabric->pins;
    out->model = &MODEL;
    out->self = fabric;
    out->stiffness = (float)fabric->def->material.stretch;
}
