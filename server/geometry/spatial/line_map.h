/* A sparse set of lines in a grid. A line is eight cells in a row along x: one vector of any quantity.
 *
 * Lines are numbered from 1 in the order that they are added. Number 0 stands for every line that is absent, so that
 * a user who keeps zeros there can read any neighbour without a test. A cell's number is 8 x its line's plus its lane.
 */
#ifndef GEOMETRY_SPATIAL_LINE_MAP_H
#define GEOMETRY_SPATIAL_LINE_MAP_H

#include "base/list.h"
#include "geometry/domain.h"
#include "math/wide.h"

typedef struct {
    int at[3]; /* x counts lines; y and z count cells */
} line_place;

enum { LINE_MAP_PAGE = 4096 / sizeof(int32_t) }; /* entries */

typedef struct {
    int size[3];             /* as in line_place */
    int32_t *directory;      /* dense, but a page of it costs nothing until a line there is used */
    bool *page_is_used;      /* and so charged for */
    LIST(line_place) places; /* by line number */
} line_map;

bool line_map_init(line_map *map, const int cells[3]);
void line_map_free(line_map *map);

/* Takes as long as there are lines. */
void line_map_clear(line_map *map);

/* The six lines round one, by side. */
void line_map_neighbours(const line_map *map, int line, int32_t next[SIDES]);

INLINE int32_t *line_map_entry(const line_map *map, int x, int y, int z) {
    return &map->directory[x + (size_t)map->size[0] * (y + (size_t)map->size[1] * z)];
}

/* For line_map_add. False if memory ran out. */
bool line_map_use_page(line_map *map, size_t page);

/* The line's number, new or not; 0 if memory ran out. */
INLINE int line_map_add(line_map *map, int x, int y, int z) {
    int32_t *entry = line_map_entry(map, x, y, z);
    if (*entry != 0) return *entry;
    const size_t page = (size_t)(entry - map->directory) / LINE_MAP_PAGE;
    if ((map->page_is_used[page] || line_map_use_page(map, page)) && list_push(&map->places, ((line_place){{x, y, z}})))
        *entry = map->places.count - 1;
    return *entry;
}

/* The number of a cell of the grid: under LANES if its line is absent. */
INLINE int line_map_cell(const line_map *map, int x, int y, int z) {
    return *line_map_entry(map, x >> 3, y, z) * LANES + (x & (LANES - 1));
}

/* For each cell of a line, the value in the cell on one side of it. `other` is from the line on that side. */
INLINE wide line_beside(int side, wide own, wide other) {
    return side == SIDE_X_LOW ? wide_previous(other, own) : side == SIDE_X_HIGH ? wide_next(own, other) : other;
}

/* The same, for a bit a cell. */
INLINE unsigned line_bits_beside(int side, unsigned own, unsigned other) {
    if (side == SIDE_X_LOW) return (own << 1 | other >> (LANES - 1)) & ALL_LANES;
    return side == SIDE_X_HIGH ? (own >> 1 | other << (LANES - 1)) & ALL_LANES : other;
}

#endif
