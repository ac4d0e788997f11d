/* What the files of this folder share. The vertices of all cloths are numbered together. Lengths are metres. */
#ifndef COLLISION_PARTS_H
#define COLLISION_PARTS_H

#include "base/host.h"
#include "dynamics/dynamics.h"
#include "geometry/spatial/ball_grid.h"
#include "geometry/spatial/box_tree.h"
#include "math/wide.h"
#include "solid/rigid_sweeps.h"

/* Distances, in gaps: a gap is how far apart a contact holds two things. */
#define CONTACT_RANGE 1.25F /* things this near, or about to be, get a contact */
#define REPAIRED_GAP 0.25F  /* a repair parts things by this */
#define LEAST_AT_END 0.1F   /* a path is clear if it ends this far apart, */
#define LEAST_ON_WAY 0.025F /* and keeps this much on the way. The two levels stop a pair creeping down to nothing. */
#define BLOCKED 0.05F       /* a proof that has come this near goes no further */
#define UNPROVED 0.09F      /* only a scene's start can be nearer than this: contacts alone part such things, */
#define COINCIDENT 1e-3F    /* unless they are this near, and so have no sides */

/* Contacts are made for the motion of this many more intervals like the last. */
#define LOOK_AHEAD 1.5F

/* A weight under this counts as none, in telling a face from its edges and corners. */
#define LEAST_WEIGHT 1e-3F

/* A contact or a crossing with less than this share of its weight on loose vertices is up against a pin. */
#define LEAST_LOOSE 0.05F

enum { PATCH_CORNERS = 4, PATCH_EDGES = 5, MOST_ADVANCES = 32 };

/* Two triangles with corners 0 and 2 in common, one triangle, or a strip's segment: the unit that is searched for. A
 * patch with fewer corners repeats its last. Each vertex and edge is owned by one patch, so no pair is tested twice. */
typedef struct {
    int32_t corner[PATCH_CORNERS];
    uint8_t face_count;
    uint8_t corners_owned; /* a bit for each */
    uint8_t edges_owned;   /* a bit for each of PATCH_EDGE; none in a strip */
    bool buried;           /* it began in or on an obstacle, and is not yet clear of it */
    float gap;
} patch;

static const uint8_t PATCH_FACE[2][3] = {{0, 1, 2}, {0, 2, 3}};
static const uint8_t PATCH_EDGE[PATCH_EDGES][2] = {{0, 1}, {1, 2}, {0, 2}, {2, 3}, {0, 3}};

/* Eight patches in a row, as the search found them. */
typedef struct {
    vec3 corner[LANES][PATCH_CORNERS]; /* from the domain's origin */
    wide3 centre;
    wide margin; /* how near something must be, to matter before the next search */
    wide radius; /* with the margin */
} patch_block;

/* What lets two things go unexamined while they hardly move. Both lengths shrink by each interval's relative motion. */
typedef struct {
    float clearance; /* they are at least this far apart */
    float patience;  /* their contacts hold until this is used up */
    int32_t first_contact, contact_count;
} watch;

typedef struct {
    int32_t patch[2];
    float gap; /* 0 if they touch in the rest shape, and so never collide; minus the usual one until it is needed */
    watch state;
    int32_t padding;
} patch_pair;

enum { NO_OBSTACLE = -1 };

/* A weighted sum of vertices that must stay `gap` along `normal`. Between cloths the weights add up to 0. Against an
 * obstacle they add up to 1, and the sum is taken from `point`. Weights and normal are frozen for an interval. */
typedef struct {
    int32_t vertex[4]; /* one that is not used repeats another, with no weight */
    quad weights;
    vec3 normal;
    vec3 edge;       /* unit: that of a vertex on an edge; zero on another vertex */
    vec3 force;      /* N, in the last substep, which the next starts from */
    double point[3]; /* on the obstacle, where it appeared */
    int32_t obstacle;
    float gap, full_gap; /* the first grows to the second */
    float friction;
    bool timid; /* it pushes out cloth that began buried, and gives up against any real force */
    bool round; /* the normal turns about `edge`, since a frozen one would brake sliding */
} contact;

/* A path that is not clear: the weighted sum of these vertices' moves, along the normal, must be `needed` at least. */
typedef struct {
    int32_t vertex[4];
    quad weights;
    vec3 normal;
    float needed;
    float parting; /* how far apart that leaves them */
    int32_t obstacle;
} crossing;

typedef LIST(contact) contact_list;
typedef LIST(patch_pair) pair_list;

/* What one chunk of a pass finds. Chunks are joined in order. */
typedef struct {
    contact_list contacts;
    LIST(crossing) crossings;
    pair_list pairs;
    index_list near; /* of a search: blocks. Of a look at pairs: those that may have contacts. */
    bool out_of_memory;
} findings;

typedef struct {
    double step[3], pending[3]; /* N s: so far in the step, and in the interval */
} rigid_load;

