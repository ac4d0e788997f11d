/* Keeps a world's ledgers (ledger.h), by measuring it after each stage. It only reads the world. */
#ifndef WORLD_LEDGER_KEEPER_H
#define WORLD_LEDGER_KEEPER_H

#include "coupling/absorption/absorption.h"
#include "world/ledger.h"

typedef struct {
    const liquid *water;
    const solid_set *solids;
    const absorption *wet;
} ledger_subject;

/* What a stage may have changed, and so what is measured after it. The liquid is in one of three places. */
enum {
    LEDGER_POSITIONS = 1 << 0, /* in particles, at their positions */
    LEDGER_FACES = 1 << 1,     /* on the grid, which has its momentum and kinetic energy */
    LEDGER_TARGETS = 1 << 2,   /* in particles, at their targets */
    LEDGER_NODES = 1 << 3,     /* the solids' masses and velocities */
    LEDGER_SHAPES = 1 << 4,    /* their positions, and the loads on their pins */
};

/* Start it zeroed. */
typedef struct {
    world_ledger sums;
    /* As last measured. */
    liquid_totals liquid, nodes;
    double elastic, pin_impulse[3];
    double totals[LEDGER_ITEMS];
    uint64_t unaccounted; /* particles: see ledger_end_stage */
    double time;          /* s: of the step in hand */
    float dt;
} ledger_keeper;

/* After solid_set_begin_frame. */
void ledger_begin_frame(ledger_keeper *keeper, const ledger_subject *subject);

void ledger_begin_step(ledger_keeper *keeper, const ledger_subject *subject, double time, float dt);

/* It also asserts that every particle is still accounted for. */
void ledger_end_stage(ledger_keeper *keeper, const ledger_subject *subject, int stage, unsigned changes);

#endif
