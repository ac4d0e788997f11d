/* The coefficients of the viscous energy (viscosity.h). The kernels take a viscous_pass, and run in this order. */
#ifndef LIQUID_VISCOSITY_COEFFICIENTS_H
#define LIQUID_VISCOSITY_COEFFICIENTS_H

#include "liquid/viscosity/system.h"

KERNEL_DECLARE(viscous_find_masses);      /* the unknown faces, m and u* */
KERNEL_DECLARE(viscous_find_stiffnesses); /* N, S, k and B */
KERNEL_DECLARE(viscous_assemble_blocks);  /* each component's own 7-point part of the matrix, and a first guess of 0 */

#endif
