#include "support/invariants.h"

#include "support/crossings.h"
#include "support/figures.h"
#include "support/intersections.h"

#include <stdio.h>

/* Energy may seem to grow by a share of what there was to spend, and by the weight of everything raised a share of a
 * cell: particles start on a lattice, and are kept a fifth of a cell clear of cloth. */
static const double ENERGY_SLACK = 0.05, CELLS_OF_LIFT = 0.15;

typedef struct {
    double *area;       /* m² at rest, by vertex; per metre of depth in 2D */
    double (*edges)[3]; /* m at rest, by triangle */
    crossings *sides;   /* NULL unless it is waterproof */
} watched_cloth;

struct invariants {
    trial *run;
    const world_def *def;
    watched_cloth *cloths;
    double most_energy, slack; /* J; the slack is infinite in a scene that is driven */
    char message[200];
};

static __attribute__((format(printf, 2, 3))) bool breach(invariants *watch, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(watch->message, sizeof watch->message, format, arguments);
    va_end(arguments);
    return true;
}

/* Of a cloth that starts at rest. */
static double *vertex_areas(trial *run, int cloth_index) {
    const domain *room = &world_definition(run->sim)->domain;
    const figure cloth = figure_of(run, cloth_index);
    double *area = figures_zeroed(cloth.vertices, sizeof *area);
    for (int t = 0; t < cloth.triangles; t++) {
        spot a = figure_corner(&cloth, t, 0), b = figure_corner(&cloth, t, 1), c = figure_corner(&cloth, t, 2);
        double third = spot_length(spot_cross(spot_less(b, a), spot_less(c, a))) / 6;
        for (int i = 0; i < 3; i++) area[cloth.corners[t][i]] += third / (room->dimensions == 2 ? room->cell : 1);
    }
    return area;
}

static double edge_of(const figure *cloth, int triangle_index, int corner) {
    return spot_length(spot_less(figure_corner(cloth, triangle_index, corner),
                                 figure_corner(cloth, triangle_index, (corner + 1) % 3)));
}

static void *edge_lengths(trial *run, int cloth_index) {
    const figure cloth = figure_of(run, cloth_index);
    double(*edges)[3] = figures_zeroed(cloth.triangles, sizeof *edges);
    for (int t = 0; t < cloth.triangles; t++)
        for (int i = 0; i < 3; i++) edges[t][i] = edge_of(&cloth, t, i);
    return edges;
}

/* ---- Energy ---- */

typedef struct {
    double mass, energy; /* kg; J, with heights from the domain's origin */
} holding;

static void hold(const world_def *def, holding *sum, double mass, const float position[3], const float velocity[3]) {
    spot from_origin = spot_less(spot_of(position), spot_from(def->domain.origin));
    sum->mass += mass;
    sum->energy +=
        mass * (spot_dot(spot_of(velocity), spot_of(velocity)) / 2 - spot_dot(spot_from(def->gravity), from_origin));
}

/* m³ in a vertex. */
static double soaked_up(const invariants *watch, int cloth_index, const float *wetness, int vertex) {
    return wetness[vertex] * watch->def->cloths[cloth_index].material.absorbency / 1000 *
           watch->cloths[cloth_index].area[vertex];
}

/* With the energy of trapped air, and without elastic energy. */
static holding holding_now(const invariants *watch) {
    const world_def *def = watch->def;
    holding sum = {.energy = world_air_energy(watch->run->sim)};
    vectors drops = trial_vectors(watch->run, "liquid.position"), flow = trial_vectors(watch->run, "liquid.velocity");
    const double drop_mass = def->liquid.density * trial_stats(watch->run).particle_volume;
    for (int i = 0; i < drops.count; i++) hold(def, &sum, drop_mass, drops.at[i], flow.at[i]);
    for (int index = 0; index < def->cloth_count; index++) {
        const figure cloth = figure_of(watch->run, index);
        const float(*velocity)[3] = trial_cloth_tensor(watch->run, index, "velocity", NULL);
        const float *wetness = trial_cloth_tensor(watch->run, index, "wetness", NULL);
        for (int i = 0; i < cloth.vertices; i++) {
            double dry = def->cloths[index].material.density * watch->cloths[index].area[i];
            hold(def, &sum, dry + def->liquid.density * soaked_up(watch, index, wetness, i), cloth.position[i],
                 velocity[i]);
        }
    }
    return sum;
}

