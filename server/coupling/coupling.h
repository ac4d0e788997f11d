/* Liquid against cloth and obstacles, as stages between those of the liquid. cut.h says how obstacles meet the grid.
 *
 * Pressure acts across the cloth inside the pressure solve, with the operator of Robinson-Mosher et al. (2008), in
 * which a vertex's mass includes the half cells of liquid that touch it. The solve expects the cloth to push back as it
 * did in the last step. The cloth then takes its own substeps against the resulting force, and a dashpot that stands
 * for that liquid's inertia. Last, a swept test keeps every particle on its side. */
#ifndef COUPLING_COUPLING_H
#define COUPLING_COUPLING_H

#include "coupling/cut.h"
#include "geometry/spatial/bins.h"
#include "liquid/liquid.h"
#include "solid/cloth/moisture.h"

/* In cells. Particles are kept this far from cloth, and cloth this far from walls, which leaves them room between. */
#define COUPLING_SKIN 0.2F
#define COUPLING_WALL_GAP 0.3
#define COUPLING_IN_SKIN (0.99F * COUPLING_SKIN) /* a particle that is nearer than this is pushed out */

enum { COUPLING_TRIANGLE_GRAIN = 128 };

enum {
    PARTICLE_PINCHED = PARTICLE_FIRST_SPARE_FLAG,       /* it found no clear path in this step */
    PARTICLE_ON_CLOTH = PARTICLE_FIRST_SPARE_FLAG << 1, /* cloth was the first thing that stopped it in this step */
    PARTICLE_SEEPING = PARTICLE_FIRST_SPARE_FLAG << 2,  /* it is sub-grid, and about to go through porous cloth */
};

typedef struct {
    vec3 start, end; /* cells: where it is when the step starts, and where it is expected or known to end */
    vec3 binned[2];  /* the same two, when the bins were last made */
    vec3 mean;       /* m/s, over the last step that the cloth has taken */
    vec3 change;     /* m/s: how much that was up on the step before */
    vec3 normal;
    vec3 carried;        /* kg of liquid on its faces, by axis */
    vec3 carried_before; /* in the last step */
    vec3 approaching;    /* N s: the momentum of that liquid, across the cloth and relative to it */
    vec3 lightness;      /* 1/kg, with that liquid; 0 if it is pinned */
    vec3 force;          /* N, from the liquid */
    vec3 resisted;       /* N: the mean force with which it pushed back in the last step */
    vec3 expected;       /* N: what the pressure solve takes that to be in this step */
    vec3 owed;           /* N s that the liquid has lost on its faces, and not yet handed over */
    float mass;          /* kg, with what it has soaked up */
    /* N on a whole face, in front and behind, of liquid that slides along it; and the faces that it has a share of */
    vec3 shear[2];
    float sheared_faces[2];
    vec3 grip; /* kg/s: a dashpot to `mean`, for that liquid */
    /* kg and N s of the loose particles about to land, in front and behind; or, if there are none, of those that are
     * nearly so */
    float drop_mass[2], drop_momentum[2];
    bool drops_land[2];
    vec3 film_pull;  /* N, of those that slide on it, while it keeps its velocity */
    float film_grip; /* kg/s */
} coupled_vertex;

typedef struct {
    int32_t vertex[3];
    float z[3]; /* cells: a strip's ribbon is its one row of vertices, moved to either side of the layer */
    int32_t cloth;
    float conductance; /* m/s through it, for each Pa across it */
    float credit[2];   /* particles that may pass against its normal, and along it (see passage.c) */
    bool thirsty;      /* it can soak up more */
} coupled_triangle;

/* A face whose two cell centres have cloth between them. Several layers in one face act as one. */
typedef struct {
    int32_t cell[2]; /* below and above; 0 for one that the grid lacks, as beyond a wall */
    int axis, hits;
    int32_t next_in_line;  /* another face of the same line, or -1 */
    float reach[2];        /* cells, from each centre to the nearest cloth */
    vec3 velocity, normal; /* of the cloth; the normal points up the axis */
    int32_t wet;           /* its index among the faces that have liquid on a side, or -1 */
    float mass;            /* kg: half a cell for each wet side */
    float weight;          /* N along the axis, of the liquid between the wet centres and the cloth */
    float brought;         /* N s along the axis, which particles lose in taking the cloth's velocity */
    vec3 change, shear[2]; /* the means of its vertices', below and above */
    bool rubbed[2];        /* there is liquid on that side, to slide along it */
    float approach;   /* m/s along the axis: the mean velocity of that liquid, across the cloth and relative to it */
    float rubbing[2]; /* the area of cloth that it does so on, in faces */
    float resistance; /* Pa for each m/s through it, of its layers in series; infinite if one is waterproof */
    float openness;   /* 0 if its liquid moves with the cloth, up to 1 if the cloth does not hold it back at all */
    float seeping;    /* m/s through it along the axis, before the pressure acts */
    float dragged;    /* N along the axis, with which liquid that was already coming through pulls the cloth */
} cloth_face;

