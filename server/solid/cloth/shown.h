/* A cloth's vertices and triangles as a frame numbers them. Several shown vertices may follow one that is simulated. */
#ifndef SOLID_CLOTH_SHOWN_H
#define SOLID_CLOTH_SHOWN_H

#include "solid/cloth/cloth.h"

#include <string.h>

int shown_vertex_count(const cloth *fabric);
int shown_triangle_count(const cloth *fabric);

/* The simulated vertex that a shown one follows; negative for a mesh's vertex that no triangle uses. */
int shown_source(const cloth *fabric, int shown);

/* The one shown vertex that bears a simulated vertex's load. */
int shown_bearer(const cloth *fabric, int vertex);

/* m, in scene coordinates. A strip's ribbon is one cell wide, with the liquid in its middle. */
void shown_position(const cloth *fabric, int shown, double position[3]);

vec3 shown_velocity(const cloth *fabric, int shown);
void shown_uv(const cloth *fabric, int shown, float uv[2]);
void shown_triangle(const cloth *fabric, int index, int corners[3]);

/* N/m; 0 for a triangle of no area. */
float shown_tension(const cloth *fabric, int index);

#endif
