/* The friction of boundaries on the liquid that the grid carries.
 *
 * The grid cannot resolve a turbulent boundary layer, so the layer is modelled in *columns*. A column starts at a
 * liquid cell beside a surface, and runs away from it along the axis that is nearest to the normal. The law of the wall
 * (wall_law.h) gives the stress from the first cell's sliding speed U, and the column loses the momentum
 *
 *     I  =  m₀ U x / (1 + x)                 x  =  c Δt a / (m₀ h)
 *
 *     m₀  the first cell's mass, over ρ h³   a   the column's area of the surface, over h²
 *
 * which is implicit in U. Eddies share the loss with the cells above. From the surface upwards, each cell gives only as
 * much as leaves it slower than the next by what the logarithmic profile has, and passes the rest on. So the profile is
 * logarithmic up to the layer's edge, and the edge moves out as von Kármán's momentum integral says. Flow beyond it is
 * not touched, and nothing depends on the cell or the step. The share of I that is not turbulent stays in the first
 * cell, and viscosity spreads it. The viscosity solve applies its own share of the viscous stress c_v U.
 *
 * In a column of up to three liquid cells, U is the mean speed of the whole layer, and the law takes it as that. The
 * transfers mix so few cells, above all along a slanted wall, and the first alone would be too fast. */
#ifndef LIQUID_FRICTION_BOUNDARY_LAYER_H
#define LIQUID_FRICTION_BOUNDARY_LAYER_H

#include "liquid/grid/grid.h"

/* The cells of a line that hold a whole layer, of the depth d: the one liquid cell of a column, and any buried cell
 * under it. Both members are 0 in any other. */
typedef struct {
    wide drag;     /* 1/cells²: 3 / d², which is the layer's viscous drag for its mass, over ν */
    wide fullness; /* d, over the depth that would reach the top of the cell */
} thin_layers;

/* For one step. Each has an item for every line of the grid. Start it zeroed. */
typedef struct {
    LIST(wide) seen;          /* φ as the transfer left it, without the weight that boundaries hide */
    LIST(thin_layers) layers; /* only if there is a viscosity solve */
} friction_scratch;

void friction_scratch_free(friction_scratch *scratch);

/* Straight after the transfer to the grid: fills the scratch, and slows the liquid along the domain's walls. False if
 * memory ran out.
 *
 * Reads: each line's `fraction` and boundaries. Writes: the particles' sums on the grid. */
bool boundary_layers_begin(const liquid_params *params, const liquid_step *step, liquid_grid *grid,
                           friction_scratch *scratch);

/* Where a column meets its surface. */
typedef struct {
    int cell, side;         /* the first cell, and its side that the surface is on */
    float distance;         /* cells, along that axis from the cell's centre to the surface */
    float hidden;           /* the mass between the two that has no weight on the centre, over ρ h³ */
    vec3 normal;            /* unit; it may point either way */
    vec3 velocity;          /* m/s, of the surface */
    float roughness;        /* m */
    bool is_stress_applied; /* the caller takes the stress from the first cell itself, so it is only shared out */
} column_foot;

typedef struct {
    vec3 momentum;    /* m/s: what the column lost, over ρ h³ */
    float drag;       /* m/s: c */
    float first_mass; /* m₀ */
} column_friction;

/* `hidden`, on a boundary inside the domain that keeps particles `standoff` cells away. Liquid at the height y has the
 * weight `distance` − y on the centre beyond the boundary. */
INLINE float boundary_layer_hidden(float distance, float standoff) {
    return float_max(distance * distance - standoff * standoff, 0) / 2;
}

/* The axis that columns run along, on a surface with this normal. */
int boundary_layer_axis(vec3 normal);

/* After boundary_layers_begin, and before liquid_classify_cells: slows one column. Columns with the same `side` share
 * no cell. */
column_friction boundary_layer_slow(const liquid_params *params, float dt, const column_foot *foot, liquid_grid *grid,
                                    friction_scratch *scratch);

#endif
