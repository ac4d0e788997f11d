/* The fabric of a random scene: a preset, or a stiff membrane that is made from one. */
#ifndef SUPPORT_FABRIC_DRAFT_H
#define SUPPORT_FABRIC_DRAFT_H

#include "support/random_draft.h"
#include "support/scene_cases.h"

/* The last preset is the net, which only liquid tells from other cloth. */
enum { FABRIC_PRESETS = 9, FABRIC_DRY_PRESETS = 8, FABRIC_KINDS = 5 };

typedef struct {
    const char *preset;
    draft_kind kind;
    cloth_material material; /* as it was last drawn */
} fabric;

/* By number. Two of the five kinds are sheets. */
const char *fabric_preset(uint64_t number);
draft_kind fabric_kind(uint64_t number);
const char *fabric_kind_name(draft_kind kind);

/* The preset, or one in three times a membrane of up to 10⁷ N/m. */
cJSON *fabric_draw_material(draft *plan, fabric *drawn);

/* A warp and a weft. Only threads that have a direction can differ, so other kinds get the first. */
void fabric_add_pair(const fabric *own, cJSON *parent, const char *key, const double pair[2]);

/* Of up to this strain, in the softer direction. */
void fabric_prestress(draft *plan, const fabric *own, cJSON *cloth, double strain);

/* m/s, along the stiffer threads. */
double fabric_wave_speed(const fabric *own);

#endif
