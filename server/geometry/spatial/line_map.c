#include "geometry/spatial/line_map.h"

#include "base/host.h"

bool line_map_init(line_map *map, const int cells[3]) {
    ASSERT(cells[0] > 0 && cells[1] > 0 && cells[2] > 0);
    *map = (line_map){.size = {(cells[0] + LANES - 1) / LANES, cells[1], cells[2]}};
    const size_t entries = (size_t)map->size[0] * map->size[1] * map->size[2];
    map->directory = calloc(entries, sizeof *map->directory);
    map->page_is_used = memory_allocate(entries / LINE_MAP_PAGE + 1, sizeof *map->page_is_used);
    return map->directory && map->page_is_used && list_push(&map->places, ((line_place){{0}}));
}

/* A map lasts as long as its world, so its pages are never credited. */
bool line_map_use_page(line_map *map, size_t page) {
    return map->page_is_used[page] = host_charge(LINE_MAP_PAGE * sizeof *map->directory);
}

void line_map_free(line_map *map) {
    free(map->directory);
    memory_free(map->page_is_used);
    list_free(&map->places);
}

void line_map_clear(line_map *map) {
    for (int line = 1; line < map->places.count; line++) {
        const int *at = map->places.at[line].at;
        int32_t *entry = line_map_entry(map, at[0], at[1], at[2]);
        ASSERT(*entry == line);
        *entry = 0;
    }
    map->places.count = 1;
}

void line_map_neighbours(const line_map *map, int line, int32_t next[SIDES]) {
    ASSERT_INDEX(line, map->places.count);
    const int *at = map->places.at[line].at;
    const int32_t *entry = line_map_entry(map, at[0], at[1], at[2]);
    ptrdiff_t stride = 1;
    for (int side = 0; side < SIDES; side += 2) {
        next[side] = at[side / 2] > 0 ? entry[-stride] : 0;
        next[side + 1] = at[side / 2] + 1 < map->size[side / 2] ? entry[stride] : 0;
        stride *= map->size[side / 2];
    }
}
