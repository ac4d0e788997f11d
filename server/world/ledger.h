/* The ledgers of a checked build: how much each stage has changed the volume, the momentum and the energy of a world.
 *
 * A quantity that should be kept, and is not, is lost or gained in some stage, and that stage is the cause. `drench
 * bench` prints them, and docs/architecture.md says how to read them. Units are SI, with a 2D scene one cell deep. */
#ifndef WORLD_LEDGER_H
#define WORLD_LEDGER_H

enum { WORLD_STAGES = 15 };

/* A vector takes three places. */
typedef enum {
    LEDGER_FREE_VOLUME,                                 /* m³, of the particles */
    LEDGER_ABSORBED_VOLUME,                             /* m³, held in cloth */
    LEDGER_LIQUID_MOMENTUM,                             /* N s, of the particles, or of the faces that stand for them */
    LEDGER_SOLID_MOMENTUM = LEDGER_LIQUID_MOMENTUM + 3, /* N s, of the nodes, with the liquid that they hold */
    LEDGER_SUPPORT_IMPULSE = LEDGER_SOLID_MOMENTUM + 3, /* N s, given to pins and obstacles; not to the walls */
    LEDGER_LIQUID_KINETIC = LEDGER_SUPPORT_IMPULSE + 3, /* J */
    LEDGER_SOLID_KINETIC,
    LEDGER_POTENTIAL, /* J, of both, in gravity */
    LEDGER_ELASTIC,
    LEDGER_TRAPPED_AIR, /* J: see world_air_energy */
    LEDGER_ITEMS
} ledger_item;

/* Sums over every step since the world was created or restored. What an edit changes is in none of them. */
typedef struct {
    double change[WORLD_STAGES][LEDGER_ITEMS];
    double gravity_impulse[3]; /* N s: Σ M g Δt, for the mass of liquid and nodes as each step began */
} world_ledger;

#endif