/* Where the line between two centres meets a triangle. */
typedef struct {
    int32_t face, triangle;
    vec3 weights;
} face_hit;

/* The same, before its face is known. */
typedef struct {
    vec3 weights;
    int32_t triangle, axis, cell[2];
    float from_below, resistance;
} line_crossing;

/* In cells, from the centres of a line to the cloth that they meet first along an axis: that way, and straight. */
typedef struct {
    wide along_axis, distance;
} cloth_in_view;

/* What one chunk of triangles crosses. */
typedef struct {
    LIST(line_crossing) crossings;
    bool out_of_memory;
} crossing_chunk;

/* The cloth that a loose particle is about to land on, and that a stranded one stands over. A triangle is -1 for none.
 */
typedef struct {
    triangle_hit ahead, below;
    int32_t particle;
} drop_outlook;

/* How much of a wet face's velocity is one vertex's, and so how much of its load. */
typedef struct {
    int32_t wet_face, vertex, axis;
    float weight;
    float give; /* the change in the vertex's velocity, for the face's jump */
} face_tie;

typedef struct {
    int32_t line, kept; /* of the grid, and of the kept geometry */
} cut_reference;

/* The particles that may leave a cell through the cloth in this step. */
typedef struct {
    vec3 flow; /* the way that they go */
    int32_t count;
    float span;     /* cells, from the first layer to the last */
    float openness; /* of its most open face */
} cell_permits;

typedef struct {
    int32_t triangle, way, permits, count;
} permit_loan;

typedef struct {
    moisture damp;
    int first_vertex, first_triangle;
    int64_t from_side[2]; /* if it is waterproof: the particles that it holds from in front, and from behind */
} wet_cloth;

typedef struct {
    liquid *water;
    obstacle_set *obstacles;
    cloth *cloths;
    int cloth_count;
    LIST(coupled_vertex) vertices; /* of every cloth in turn */
    LIST(coupled_triangle) triangles;
    LIST(moving_triangle) sweeps;
    triangle_bins bins;
    bool has_bins; /* as `binned` says */
    LIST(cloth_face) faces;
    LIST(face_hit) hits;
    crossing_chunk *chunks;
    int chunk_count;
    LIST(drop_outlook) drops;
    LIST(int32_t) first_face;  /* by line of the grid */
    LIST(cloth_in_view) views; /* likewise */
    LIST(coupled_face) wet_faces;
    LIST(face_tie) ties;
    LIST(vec3) gains; /* by vertex: a change of velocity, while the faces respond */
    LIST(int32_t) dry_cells;
    float lag, settled_lag; /* m/s²: see lag.c */
    bool has_stepped;
    line_map cut_map; /* every line that has been both wet and near an obstacle */
    LIST(cut_geometry) cut_geometry;
    LIST(cut_reference) cut_lines; /* numbered as the grid's cuts are */
    int64_t pinched;               /* particles, so far */
    bool porous, absorbent;        /* some cloth is, or may become so; some cloth has moisture */
    wet_cloth *wet_cloths;         /* one for each cloth */
    LIST(int32_t) permits_of_cell; /* counting from 1; 0 for none */
    LIST(cell_permits) permits;
    LIST(permit_loan) loans;
    LIST(int32_t) waiting; /* particles that porous cloth has stopped */
    LIST(int32_t) wetted;  /* by particle: a thirsty triangle that it touches, or -1 */
} coupling;

/* The liquid, cloths and obstacles are borrowed. Free the coupling whether or not this succeeds. */
bool coupling_init(coupling *link, liquid *water, cloth *cloths, int cloth_count, obstacle_set *obstacles);
void coupling_free(coupling *link);

/* In a new scene: gives each cloth its `wetness`. */
void coupling_start_wet(coupling *link);

/* After an edit has given a cloth another material; false if memory ran out. And after one has changed the course of
 * an obstacle. */
bool coupling_take_material(coupling *link, int index);
void coupling_forget_cuts(coupling *link);

/* Between frames. */
void coupling_serialize(coupling *link, const compute *cpu, snapshot *state);

/* ---- The stages, in order. Those that return a bool are false if memory ran out, or the host has stopped. ---- */

/* After cloth_begin_step: sorts the triangles into the grid's voxels, expecting each vertex to keep its velocity. */
bool coupling_bin_expected(coupling *link, const liquid_step *step);

