/* What a scene says about a cloth, and the vertices and pins that follow from it. */
#ifndef SOLID_CLOTH_DEF_CLOTH_DEF_H
#define SOLID_CLOTH_DEF_CLOTH_DEF_H

#include "base/format/scene_names.h"
#include "geometry/motion.h"
#include "geometry/shape/volume.h"
#include "solid/cloth/def/cloth_mesh.h"

/* A pair is for the warp and the weft: the threads along u and along v. A strip has only the first, and cloth that is
 * not woven has the mean of the two in every direction. */
static inline double cloth_pair_mean(const double pair[2]) { return (pair[0] + pair[1]) / 2; }
static inline double cloth_pair_greater(const double pair[2]) { return pair[0] > pair[1] ? pair[0] : pair[1]; }

typedef struct {
    double density;           /* kg/m², dry */
    double thickness;         /* m */
    double stretch[2];        /* N/m: tension over strain, along a thread */
    double shear;             /* N/m: shear stress over shear angle */
    double bend[2];           /* N m: moment for each metre of width, over curvature */
    double max_strain;        /* above 0: see elastic/strain_limit.h */
    double damping;           /* 1/s: see forces/damping.h */
    double friction;          /* Coulomb's coefficient */
    double contact_angle;     /* degrees, of the liquid on it */
    double permittivity;      /* 1/s: the speed of water through it, for each metre of head */
    double loss_coefficient;  /* K: the pressure across it gains ρ K u² / 2 */
    double leak_strain;       /* beyond which the fabric opens */
    double leak_permittivity; /* 1/s: what it has gained at twice that strain */
    double absorbency;        /* litres/m², when soaked */
    double wicking;           /* m²/s: the diffusivity of the liquid that it holds */
} cloth_material;

typedef enum { CLOTH_SHEET, CLOTH_STRIP, CLOTH_MESH } cloth_type;

typedef struct {
    cloth_type type;
    double origin[3], u[3], v[3]; /* sheet (3D only); u and v are not parallel */
    const double (*points)[3];    /* strip (2D only): a polyline of some length */
    int point_count;
    bool is_closed;         /* of a strip: its last vertex is joined to its first */
    int resolution[2];      /* vertices along u and v, at least 2 each; a strip has [n, 1] */
    const cloth_mesh *mesh; /* of a mesh (3D only) or a slanted sheet, and otherwise NULL; borrowed */
} cloth_shape;

/* The places that a pin can name. A strip's start and end are its low and high u. */
enum {
    PIN_AT_U_LOW = 1 << 0,
    PIN_AT_U_HIGH = 1 << 1,
    PIN_AT_V_LOW = 1 << 2,
    PIN_AT_V_HIGH = 1 << 3,
    PIN_AT_CORNERS = 1 << 4,
    PIN_AT_BORDER = 1 << 5,
    PIN_AT_ALL = 1 << 6,
};

typedef enum { PIN_BY_PLACE, PIN_BY_INDEX, PIN_BY_REGION } pin_selector;

typedef struct {
    char name[NAME_SIZE];
    pin_selector selector;
    unsigned at;         /* PIN_BY_PLACE */
    const int *vertices; /* PIN_BY_INDEX: given ones, each in range */
    int vertex_count;
    volume region; /* PIN_BY_REGION */
    motion_def motion;
    double release; /* s; INFINITY for never */
} pin_def;

typedef struct {
    char name[NAME_SIZE];
    cloth_shape shape;
    cloth_material material;
    double wetness;               /* at the start, as a share of soaked */
    double prestrain;             /* of the shape as given; above -1 */
    double prestress[2];          /* N/m: the tension of the shape as given, if it has no prestrain */
    const double (*positions)[3]; /* NULL, or a starting place for each given vertex */
    const pin_def *pins;          /* sorted by name */
    int pin_count;
} cloth_def;

typedef struct {
    double density;  /* kg/m³; 0 turns drag off */
    double pressure; /* Pa, absolute */
    double wind[3];  /* m/s */
    double gusts;    /* the fluctuation, as a share of the wind */
} air_def;

/* The vertices that are simulated. A strip counts its front row alone. */
static inline int cloth_def_vertex_count(const cloth_def *def) {
    return def->shape.mesh ? def->shape.mesh->vertex_count : def->shape.resolution[0] * def->shape.resolution[1];
}

enum { CLOTH_LITRES_A_CUBIC_METRE = 1000 };

/* litres/m². Less than a film one molecule thick is nothing. */
#define CLOTH_NO_ABSORBENCY 1e-7

static inline bool cloth_def_absorbs(const cloth_def *def) { return def->material.absorbency > CLOTH_NO_ABSORBENCY; }

/* m³, or m² for a strip: the liquid that it holds when soaked. */
double cloth_def_capacity(const cloth_def *def);

/* The vertices that a scene numbers. A mesh has more of them, if any were welded. */
static inline int cloth_def_given_count(const cloth_def *def) {
    return def->shape.mesh ? def->shape.mesh->given_vertices : cloth_def_vertex_count(def);
}

/* The edges in one row of a sheet or a strip. */
static inline int cloth_shape_edges_along_u(const cloth_shape *shape) {
    return shape->resolution[0] - !shape->is_closed;
}

/* Those that are simulated. A strip's are a ribbon of two rows. */
int cloth_shape_triangle_count(const cloth_shape *shape);
void cloth_shape_triangle(const cloth_shape *shape, int index, int32_t corners[3]);

/* Of a vertex of a sheet, or of a strip's ribbon. */
void cloth_shape_grid_uv(const cloth_shape *shape, int vertex, float uv[2]);

/* A triangle of a sheet or an open ribbon with so many columns. The middle corner is between its u and v edges. */
static inline void cloth_def_grid_triangle(int columns, int index, int corners[3]) {
    int cell = index / 2, lowest = cell + cell / (columns - 1), highest = lowest + columns + 1;
    corners[0] = index % 2 ? highest : lowest;
    corners[1] = index % 2 ? lowest + 1 : highest - 1;
    corners[2] = index % 2 ? lowest : highest;
}

/* m: the length of an edge along u (0) or v (1), in the shape as given. A mesh's is typical. */
double cloth_def_spacing(const cloth_def *def, int direction);

/* m: the same, but a strip's is the mean distance between its vertices, which is less where it curves. */
double cloth_def_chord(const cloth_def *def, int direction);

/* A sheet's springs are true only on square threads, so a slanted one is made as a mesh. That has the sheet's
 * numbering. *out is NULL for a square sheet. */
drench_status cloth_def_triangulate_sheet(const cloth_shape *sheet, cloth_mesh **out, fault *why);

/* Where each vertex starts, in scene coordinates. */
void cloth_def_start_positions(const cloth_def *def, double (*out)[3]);

/* Writes a pin's index at each vertex that it selects, with the vertices at these places. */
void cloth_def_select(const cloth_def *def, int index, const double (*places)[3], int *pin_of_vertex);

/* For each vertex, the first pin that selects it, or -1. `start` is from cloth_def_start_positions. */
void cloth_def_assign_pins(const cloth_def *def, const double (*start)[3], int *pin_of_vertex);

bool cloth_def_same_material(const cloth_def *a, const cloth_def *b);

#endif
