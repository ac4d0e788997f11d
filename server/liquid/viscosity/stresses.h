/* The viscous stresses of a velocity, and the gradient of the energy that they give (viscosity.h). The kernels take
 * a viscous_pass. Each but the first reads the stresses that the first has found. */
#ifndef LIQUID_VISCOSITY_STRESSES_H
#define LIQUID_VISCOSITY_STRESSES_H

#include "liquid/viscosity/system.h"

KERNEL_DECLARE(viscous_find_stresses);
KERNEL_DECLARE(viscous_find_rhs); /* minus the gradient at δ = 0 */
KERNEL_DECLARE(viscous_multiply); /* the matrix × `change`; leaves the dot product in the first block's partials */
KERNEL_DECLARE(viscous_apply);    /* writes u, q and the traction to the grid */

#endif