/* After liquid_activate_cells: cuts and blocks the faces that obstacles and cloth cross, and hides from each particle
 * the cells beyond them. */
bool coupling_cut_cells(coupling *link, const liquid_step *step);
bool coupling_block_faces(coupling *link, const liquid_step *step);
bool coupling_hide_corners(coupling *link, const liquid_step *step);

/* After liquid_particles_to_grid: makes up for the part of each cell's neighbourhood that is beyond cloth, and then the
 * same for obstacles, whose faces also get their velocity. */
bool coupling_correct_fill(coupling *link);
void coupling_drive_solids(coupling *link, const liquid_step *step);

/* After those: lets liquid rub along the cloth and buoy it up, and takes gaps in it that are under water to be full. */
void coupling_shear(coupling *link, const liquid_step *step);
void coupling_buoy_up(coupling *link);
bool coupling_fill_pockets(coupling *link);

/* After liquid_classify_cells: gives wet faces the velocity that the cloth is expected to have, and says how they
 * yield. */
bool coupling_drive_faces(coupling *link, const liquid_step *step, coupled_faces *out);

/* After liquid_project_pressure and liquid_solve_viscosity: adds the pressure to the load on each vertex, and on each
 * obstacle. */
void coupling_load_solids(coupling *link, const liquid_step *step);
void coupling_take_pressure(coupling *link, const liquid_step *step);

/* After liquid_emit, if some cloth is absorbent: moves the liquid that it holds, and adds its drips. */
drench_status coupling_drip(coupling *link, const liquid_step *step, fault *why);

/* After that: finds the loose particles that are about to land, which the grid does not carry. */
bool coupling_find_drops(coupling *link, const liquid_step *step);

/* Before and after dynamics_advance. */
void coupling_load_cloth(coupling *link, const liquid_step *step);
void coupling_follow_cloth(coupling *link, const liquid_step *step);

/* After coupling_follow_cloth; and, in seconds, the longest that the next step may then be, given the usual one. */
void coupling_measure_lag(coupling *link, const liquid_step *step);
double coupling_longest_step(const coupling *link, double usual);

/* Before liquid_move_particles: changes each particle's target to one that it can reach without passing through
 * anything. */
drench_status coupling_stop_particles(coupling *link, const liquid_step *step, fault *why);

/* For the liquid to ask, once the step has placed its surfaces. */
liquid_boundary coupling_boundary(const coupling *link, unsigned walls);

/* After that, if some cloth is absorbent: takes up the liquid that touches it, and sets its mass. */
bool coupling_soak(coupling *link, const liquid_step *step);

/* The corners of its cube that a point could see when the last step started. */
unsigned coupling_visible_corners(const coupling *link, quad_int cube, vec3 point);

/* ---- For the files of this folder ---- */

/* Lets a cloth hold liquid, for good. False if memory ran out. */
bool coupling_moisten(coupling *link, int index);

/* The cells of one of the grid's cut lines. */
INLINE const cut_cell *coupling_cuts_of(const coupling *link, int cut) {
    return link->cut_geometry.at[link->cut_lines.at[cut].kept].cells;
}

/* kg, by axis: what resists a change of a vertex's mean velocity from one step to the next. */
INLINE vec3 coupling_inertia(const coupled_vertex *vertex, float dt) {
    return vertex->carried + vertex->grip * dt + vec3_all(vertex->mass);
}

/* Sweeps the triangles from their vertices' `start` to their `end`, and bins them again if they have strayed. */
bool coupling_bin(coupling *link, const compute *cpu);

/* Makes the bins from the vertices' `binned`. */
bool coupling_make_bins(coupling *link, const compute *cpu);

/* m/s: the cloth's mean velocity at a point of a triangle. */
INLINE vec3 coupling_velocity_at(const coupling *link, int index, vec3 weights) {
    const int32_t *corners = link->triangles.at[index].vertex;
    const coupled_vertex *vertices = link->vertices.at;
    return vertices[corners[0]].mean * weights[0] + vertices[corners[1]].mean * weights[1] +
           vertices[corners[2]].mean * weights[2];
}

/* A particle whose path crosses no cloth is in contact if it ends inside the skin. */
INLINE bool coupling_in_skin(const coupling *link, vec3 point, triangle_hit *touch) {
    return bins_nearest_at_end(&link->bins, point, COUPLING_IN_SKIN, touch);
}

/* m/s along a face's axis: the parts of the liquid's motion over a surface that are across it and along it. */
typedef struct {
    float approach, slip;
} face_motion;

INLINE face_motion face_motion_of(vec3 relative, vec3 normal, int axis) {
    const float approach = normal[axis] * vec3_dot(relative, normal);
    return (face_motion){approach, relative[axis] - approach};
}

#endif