static bool is_driven(const world_def *def) {
    bool driven = def->liquid.source_count > 0 ||
                  liquid_def_resolved_tension(&def->liquid, def->domain.cell, def->gravity) > 0 ||
                  spot_length(spot_from(def->air.wind)) > 0;
    for (int i = 0; i < def->obstacle_count; i++) driven |= def->obstacles[i].motion.key_count > 0;
    for (const cloth_def *cloth = def->cloths; cloth < def->cloths + def->cloth_count; cloth++) {
        driven |= cloth->prestrain != 0 || cloth_pair_greater(cloth->prestress) > 0;
        for (int i = 0; i < cloth->pin_count; i++) driven |= cloth->pins[i].motion.key_count > 0;
    }
    return driven;
}

/* J: a generous guess at the elastic energy, as if every vertex had the strain of each edge that it touches, and were
 * bent through two radians. Near `max_strain` the weave stiffens without bound. */
static double most_stored(const invariants *watch, int cloth_index) {
    const cloth_material *material = &watch->def->cloths[cloth_index].material;
    const watched_cloth *rest = &watch->cloths[cloth_index];
    if (world_cloth_stats_of(watch->run->sim, cloth_index).max_strain > 0.7 * material->max_strain) return INFINITY;
    const figure cloth = figure_of(watch->run, cloth_index);
    double stored = 0;
    for (int t = 0; t < cloth.triangles; t++)
        for (int i = 0; i < 3; i++) {
            const double length = rest->edges[t][i], strain = edge_of(&cloth, t, i) / length - 1;
            stored += rest->area[cloth.corners[t][i]] *
                      (cloth_pair_greater(material->stretch) * strain * strain +
                       cloth_pair_greater(material->bend) / (length * length)) /
                      2;
        }
    return stored;
}

/* What can be seen now is held against the least that there can have been in all, in any frame so far. */
static bool energy_grew(invariants *watch) {
    double energy = holding_now(watch).energy;
    if (energy > watch->most_energy + watch->slack)
        return breach(watch, "energy: %.4g J, up from at most %.4g J", energy, watch->most_energy);
    for (int index = 0; index < watch->def->cloth_count; index++) energy += most_stored(watch, index);
    watch->most_energy = fmin(watch->most_energy, energy);
    return false;
}

/* ---- The rest ---- */

static bool is_not_finite(invariants *watch) {
    for (int index = 0; index < world_tensor_count(watch->run->sim); index++) {
        const tensor_info info = world_tensor_info(watch->run->sim, index);
        const float *values = trial_tensor(watch->run, info.name, NULL);
        for (size_t i = 0; info.type == TENSOR_F32 && i < info.bytes / sizeof *values; i++)
            if (!isfinite(values[i])) return breach(watch, "finite: %s has %g", info.name, values[i]);
    }
    for (int index = 0; index < watch->def->obstacle_count; index++) {
        spot force;
        world_obstacle_force(watch->run->sim, index, force.at);
        if (!isfinite(spot_length(force)))
            return breach(watch, "finite: the force on %s is not", watch->def->obstacles[index].name);
    }
    return false;
}

