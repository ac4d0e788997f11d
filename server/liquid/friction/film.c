#include "liquid/friction/film.h"

#include "liquid/friction/wall_law.h"
#include "liquid/tension/wetting.h"

enum { FILM_GRAIN = 8192 }; /* particles in a chunk of work; few of them are in films */

/* In particles for each cell² of the surface. A thinner film is not resolved, and a lone particle is taken to be this
 * thick. It is about the mean weight that a particle has at its own place. */
static const float LEAST_THICKNESS = 0.5F;

/* The places at which a film is measured, a cell apart from the particle upstream. Tuned by eye: more keeps a faster
 * film even, and follows a curved surface worse. */
enum { UPSTREAM_SAMPLES = 3 };

/* P. Tuned by eye: the tension acts on a rim that the grid does not resolve, and with less a spill runs out past the
 * size of its puddle. With more, a ring is left where it stops. */
static const float PINNING = 8;

/* The slope at which pinning has faded out, since a film that runs keeps its way wet. Tuned by eye. */
static const float RUNNING_SLOPE = 0.08F;

/* A guard: the least of a normal's two components in plane_weights, which divides by their squares. */
static const float LEAST_COMPONENT = 0.02F;

/* T(s). For a normal with the two components a and b it is the convolution of two tents of those half-widths, which is
 * the second difference, over a and over b, of |s|³ / (12 a² b²). With three, the lesser two are taken as one. With
 * one, it is the tent itself. */
static wide plane_weights(wide distance, vec3 normal) {
    static const float DIFFERENCE[3] = {1, -2, 1};
    const vec3 squares = normal * normal;
    const float greatest = float_max(float_max(squares[0], squares[1]), squares[2]);
    if (greatest == 1) return wide_max(1 - wide_abs(distance), wide_zero());
    const float a = sqrtf(greatest), b = sqrtf(float_max(1 - greatest, LEAST_COMPONENT * LEAST_COMPONENT));
    wide sum = wide_zero();
    UNROLLED for (int i = 0; i < 3; i++) UNROLLED for (int j = 0; j < 3; j++) {
        const wide s = wide_abs(distance + ((float)(i - 1) * a + (float)(j - 1) * b));
        sum += DIFFERENCE[i] * DIFFERENCE[j] * (s * s * s);
    }
    return wide_max(sum / (12 * greatest * b * b), wide_zero());
}

static vec3 sliding_of(const film_setting *setting, int particle, const film_surface *surface) {
    const vec3 relative = vec3_load(setting->all->velocity, particle) - surface->velocity;
    return relative - surface->normal * vec3_dot(relative, surface->normal);
}

/* The corners of the cube round a place in the film. The lanes are those corners. */
typedef struct {
    int cells[CORNERS];
    wide seen;         /* w φ */
    wide of_unit_film; /* w T(s) */
} film_corners;

static film_corners corners_round(const film_setting *setting, const film_surface *surface, vec3 place) {
    static const wide HIGHER[3] = {{0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 0, 0, 1, 1}, {0, 0, 0, 0, 1, 1, 1, 1}};
    const liquid_grid *grid = setting->grid;
    /* Within half a cell of a side of the domain, all of a particle's weight is on the cells beside it. */
    const vec3 from_cubes = quad_clamp(place + vec3_all(0.5F), vec3_all(1), domain_size(&grid->box));
    const quad_int cube = __builtin_convertvector(from_cubes, quad_int);
    film_corners corners;
    wide weight = wide_splat(1), distance = wide_zero();
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const wide offset = HIGHER[axis] - (from_cubes[axis] - (float)cube[axis]);
        weight *= 1 - wide_abs(offset);
        distance += offset * surface->normal[axis];
    }
    weight = wide_keep(wide_positive(distance + surface->height), weight);
    corners.of_unit_film = weight * plane_weights(distance, surface->normal);
    grid_corner_cells(grid, cube, corners.cells);
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) {
        const int cell = corners.cells[corner];
        corners.seen[corner] = weight[corner] * setting->scratch->seen.at[cell / LANES][grid_lane_of(cell)];
    }
    return corners;
}

float film_thickness(const film_setting *setting, int particle, const film_surface *surface) {
    ASSERT(film_may_hold(setting->all, particle));
    const vec3 position = vec3_load(setting->all->position, particle);
    const vec3 downstream = vec3_unit(sliding_of(setting, particle, surface));
    float seen = 0, of_unit_film = 0;
    for (int i = 0; i < UPSTREAM_SAMPLES; i++) {
        const film_corners corners = corners_round(setting, surface, position - downstream * (float)i);
        UNROLLED for (int corner = 0; corner < CORNERS; corner++) seen += corners.seen[corner];
        of_unit_film += (float)wide_sum(corners.of_unit_film);
    }
    return float_max(seen / (of_unit_film + GRID_TINY_WEIGHT),
                     LEAST_THICKNESS / (float)setting->params->def->particles_per_cell);
}