typedef struct {
    quad_int start, end; /* of the interval, in counts */
    vec3 move;           /* from the one to the other */
    quad_int anchor;     /* where it was at the last search */
    float reach;         /* how far it may go from there before the next */
    int32_t cloth;
    int32_t slot; /* in the contact solver, where each cloth begins at a multiple of 8 */
    /* While an interval is repaired: */
    int32_t zone;    /* a vertex that it moves with, or itself; -1 if it is in no zone */
    int32_t carrier; /* of a zone's first vertex: see repair.c */
    bool repaired;   /* in the last round */
} moving_vertex;

/* A cloth as an interval began. */
typedef struct {
    LIST(float) arrays;
    LIST(pin_row) held;
    float last_substep;
} cloth_mark;

typedef struct contact_solver contact_solver;
typedef struct collision collision;

struct collision {
    solid_set *all;
    solid *cloths;
    int cloth_count;
    float *kick_spans; /* s, by solid: of the substep in hand */
    cloth_mark *marks;
    float unit; /* m: of a count */
    LIST(moving_vertex) vertices;
    LIST(patch) patches;
    LIST(bounds) moves;  /* by patch: round the moves of its corners */
    LIST(bool) repaired; /* by patch: a corner was, in the last round */
    bool any_repaired;
    LIST(watch) near_solid; /* by patch: against all obstacles */
    rigid_sweeps solids;
    rigid_load *loads; /* by rigid solid */

    /* The pairs that may touch before the next search. Those that share a vertex come first, and never change. */
    pair_list pairs, old_pairs;
    int joined_pairs;
    bool regapping; /* the patches and contacts have yet to take a new material in full */
    bool drifting;  /* reach is measured from the mean move of all vertices, and not from rest */
    LIST(patch_block) blocks;
    LIST(quad) balls;      /* by block */
    index_list first_pair; /* by patch, among the pairs that are not joined */
    ball_grid grid;
    LIST(int64_t) tangles; /* sorted: see tangles.c */

    contact_list contacts, old_contacts;
    LIST(crossing) crossings;
    LIST(findings) chunks;
    LIST(quad) zone_sums; /* by vertex */
    LIST(quad_int) zone_shifts;
    contact_solver *solver;
    int *group, *next_in_group; /* by cloth: the first of those that it has contacts with, and the one after it */
    float haste;                /* 1/s: the greatest speed through the other cloth in the last interval, in edges */
    double time;                /* s: as the interval starts */
    dynamics_counts counts;
};

INLINE solid *collision_cloth_of(const collision *set, int vertex) {
    return &set->cloths[set->vertices.at[vertex].cloth];
}

/* Its number in its own cloth. */
INLINE int collision_own_index(const collision *set, int vertex) {
    return vertex - collision_cloth_of(set, vertex)->first_node;
}

INLINE vec3 collision_metres(const collision *set, quad_int counts) {
    return __builtin_convertvector(counts, vec3) * set->unit;
}

/* 1/kg; 0 if a pin holds it fast, or its cloth is frozen. */
INLINE float collision_lightness(const collision *set, int vertex) {
    const solid *fabric = collision_cloth_of(set, vertex);
    int own = collision_own_index(set, vertex);
    return fabric->nodes->frozen ? 0 : fabric->nodes->is_free[own] / fabric->nodes->mass[own];
}

INLINE bool collision_is_loose(const collision *set, int vertex) {
    const solid *fabric = collision_cloth_of(set, vertex);
    return !fabric->nodes->frozen && fabric->nodes->is_free[collision_own_index(set, vertex)] > 0;
}

/* Whether nearly all of the weight of a contact or a crossing is on vertices that cannot give way. */
INLINE bool collision_is_on_pins(const collision *set, const int32_t vertex[4], quad weights) {
    const quad squares = weights * weights;
    float loose = 0;
    for (int i = 0; i < 4; i++)
        if (squares[i] > 0 && collision_is_loose(set, vertex[i])) loose += squares[i];
    return loose < LEAST_LOOSE * (squares[0] + squares[1] + squares[2] + squares[3]);
}

/* ---- patches.c ---- */

bool patches_lay_out(collision *set);

/* What its cloth's material asks for. */
float patch_gap(const collision *set, const patch *shape);

/* ---- search.c ---- */

/* Whether the pairs cover the interval, and a little of the next. */
bool search_holds(const collision *set);

/* Lists the pairs again, from the start of the interval. */
drench_status search_pairs(collision *set, const compute *cpu, fault *why);

/* ---- tangles.c ---- */

/* From the pairs of the first search. False if memory ran out. */
bool tangles_find(collision *set);

/* Whether they are in pieces that started out cutting each other. */
bool tangles_include(const collision *set, const patch *a, const patch *b);

/* ---- examine.c ---- */