static bool ledger_is_wrong(invariants *watch, world_stats ledger) {
    const double given = ledger.initial + ledger.emitted, rounding = 1e-6 * given;
    const double astray = given - ledger.free - ledger.absorbed - ledger.drained;
    if (!(fabs(astray) <= rounding)) return breach(watch, "ledger: %g m³ of %g is astray", astray, given);
    const int particles = trial_vectors(watch->run, "liquid.position").count;
    if (!(fabs(particles * ledger.particle_volume - ledger.free) <= rounding))
        return breach(watch, "ledger: %g m³ is free, in %d particles", ledger.free, particles);
    if (ledger.drained != 0 && !watch->def->domain.open_sides && watch->def->liquid.sink_count == 0)
        return breach(watch, "ledger: %g m³ is drained from a closed room", ledger.drained);
    double held = 0;
    for (int index = 0; index < watch->def->cloth_count; index++) {
        int vertices;
        const float *wetness = trial_cloth_tensor(watch->run, index, "wetness", &vertices);
        for (int i = 0; i < vertices; i++) held += soaked_up(watch, index, wetness, i);
    }
    /* A sheet's corners have a quarter of a cell each, and here a third or a sixth. */
    return !(fabs(held - ledger.absorbed) <= 0.35 * held + rounding) &&
           breach(watch, "ledger: %g m³ is absorbed, and the wetness shows %g", ledger.absorbed, held);
}

static bool is_beyond_wall(const domain *room, const float position[3]) {
    for (int axis = 0; axis < room->dimensions; axis++) {
        double cells = (position[axis] - room->origin[axis]) / room->cell;
        if (cells < -1e-3 && !domain_is_open(room, 2 * axis)) return true;
        if (cells > room->cells[axis] + 1e-3 && !domain_is_open(room, 2 * axis + 1)) return true;
    }
    return false;
}

static bool cloth_cuts(invariants *watch) {
    for (int index = 0; index < watch->def->cloth_count; index++) {
        const figure cloth = figure_of(watch->run, index);
        for (int i = 0; i < cloth.vertices; i++)
            if (is_beyond_wall(&watch->def->domain, cloth.position[i]))
                return breach(watch, "intersection: vertex %d of %s is beyond a wall", i,
                              watch->def->cloths[index].name);
    }
    const intersections found = intersections_count(watch->run);
    return found.within + found.between + found.obstacles > 0 &&
           breach(watch, "intersection: %d within cloths, %d between them, %d with obstacles", found.within,
                  found.between, found.obstacles);
}

static bool liquid_crossed(invariants *watch) {
    for (int index = 0; index < watch->def->cloth_count; index++) {
        int64_t id = 0;
        const int crossed = watch->cloths[index].sides ? crossings_look(watch->cloths[index].sides, &id) : 0;
        if (crossed > 0)
            return breach(watch, "crossing: %d through %s, such as particle %lld", crossed,
                          watch->def->cloths[index].name, (long long)id);
    }
    return false;
}

invariants *invariants_open(trial *run) {
    const world_def *def = world_definition(run->sim);
    invariants *watch = figures_zeroed(1, sizeof *watch);
    *watch = (invariants){run, def, figures_zeroed(def->cloth_count, sizeof(watched_cloth)), 0, 0, ""};
    for (int index = 0; index < def->cloth_count; index++) {
        const cloth_material *material = &def->cloths[index].material;
        const bool waterproof = material->permittivity == 0 && material->leak_permittivity == 0;
        watch->cloths[index] = (watched_cloth){vertex_areas(run, index), edge_lengths(run, index),
                                               waterproof ? crossings_open(run, index) : NULL};
    }
    const holding start = holding_now(watch);
    const double lift = start.mass * spot_length(spot_from(def->gravity)) * CELLS_OF_LIFT * def->domain.cell;
    watch->most_energy = start.energy; /* the cloth starts at rest */
    watch->slack = is_driven(def) ? INFINITY : ENERGY_SLACK * fabs(start.energy) + lift;
    return watch;
}

void invariants_close(invariants *watch) {
    for (int index = 0; index < watch->def->cloth_count; index++) {
        free(watch->cloths[index].area);
        free(watch->cloths[index].edges);
        crossings_close(watch->cloths[index].sides);
    }
    free(watch->cloths);
    free(watch);
}

const char *invariants_breach(invariants *watch, world_stats ledger) {
    const bool broken = is_not_finite(watch) || ledger_is_wrong(watch, ledger) || cloth_cuts(watch) ||
                        liquid_crossed(watch) || energy_grew(watch);
    return broken ? watch->message : NULL;
}
