#include "support/fabric_draft.h"

#include <math.h>
#include <stdio.h>

const char *fabric_preset(uint64_t number) {
    static const char *const NAMES[FABRIC_PRESETS] = {"tarp",  "rubber",      "cotton", "silk", "denim",
                                                      "towel", "cheesecloth", "pvc",    "net"};
    return NAMES[number % FABRIC_PRESETS];
}

draft_kind fabric_kind(uint64_t number) {
    static const draft_kind KINDS[FABRIC_KINDS] = {DRAFT_SHEET, DRAFT_WOVEN_MESH, DRAFT_STRIP, DRAFT_SHEET,
                                                   DRAFT_PLAIN_MESH};
    return KINDS[number % FABRIC_KINDS];
}

const char *fabric_kind_name(draft_kind kind) {
    static const char *const NAMES[] = {[DRAFT_STRIP] = "strip",
                                        [DRAFT_SHEET] = "sheet",
                                        [DRAFT_WOVEN_MESH] = "woven mesh",
                                        [DRAFT_PLAIN_MESH] = "plain mesh"};
    return NAMES[kind];
}

static cloth_material material_of(const char *preset) {
    char setting[64];
    (void)snprintf(setting, sizeof setting, "cloths.tarp.material=\"%s\"", preset);
    scene *parsed = cases_accept(CASES_TARP, setting);
    const cloth_material material = scene_definition(parsed)->cloths->material;
    scene_destroy(parsed);
    return material;
}

void fabric_add_pair(const fabric *own, cJSON *parent, const char *key, const double pair[2]) {
    const bool is_woven = own->kind == DRAFT_SHEET || own->kind == DRAFT_WOVEN_MESH;
    cJSON_AddItemToObject(parent, key, is_woven ? cJSON_CreateDoubleArray(pair, 2) : cJSON_CreateNumber(pair[0]));
}

cJSON *fabric_draw_material(draft *plan, fabric *drawn) {
    cloth_material *own = &drawn->material;
    *own = material_of(drawn->preset);
    cJSON *material = cJSON_CreateObject();
    cJSON_AddStringToObject(material, "preset", drawn->preset);
    if (!draft_chance(plan, 1.0 / 3)) return material;
    const int stiffer = draft_chance(plan, 0.5);
    own->stretch[stiffer] = draft_scale(plan, 1e4, 1e7);
    own->stretch[!stiffer] = own->stretch[stiffer] * draft_scale(plan, 0.1, 1);
    own->density = fmax(own->density, own->stretch[stiffer] / 1e7); /* no faster than sound in PET or glass cloth */
    for (int i = 0; i < 2; i++) own->bend[i] *= draft_scale(plan, 0.3, 3);
    cJSON_AddNumberToObject(material, "density", own->density);
    fabric_add_pair(drawn, material, "stretch", own->stretch);
    fabric_add_pair(drawn, material, "bend", own->bend);
    if (draft_chance(plan, 0.5))
        cJSON_AddNumberToObject(material, "shear", own->stretch[!stiffer] * draft_scale(plan, 0.005, 0.3));
    return material;
}

void fabric_prestress(draft *plan, const fabric *own, cJSON *cloth, double strain) {
    const cloth_material *material = &own->material;
    double tension[2];
    for (int i = 0; i < 2; i++)
        tension[i] = fmin(material->stretch[0], material->stretch[1]) * fmin(strain, material->max_strain / 2) *
                     draft_between(plan, 0.5, 1);
    fabric_add_pair(own, cloth, "prestress", tension);
}

double fabric_wave_speed(const fabric *own) {
    return sqrt(cloth_pair_greater(own->material.stretch) / own->material.density);
}
