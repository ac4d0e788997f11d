/* A sparse set of lines in a grid. A line is eight cells in a row along x: one vector of any quantity.
 *
 * Lines are numbered from 1 in the order that they are added. Number 0 stands for every line that is absent, so that
 * a caller that keeps zeros there can read any neighbour without a test. A cell's number is 8 × line + lane. */
#ifndef GEOMETRY_SPATIAL_LINE_MAP_H
#define GEOMETRY_SPATIAL_LINE_MAP_H

#include "base/check.h"
#include "base/list.h"
#include "geometry/domain.h"
#include "math/wide.h"

typedef struct {
    int at[3]; /* x counts lines; y and z count cells */
} line_place;

/* The entries of the directory in one page of memory. */
enum { LINE_MAP_PAGE = 4096 / sizeof(int32_t) };

typedef struct {
    int size[3];             /* as in line_place */
    int32_t *directory;      /* each line's number, by place; a page takes no memory until it is written */
    bool *page_is_used;      /* by page of the directory: it has been written, and charged to the host */
    LIST(line_place) places; /* by line number */
} line_map;

/* False if memory ran out. Free it either way. */
bool line_map_init(line_map *map, const int cells[3]);
void line_map_free(line_map *map);

/* Removes every line, in time proportional to their number and not to the size of the grid. */
void line_map_clear(line_map *map);

/* The numbers of the six lines next to one, by side. */
void line_map_neighbours(const line_map *map, int line, int32_t next[SIDES]);

/* The directory's entry for a line. Here and in line_map_add, x counts lines. */
INLINE int32_t *line_map_entry(const line_map *map, int x, int y, int z) {
    ASSERT_INDEX(x, map->size[0]);
    ASSERT_INDEX(y, map->size[1]);
    ASSERT_INDEX(z, map->size[2]);
    return &map->directory[x + (size_t)map->size[0] * (y + (size_t)map->size[1] * z)];
}

/* Charges the host for a page of the directory. Only line_map_add calls this. False if memory ran out. */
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

/* The same, for masks with a bit for each cell. */
INLINE unsigned line_bits_beside(int side, unsigned own, unsigned other) {
    if (side == SIDE_X_LOW) return (own << 1 | other >> (LANES - 1)) & ALL_LANES;
    return side == SIDE_X_HIGH ? (own >> 1 | other << (LANES - 1)) & ALL_LANES : other;
}

#endif
