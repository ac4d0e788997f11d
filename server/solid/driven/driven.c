#include "solid/driven/driven.h"

void walls_describe(const domain *box, solid *out) {
    out->kind = "wall";
    out->name = "";
    out->surface = (surface){
        .form = SURFACE_WALLS,
        .material = {.friction = box->friction, .contact_angle = box->contact_angle, .roughness = box->roughness},
        .walls = {.sides = ~box->open_sides & ((1U << SIDES) - 1)}};
}

obstacle obstacle_of(const obstacle_def *def, double frame_seconds) {
    double center[3];
    volume_center(&def->shape, center);
    return (obstacle){def, trajectory_begin(&def->motion, center, frame_seconds, 0)};
}

bool obstacle_edit(obstacle *thing, const obstacle_def *next, double time) {
    ASSERT(strcmp(thing->def->name, next->name) == 0);
    thing->def = next;
    return trajectory_redirect(&thing->path, &next->motion, time);
}

void obstacle_describe(const obstacle *thing, solid *out) {
    const volume *shape = &thing->def->shape;
    out->kind = "obstacle";
    out->name = thing->def->name;
    out->surface = (surface){.form = SURFACE_RIGID,
                             .material = {.friction = thing->def->friction,
                                          .contact_angle = thing->def->contact_angle,
                                          .roughness = thing->def->roughness},
                             .rigid = {.shape = shape,
                                       .path = &thing->path,
                                       .has_interior = volume_has_interior(shape),
                                       .has_shell = volume_has_shell(shape)}};
    volume_bounds(shape, out->surface.rigid.low, out->surface.rigid.high);
}

void obstacle_serialize(obstacle *thing, snapshot *state) {
    snapshot_enter(state, "obstacles.%s.", thing->def->name);
    trajectory_serialize(&thing->path, state);
}
