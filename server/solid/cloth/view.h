/* A cloth as a frame shows it: a sheet as it is, a strip as a ribbon, and a mesh as it was given, before welding. A
 * *vertex* here is the frame's, and a *node* is the simulation's. Several vertices may follow one node. */
#ifndef SOLID_CLOTH_VIEW_H
#define SOLID_CLOTH_VIEW_H

#include "solid/cloth/cloth.h"

int cloth_view_vertex_count(const cloth *fabric);
int cloth_view_triangle_count(const cloth *fabric);

/* The node that a vertex follows. It is negative for a mesh's vertex that no triangle uses. */
int cloth_view_node_of_vertex(const cloth *fabric, int vertex);

/* Of the vertices that follow a node, the one that stands for it, and so shows its pin's load. */
int cloth_view_vertex_of_node(const cloth *fabric, int node);

/* m, in scene coordinates. A strip's ribbon is one cell wide, with the liquid in its middle. */
void cloth_view_position(const cloth *fabric, int vertex, double position[3]);

vec3 cloth_view_velocity(const cloth *fabric, int vertex);
void cloth_view_uv(const cloth *fabric, int vertex, float uv[2]);
void cloth_view_triangle(const cloth *fabric, int index, int corners[3]);

/* N/m: the larger principal tension; 0 for a triangle of no area. */
float cloth_view_tension(const cloth *fabric, int index);

#endif