typedef enum {
    FOR_NEW_MOVES, /* all vertices have moved since the last look */
    FOR_REPAIRS,   /* only those that were repaired have */
    FOR_CONTACTS,  /* all have, but by no path that needs proof */
} occasion;

/* One look at everything that may touch. */
typedef struct {
    collision *set;
    const compute *cpu;
    occasion why;
} examination;

/* Sets the crossings on the way from `start` to `end`, and the contacts for the next interval. */
bool examine_paths(collision *set, occasion why, const compute *cpu);

/* Makes `count` chunks, all empty. */
bool findings_renew(collision *set, int count);

/* Uses up the watch by a relative motion of `moved`, and says what must be done. */
typedef enum { WATCH_ON, WATCH_RENEW, WATCH_PROVE } watch_verdict;

INLINE watch_verdict watch_spend(watch *state, float moved, float gap, occasion why, bool repaired) {
    if (repaired) return WATCH_PROVE;
    if (why == FOR_REPAIRS) return WATCH_ON;
    state->clearance -= moved;
    state->patience -= moved;
    if (moved > 0 && state->clearance < LEAST_AT_END * gap) return why == FOR_CONTACTS ? WATCH_RENEW : WATCH_PROVE;
    return state->patience < LOOK_AHEAD * moved ? WATCH_RENEW : WATCH_ON;
}

/* By axis: the most that any point of one patch moves against any of the other. */
INLINE vec3 pair_relative_move(const bounds *moves, const patch_pair *pair) {
    const bounds *a = &moves[pair->patch[0]], *b = &moves[pair->patch[1]];
    return quad_max(a->high - b->low, b->high - a->low);
}

typedef struct {
    const collision *set;
    index_list *left; /* with room for all of the pairs */
} watch_sieve;

/* Over pairs: spends the watches that need nothing else, and lists the rest. */
KERNEL_DECLARE(watches_sift);

/* Sets the watch going, once the nearest distance is known. */
INLINE void watch_renew(watch *state, float distance, float range, float gap) {
    state->clearance = distance;
    state->patience = float_max(distance - range, (CONTACT_RANGE - 1) / 2 * gap);
}

/* Copies the watch's contacts to a chunk, where they are counted from until the chunks are joined. */
void watch_keep_contacts(const collision *set, watch *state, findings *found);

/* Adds a contact that was measured at `distance`. It carries on from one of the watch's old ones, if any is like it. */
void findings_add_contact(const collision *set, const watch *old, contact made, float distance, findings *found);

/* ---- pairs.c and meet_solids.c: tasks over pairs and over patches, with an examination as their context ---- */

enum { PAIR_GRAIN = 2048, PATCH_GRAIN = 256 };

void pairs_examine(const examination *look, int begin, int end, findings *found);
void solids_examine(const examination *look, int begin, int end, findings *found);

/* ---- solids.c ---- */

bool solids_init(collision *set, double time);

/* Poses the obstacles for an interval that ends at `time`. */
void solids_move(collision *set, double time);

/* Poses them for an interval of this length that ends as the present one starts, and forgets the present one's loads.
 */
void solids_rewind(collision *set, float span);

/* From the domain's origin to an obstacle's own frame, and back. */
void solid_enter(const collision *set, const pose *at, quad_int counts, double own[3]);
void solid_leave(const collision *set, const pose *at, const double own[3], double metres[3]);

/* Where an obstacle takes a vertex's start by the end of the interval, in counts. */
quad_int solid_carry(const collision *set, const rigid_sweep *body, quad_int start);

/* m/s: of the point of an obstacle that appeared at `own`. Sets *now to where that is as the interval starts. */
vec3 solid_velocity(const collision *set, const rigid_sweep *body, const double own[3], float span, double now[3]);

/* ---- rewind.c. Each is false if memory ran out. ---- */

bool rewind_mark(collision *set, int cloth_index);

/* Puts everything back to the marks, with new contacts. */
bool rewind_interval(collision *set, float span, const compute *cpu);

/* ---- repair.c ---- */

/* Changes the ends of the crossings' vertices. The interval is `span` long, and the step has `left` after it. */
drench_status repair_crossings(collision *set, int round, float span, float left, fault *why);

/* ---- solver.c ---- */

/* Once the vertices are listed. False if memory ran out. */
bool solver_create(collision *set);
void solver_destroy(contact_solver *solver);

/* Sorts the cloths into groups, with their contacts. False if memory ran out. */
bool solver_begin_interval(collision *set);

/* Readies the contacts of the group that this cloth leads. Returns their number, or -1 if memory ran out. */
int solver_begin_group(collision *set, int leader, float span, float left, const compute *cpu);

/* Once the group's cloths are ready for it: accelerates them, solves the contacts, and moves them. */
void solver_substep(collision *set, float length, const compute *cpu);

/* Hands the loads to pins and obstacles. The step is `dt` long. */
void solver_end_group(collision *set, float dt);

#endif
