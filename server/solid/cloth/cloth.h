/* One cloth, in measured units: a sheet or strip of Provot's (1995) structural, shear and flex springs, or a mesh with
 * the model in shell.h. It is integrated explicitly, at the limit of stability, so that it is exactly as stiff as its
 * material says. It knows nothing of liquid: it is handed a force and dashpots for each vertex. */
#ifndef SOLID_CLOTH_CLOTH_H
#define SOLID_CLOTH_CLOTH_H

#include "base/compute.h"
#include "geometry/domain.h"
#include "math/vec3.h"
#include "solid/cloth/def/cloth_def.h"

#include <stdatomic.h>

/* A second. Very soft cloth would be stable with fewer substeps, but the damping of its ringing grows with their
 * length. */
enum { CLOTH_LEAST_INTERVAL_RATE = 300, CLOTH_LEAST_SUBSTEP_RATE = 600 };

/* The counts by which a position may be out once it is a float. */
enum { CLOTH_ROUNDING = 1024 };

/* What the world says about a cloth's surroundings. */
typedef struct {
    const domain *box;
    const air_def *air;
    const double *gravity;
    uint64_t seed;
    double frame_seconds;
    double least_wall_gap; /* m; half the cloth's thickness is kept in any case */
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

typedef struct {
    int vertex, pin;
    double origin[3];  /* m: where the pin took hold of it */
    double impulse[3]; /* N s: its load so far in this frame */
    int32_t goal[3];   /* where its pin will be when the step ends */
    int32_t target[3]; /* where it will be then: short of that, if it has lagged */
    /* While something is in its way it is towed, by a dashpot that aims at the pin. */
    bool towed;
    float tow_velocity[3]; /* m/s */
} held_vertex;

typedef LIST(held_vertex) held_list; /* in order of vertex */

typedef struct {
    trajectory course;
    pose at;        /* when the step ends */
    bool gives_way; /* as the step began */
} pin_state;

/* What a chunk of vertices found, for the thread that adds the chunks up. */
typedef struct {
    float strain, openness, slant; /* the worst of each */
    double sums[16];
} cloth_partial;

typedef struct shell shell;

/* A substep of fewer vertices is over before a second thread could help. */
enum { CLOTH_FEWEST_SHARED = 768 };

enum { ALONG_U, ALONG_V, ALONG_DIAGONAL };

typedef struct {
    const cloth_def *def;
    cloth_setting setting;
    int columns, rows; /* 0 for a mesh */
    int count;         /* of the vertices that are simulated; shown.h has those of a frame */
    int grain;         /* of those in a chunk of work */
    float edge;        /* m: the length of a typical edge at rest; in a sheet, of the shorter kind */
    weave springs;     /* a mesh has only the strain limit */
    shell *shell;      /* NULL unless its shape has a pattern */
    /* Positions are integers, counted from the domain's origin, so that an edge is as exact far out as near in. */
    double unit;                     /* m */
    int32_t low[3], high[3];         /* where walls stop it; on an open side, where it is frozen */
    int32_t pin_low[3], pin_high[3]; /* the same for its pins, which may go right up to a wall */
    float wall_friction;

    /* Arrays by vertex, all in one block, with zeros for a row and a vector beyond each end. A spring belongs to its
     * lowest vertex, and one that is not there has a share of 0. */
    void *block;
    int32_t *position[3];
    float *velocity[3]; /* m/s */
    float *mass;        /* kg. In a mesh, a few vertices borrow some from the rest. */
    float *area;        /* m², at rest */
    float *pressed;     /* N: how hard cloth and obstacles pressed on it, on average, in the last step */
    float *loose;       /* 1, or 0 while a pin holds it */
    float *stretch_share[2], *flex_share[2], *cell_share;
    float *last_extension[3]; /* of the springs along u and v, and the cell's skew, a substep ago */
    float
        *pull[3][3]; /* N: on the vertex, from the next one along u, v and the diagonal; a mesh has all in the first */
    float *moment[3][3];  /* N: of flex along u and v, and of the cell's twist */
    float *bending[3];    /* N: what those come to on the vertex */
    float *wrinkle[2][3]; /* N s: what damps each flex term */
    /* The loads of one step. */
    float *steady[3];                   /* N */
    float *drag[3];                     /* kg/s, along each axis */
    float *normal[3];                   /* unit */
    float *air_drag, *wind;             /* kg/s and m/s, along the normal */
    float *drop_drag[2], *drop_push[2]; /* kg/s and N along the normal, from the front and from the back */
    bool *damped_rows;                  /* by every eighth vertex: `drag` or the drops have something there */
    float *impulse[3];                  /* N s: on a held vertex in this step */

    held_list held;
    pin_state *pins;
    cloth_partial *partials;
    float stiffening;   /* the square root of how much stiffer the limit has made the stiffest spring */
    float last_substep; /* s */
    float kick_span;    /* s: of the kick that is ready */
    int flex_hold;      /* the substeps for which `bending` may be kept, */
    int flex_left;      /* and those that are left */
    int64_t steps;
    bool frozen; /* it has left the domain, and takes no more substeps */
} cloth;

/* Forces from outside, constant through a step. The dashpots are implicit, so any strength is stable. */
typedef struct {
    vec3 force;     /* N, on the vertex at rest */
    vec3 drag;      /* kg/s: each axis loses this times the velocity */
    bool in_liquid; /* and so out of the air */
    /* Dashpots along the normal that push and never pull: push - drag x speed, from the front and from the back. */
    float drop_push[2], drop_drag[2];
} cloth_load;

/* `def` and what `setting` points to are borrowed. Free the cloth whether or not this succeeds. */
bool cloth_init(cloth *fabric, const cloth_def *def, const cloth_setting *setting);
void cloth_free(cloth *fabric);

/* Takes another material, pins and setting from `time` on. The old definition is still read. A new material leaves the
 * masses dry. False if memory ran out. */
bool cloth_edit(cloth *fabric, const cloth_def *next, const cloth_setting *setting, double time);

/* Between frames. */
void cloth_serialize(cloth *fabric, snapshot *state);

/* Between frames, for a cloth that has been put where it is at a later time: brings its pins to that time too. */
void cloth_skip_pins_to(cloth *fabric, double time);

/* Starts the averages of the pins' loads. */
void cloth_begin_frame(cloth *fabric);

/* Aims the pins, and sets the normals, the weight and the air. Loads may then be added. */
void cloth_begin_step(cloth *fabric, double time, float dt, const compute *cpu);

void cloth_add_load(cloth *fabric, int vertex, const cloth_load *load);

/* A substep finds the forces, which gives the longest that is stable, and is then readied for a length, with the
 * damping that is due for `undamped` seconds. */
float cloth_begin_substep(cloth *fabric, const compute *cpu);
void cloth_ready_substep(cloth *fabric, float length, float undamped, const compute *cpu);

/* Each chunk of vertices then changes its velocities, and moves until it meets a wall. Contacts go between the two. */
void cloth_accelerate_chunk(cloth *fabric, int chunk, const compute *cpu);
void cloth_move_chunk(cloth *fabric, int chunk, const compute *cpu);

/* Both, for every chunk. */
void cloth_accelerate_and_move(cloth *fabric, const compute *cpu);

static inline int cloth_chunks(const cloth *fabric) { return pool_chunks(fabric->count, fabric->grain); }

/* One past a chunk's last vertex. */
static inline int cloth_chunk_end(const cloth *fabric, int chunk) {
    return int_min((chunk + 1) * fabric->grain, fabric->count);
}

/* Steps `first` through a chunk, eight vertices at a time, away from the middle of the cloth. Two threads meet at the
 * middle, so neither then prefetches the other's vertices (see POOL_PREFETCHED_BYTES). */
#define FOR_EACH_EIGHT(first, fabric, begin, end)                                                           \
    for (int step_ = (begin) + (end) < (fabric)->count ? -LANES : LANES, last_ = ((end)-1) / LANES * LANES, \
             (first) = step_ < 0 ? last_ : (begin), past_ = (step_ < 0 ? (begin) : last_) + step_;          \
         (first) != past_; (first) += step_)

/* The pin of a vertex that has something in its way tows all of its vertices from now on, so they may lag. The step
 * has `left` seconds. */
void cloth_tow(cloth *fabric, int vertex, float left);

/* False if it has become unstable, after which it is only good for cloth_free. */
bool cloth_end_step(cloth *fabric);

/* N: the scale of the forces that contacts and pins can bring to bear on a vertex. It is the pull that would double the
 * length of its width of cloth, or of cloth of 2000 N/m if that is more. */
static inline float cloth_firmness(const cloth *fabric, int vertex) {
    const float softest = 2000;
    return float_max((float)fabric->def->material.stretch, softest) * fabric->area[vertex] / fabric->edge;
}

/* m, from the domain's origin. */
static inline double cloth_coordinate(const cloth *fabric, int vertex, int axis) {
    return fabric->position[axis][vertex] * fabric->unit;
}

/* m, from one vertex to another. */
INLINE vec3 cloth_edge(const cloth *fabric, int from, int to) {
    quad_int counts = {0};
    for (int axis = 0; axis < 3; axis++) counts[axis] = fabric->position[axis][to] - fabric->position[axis][from];
    return __builtin_convertvector(counts, vec3) * (float)fabric->unit;
}

/* ---- Its surface. A strip's is a ribbon, whose back row is numbered on from the front row that it follows. ---- */

static inline bool cloth_is_strip(const cloth *fabric) { return fabric->rows == 1; }
static inline int cloth_surface_rows(const cloth *fabric) { return int_max(fabric->rows, 2); }

static inline int cloth_surface_vertices(const cloth *fabric) {
    return cloth_is_strip(fabric) ? 2 * fabric->count : fabric->count;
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
