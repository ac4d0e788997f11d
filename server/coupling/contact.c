#include "coupling/contact.h"

static const float OBSTACLE_SKIN = 0.05F; /* cells, as at a wall */

/* For each cell that it slides, a film loses this share of its speed: on an obstacle, a skin friction coefficient of
 * about 0.01 over half a cell of depth; on cloth more, or it would skate off a sheet that is nearly flat. */
static const float OBSTACLE_FILM_DRAG = 0.02F, CLOTH_FILM_DRAG = 0.1F;

float contact_film_loss(const liquid *water, const liquid_step *step, vec3 sliding, bool of_cloth) {
    float cells = vec3_length(sliding) * step->dt / (float)water->grid.box.cell;
    return 1 - liquid_film_slip(&water->params, step) / (1 + (of_cloth ? CLOTH_FILM_DRAG : OBSTACLE_FILM_DRAG) * cells);
}

static contact on_cloth(const coupling *link, const triangle_hit *touch) {
    const moving_triangle *sweep = &link->sweeps.at[touch->triangle];
    vec3 point = triangle_point(&sweep->end, touch->weights);
    return (contact){.obstacle = -1,
                     .point = point,
                     .moved = point - triangle_point(&sweep->start, touch->weights),
                     .normal = touch->normal,
                     .velocity = coupling_velocity_at(link, touch->triangle, touch->weights),
                     .skin = COUPLING_SKIN,
                     .gap = touch->gap};
}

static contact on_obstacle(const coupling *link, const obstacle_touch *touch) {
    vec3 before = obstacle_carry_back(link->obstacles, touch->index, touch->point);
    return (contact){.obstacle = touch->index,
                     .point = touch->point,
                     .moved = touch->point - before,
                     .normal = touch->normal,
                     .velocity = obstacle_velocity(link->obstacles, touch->index, before),
                     .skin = OBSTACLE_SKIN,
                     .gap = touch->gap};
}

bool contact_crossed(const coupling *link, vec3 from, vec3 to, contact *out) {
    triangle_hit fabric;
    obstacle_touch rigid;
    if (link->cloth_count > 0 && bins_first_crossed(&link->bins, from, to, &fabric))
        *out = on_cloth(link, &fabric);
    else if (obstacles_crossed(link->obstacles, from, to, &rigid))
        *out = on_obstacle(link, &rigid);
    else
        return false;
    return true;
}

bool contact_in_skin(const coupling *link, vec3 point, contact *out) {
    triangle_hit fabric;
    obstacle_touch rigid;
    if (link->cloth_count > 0 && coupling_in_skin(link, point, &fabric))
        *out = on_cloth(link, &fabric);
    else if (obstacles_near_at_end(link->obstacles, point, 0.9F * OBSTACLE_SKIN, &rigid))
        *out = on_obstacle(link, &rigid);
    else
        return false;
    return true;
}

bool contact_near_obstacle(const coupling *link, bounds box) {
    return obstacles_any_near(link->obstacles, bounds_grown(box, OBSTACLE_SKIN));
}

bool contact_any_near(const coupling *link, bounds box) {
    return bins_any_near(&link->bins, box) || contact_near_obstacle(link, box);
}

bool contact_blocks_sight(const coupling *link, vec3 from, vec3 to) {
    return bins_block_sight(&link->bins, from, to) || obstacles_block_sight(link->obstacles, from, to, NULL);
}

static bool find_foot(const void *context, vec3 point, float within, vec3 *foot) {
    obstacle_touch touch;
    if (!obstacles_nearest(((const coupling *)context)->obstacles, point, within, &touch)) return false;
    *foot = touch.point;
    return true;
}

static bool blocks_sight(const void *context, vec3 from, vec3 to) { return contact_blocks_sight(context, from, to); }

static int count_shells(const void *context, vec3 from, vec3 to) {
    return obstacles_count_shells(((const coupling *)context)->obstacles, from, to);
}

static bool contains(const void *context, vec3 point) {
    return obstacles_contain(((const coupling *)context)->obstacles, point);
}

liquid_boundary coupling_boundary(const coupling *link, unsigned walls) {
    return (liquid_boundary){walls, link, contains, find_foot, blocks_sight, count_shells};
}