float film_share_lost(const film_setting *setting, int particle, const film_surface *surface) {
    const liquid_params *params = setting->params;
    const vec3 sliding = sliding_of(setting, particle, surface);
    const float thickness = film_thickness(setting, particle, surface);
    if (surface->height > float_max(surface->standoff + thickness, LIQUID_FILM_HEIGHT)) return 0;

    /* The law is given the speed without this step's gravity, which in steady flow is the one that the step ends with.
     */
    const vec3 fall = params->gravity * setting->dt;
    const float speed = vec3_length(sliding - (fall - surface->normal * vec3_dot(fall, surface->normal)));
    const float travel =
        setting->dt * wall_law_at(params, speed, WALL_LAW_MEAN_HEIGHT * thickness, surface->roughness).drag;
    return travel / (travel + thickness * (float)params->cell);
}

vec3 film_slow(const film_setting *setting, int particle, const film_surface *surface, float share) {
    const vec3 lost = sliding_of(setting, particle, surface) * share;
    film_push(setting, particle, -lost);
    return lost;
}

/* ---- The film's own pressure ---- */

/* Cells: d. */
static float thickness_of(const film_corners *corners) {
    return (float)wide_sum(corners->seen) / ((float)wide_sum(corners->of_unit_film) + GRID_TINY_WEIGHT);
}

/* How a film's thickness changes along the surface. */
typedef struct {
    vec3 slope; /* ∇d, with d no less than a puddle's depth */
    vec3 edge;  /* e: towards the film, and of a length near 1 at its very edge */
} film_shape;

/* By central differences. A whole cell to each side, the particle's own weight counts the same. At any other distance
 * it would push the particle, and hold a lone drop still on a gentle slope. */
static film_shape shape_at(const film_setting *setting, const film_surface *surface, vec3 position, float puddle) {
    const vec3 normal = surface->normal;
    const bool is_across_z = setting->params->box.dimensions == 2 || fabsf(normal[2]) < fabsf(normal[0]);
    vec3 tangent = vec3_unit(vec3_cross(normal, is_across_z ? (vec3){0, 0, 1} : (vec3){1, 0, 0}));
    film_shape shape = {0};
    for (int i = 1; i < setting->params->box.dimensions; i++) {
        const film_corners in_front = corners_round(setting, surface, position + tangent);
        const film_corners at_back = corners_round(setting, surface, position - tangent);
        const float ahead = thickness_of(&in_front), behind = thickness_of(&at_back);
        shape.slope += tangent * ((float_max(ahead, puddle) - float_max(behind, puddle)) / 2);
        shape.edge += tangent * ((ahead - behind) /
                                 (ahead + behind + LEAST_THICKNESS / (float)setting->params->def->particles_per_cell));
        tangent = vec3_cross(normal, tangent);
    }
    return shape;
}

/* m/s: the mean velocity of the film round a particle, less the particle's own. */
static vec3 velocity_round(const film_setting *setting, const film_corners *corners, int particle) {
    const vec3 own = vec3_load(setting->all->velocity, particle);
    vec3 sum = {0};
    for (int corner = 0; corner < CORNERS; corner++) {
        const grid_line *line = grid_line_of(setting->grid, corners->cells[corner]);
        const int lane = grid_lane_of(corners->cells[corner]);
        for (int side = 0; side < 2 * setting->params->box.dimensions; side++)
            sum[side / 2] += corners->seen[corner] * (line->velocity[side][lane] - own[side / 2]) / 2;
    }
    return sum / ((float)wide_sum(corners->seen) + GRID_TINY_WEIGHT);
}

/* m/s: what the numerical viscosity adds along the surface, for waves of this speed squared, in cells m/s². */
static vec3 mixing_of(const film_setting *setting, int particle, const film_surface *surface,
                      const film_corners *corners, float wave_squared) {
    const float cell = (float)setting->params->cell,
                wave_travel = sqrtf(wave_squared * cell) * setting->dt / cell; /* y */
    const vec3 mixing = velocity_round(setting, corners, particle) * (wave_travel / (1 + wave_travel));
    return mixing - surface->normal * vec3_dot(mixing, surface->normal);
}

/* m/s: what a particle gains in a step, apart from its friction. */
typedef struct {
    vec3 spreading; /* from other particles */
    vec3 pinning;   /* from the surface */
} film_gain;

