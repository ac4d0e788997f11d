/* The *links* by which liquid passes between nodes, and the Laplacian that they make on the rest shape:
 *
 *     (L f)ᵢ  =  Σⱼ wᵢⱼ (fᵢ − fⱼ),          wᵢⱼ  =  (cot α + cot β) / 2
 *
 * α and β are the angles that face the edge. These are the weights of linear finite elements, which give the right flow
 * on triangles of any shape. Across obtuse angles they would be negative, so they are taken on the intrinsic Delaunay
 * triangulation of the same surface (Bobenko and Springborn 2007). One on the border can still be negative. */
#ifndef SOLID_CLOTH_MOISTURE_GRAPH_H
#define SOLID_CLOTH_MOISTURE_GRAPH_H

#include "solid/surface.h"

typedef struct {
    int32_t node; /* at the other end */
    float weight; /* w: the width of the two nodes' common border over their distance */
} moisture_link;

typedef struct {
    int node_count;
    int32_t *first_link; /* by node, and one more: a node's links end where the next one's begin */
    moisture_link *links;
} moisture_graph;

/* `ribbon_width` is in m, and only a ribbon needs it. False if memory ran out. Free the graph either way. */
bool moisture_graph_init(moisture_graph *graph, const deformable_surface *sheet, double ribbon_width);
void moisture_graph_free(moisture_graph *graph);

#define FOR_EACH_LINK(link, graph, node)                                               \
    for (const moisture_link *(link) = (graph)->links + (graph)->first_link[node],     \
                             *end_ = (graph)->links + (graph)->first_link[(node) + 1]; \
         (link) < end_; (link)++)

#endif
