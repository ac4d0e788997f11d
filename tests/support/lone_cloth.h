/* A scene's first cloth as a solid between the walls, with no world round it. */
#ifndef SUPPORT_LONE_CLOTH_H
#define SUPPORT_LONE_CLOTH_H

#include "solid/cloth/cloth.h"
#include "solid/driven/driven.h"
#include "support/trial.h"

typedef struct {
    cloth fabric;
    solid_set solids;
} lone_cloth;

static inline void lone_cloth_open(lone_cloth *lone, const world_def *def) {
    const cloth_setting setting = {.box = &def->domain, .air = &def->air, .gravity = def->gravity, .frame_seconds = 1};
    assert_true(cloth_init(&lone->fabric, def->cloths, &setting));
    assert_true(solid_set_init(&lone->solids, 1, 0));
    walls_describe(&def->domain, lone->solids.walls);
    cloth_describe(&lone->fabric, lone->solids.deformable);
    solid_set_update(&lone->solids, &(solid_surroundings){.box = &def->domain, .gravity = def->gravity});
}

static inline void lone_cloth_close(lone_cloth *lone) {
    solid_set_free(&lone->solids);
    cloth_free(&lone->fabric);
}

#endif