static film_gain gain_of(const film_setting *setting, int particle, const film_surface *surface) {
    const liquid_params *params = setting->params;
    const float pressing = -vec3_dot(params->gravity, surface->normal);
    /* A particle that sees no cell is no part of the layer that the grid has measured. */
    if (!(pressing > 0) || !setting->all->visible_corners[particle]) return (film_gain){0};
    const float beading = (float)(params->def->surface_tension / params->def->density) * surface->beading;
    const float puddle = sqrtf(2 * beading / pressing) / (float)params->cell;
    const vec3 position = vec3_load(setting->all->position, particle);
    const film_corners corners = corners_round(setting, surface, position);
    const float thickness = thickness_of(&corners);
    if (thickness >= puddle)
        return (film_gain){.spreading = mixing_of(setting, particle, surface, &corners, pressing * thickness) -
                                        shape_at(setting, surface, position, puddle).slope * (pressing * setting->dt)};

    const float levelness = 1 - vec3_length(params->gravity + surface->normal * pressing) / (RUNNING_SLOPE * pressing);
    if (!(levelness > 0)) return (film_gain){0};
    const float tension = levelness * pressing * puddle * (puddle - thickness) / 2 /
                          float_max(thickness, LEAST_THICKNESS / (float)params->def->particles_per_cell); /* a */
    const vec3 mixing = mixing_of(setting, particle, surface, &corners, levelness * pressing * thickness + tension);
    const vec3 edge = shape_at(setting, surface, position, puddle).edge, inwards = vec3_unit(edge);
    const float advancing = float_max(-vec3_dot(sliding_of(setting, particle, surface) + mixing, inwards), 0);
    return (film_gain){mixing, inwards * float_min(PINNING * vec3_length(edge) * tension * setting->dt, advancing)};
}

vec3 film_spreading(const film_setting *setting, int particle, const film_surface *surface) {
    return gain_of(setting, particle, surface).spreading;
}

void film_push(const film_setting *setting, int particle, vec3 gained) {
    const particles *all = setting->all;
    const bounds walls = setting->params->within_walls;
    const vec3 target = vec3_load(all->target, particle) + gained * (setting->dt / (float)setting->params->cell);
    vec3_store(all->velocity, particle, vec3_load(all->velocity, particle) + gained);
    vec3_store(all->target, particle, quad_clamp(target, walls.low, walls.high));
}

/* The upright part of the spreading is weight that the film's pressure passes on to the surface. The rest acts between
 * particles, and sums to 0. */
vec3 film_run(const film_setting *setting, int particle, const film_surface *surface) {
    const float share = film_share_lost(setting, particle, surface);
    if (!(share > 0)) return vec3_all(0);
    const film_gain gain = 1 ? gain_of(setting, particle, surface) : (film_gain){0};
    const vec3 down = vec3_unit(setting->params->gravity);
    film_push(setting, particle, gain.spreading + gain.pinning);
    return film_slow(setting, particle, surface, share) - gain.pinning - down * vec3_dot(gain.spreading, down);
}

/* ---- The domain's walls ---- */

static void slow_on_nearest_wall(const film_setting *setting, int particle, float beading) {
    const liquid_params *params = setting->params;
    const vec3 position = vec3_load(setting->all->position, particle);
    film_surface wall = {.height = FILM_MOST_HEIGHT,
                         .standoff = LIQUID_WALL_GAP,
                         .roughness = (float)params->box.roughness,
                         .beading = beading};
    for (int side = 0; side < 2 * params->box.dimensions; side++) {
        const int axis = side / 2;
        const float height = side & 1 ? (float)params->box.cells[axis] - position[axis] : position[axis];
        if (height >= wall.height || !liquid_has_wall(params, side)) continue;
        wall.height = height;
        wall.normal = vec3_all(0);
        wall.normal[axis] = side & 1 ? -1 : 1;
    }
    if (wall.height < FILM_MOST_HEIGHT) film_run(setting, particle, &wall);
}

static void slow_on_walls(void *context, int begin, int end) {
    const film_setting *setting = context;
    const float beading = 1 - wetting_cosine(setting->params->box.contact_angle);
    const uint8_t *flags = setting->all->flags;
    /* The flags of a sub-grid particle that took no velocity from the grid are just that one bit, as yet. */
    for (const uint8_t *at = flags + begin; (at = memchr(at, PARTICLE_SUBGRID, (size_t)(flags + end - at))); at++)
        slow_on_nearest_wall(setting, (int)(at - flags), beading);
}

void films_slow_on_walls(const film_setting *setting, const compute *cpu) {
    ASSERT(setting->all->has_targets);
    film_setting context = *setting;
    pool_for(cpu->workers, setting->all->sorted, FILM_GRAIN, slow_on_walls, &context);
}
