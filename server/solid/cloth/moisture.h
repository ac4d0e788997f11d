/* A cloth together with its moisture. */
#ifndef SOLID_CLOTH_MOISTURE_H
#define SOLID_CLOTH_MOISTURE_H

#include "solid/cloth/cloth.h"
#include "solid/cloth/moisture/moisture.h"

#define moisture_init(wet, fabric, ...) moisture_init(wet, &(fabric)->substrate, __VA_ARGS__)

#endif
