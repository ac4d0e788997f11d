/* Everyday scenes of liquid alone, from seeds. A seed says what the user meant, and a staging says what they did not
 * mean: where the grid lies, which way is up, the frame rate, the size, and what the walls are made of.
 *
 * A scene is drawn in a tank that is 1 wide and 1 high, and in 3D 0.25 deep, with y up. The density and gravity are 1
 * too. Numbers are in those units unless they say otherwise. */
#ifndef SUPPORT_LIQUID_SCENES_H
#define SUPPORT_LIQUID_SCENES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    LIQUID_POOL, /* at rest, round an obstacle */
    LIQUID_SLOSH,
    LIQUID_COLLAPSE,
    LIQUID_DRAIN,
    LIQUID_SLIDE,
    LIQUID_POUR,
    LIQUID_HEAP,  /* viscous */
    LIQUID_BLOBS, /* two that meet off centre, with no gravity */
    LIQUID_FAMILIES
} liquid_family;

/* Seeds take each family in turn, first in 2D and then in 3D. */
enum { LIQUID_SCENE_KINDS = 2 * LIQUID_FAMILIES };

typedef struct {
    uint64_t seed;
    liquid_family family;
    const char *name;
    int dimensions;
    double duration;
    double viscosity, tension;
} liquid_recipe;

typedef enum {
    TANK_OF_WALLS,  /* the domain's own, so it can be neither turned nor shifted */
    TANK_OF_BOXES,  /* 3 cells thick */
    TANK_OF_PLATES, /* a tenth of a cell thick, as any chute is then too */
    TANK_OF_SHELL,
} tank_kind;

typedef struct {
    double unit; /* m: the tank's width */
    int cells;   /* across the tank; a multiple of 4 */
    int frames;  /* in the duration */
    tank_kind tank;
    double shift[3]; /* cells: of the grid */
    double turn;     /* radians: of the scene and its gravity, about z */
    int roll;        /* the axis a is then laid along the axis a + roll */
    bool reversed;   /* and every axis runs backwards */
    int jitter;      /* the scene's own `seed` */
} liquid_staging;

liquid_recipe liquid_recipe_of(uint64_t seed);

/* On the grid's lines, with y up, and at the size at which the recipe's liquid is water. */
liquid_staging liquid_plain_staging(const liquid_recipe *recipe);

/* JSON, from malloc. */
char *liquid_scene(const liquid_recipe *recipe, const liquid_staging *staging);

/* kg/m³. A large model's liquid is lighter, so that its surface tension stays in the range that scenes allow. */
double liquid_staged_density(const liquid_recipe *recipe, const liquid_staging *staging);

/* Turns a vector of the staged scene back to the tank's axes, and divides it by `unit`. */
void liquid_unstage(const liquid_recipe *recipe, const liquid_staging *staging, const double staged[3], double unit,
                    double out[3]);

#endif
