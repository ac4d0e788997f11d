#include "scene/reader/presets.h"

#include "scene/json/json.h"

#include <math.h>
#include <string.h>

/* Idelchik's Handbook of Hydraulic Resistance gives this for a screen of round wires, at high Reynolds numbers. */
#define SCREEN_OPEN_BY(share)                                                                                          \
    "estimate: Idelchik's 1.3 (1 - β) + (1 / β - 1)² for a wire screen, with a guess of " share " for the open share " \
    "β"

static const preset_value TARP[] = {
    {"density", 0.19, .basis = "specification: the relief tarpaulin of the IOM Emergency Manual, 0.19 to 0.20"},
    {"thickness", 0.00023,
     .basis = "specification: the middle of a maker's range for polyethylene tarps, 0.15 to 0.30 mm"},
    {"stretch", 28600,
     .basis = "derived from the relief specification: 500 N at 35 % strain, taking the strip to be 50 mm wide"},
    {"shear", 500, .basis = "estimate"},
    {"bend", 3e-4, .basis = "estimate, after an unverified figure for coated nylon"},
    {"max_strain", 0.1, .basis = "estimate"},
    {"damping", 2, .basis = "estimate"},
    {"friction", 0.3, .basis = "estimate"},
    {"contact_angle", 90, .basis = "neutral: it depends on the finish and the liquid", .is_newer = true},
    {"permittivity", 0, .basis = "waterproof"},
    {"loss_coefficient", 0, .basis = "waterproof", .is_newer = true},
    {"leak_strain", 0.1, .basis = "no effect, as it never leaks"},
    {"leak_permittivity", 0, .basis = "waterproof"},
    {"absorbency", 0, .basis = "waterproof"},
    {"wicking", 0, .basis = "waterproof"},
    {0},
};

static const preset_value RUBBER[] = {
    {"density", 0.181,
     .basis = "derived: the thickness times 950 kg/m³, MatWeb's figure for vulcanised natural rubber"},
    {"thickness", 0.00019, .basis = "measured: latex dental dam (Jariyapongpaiboon, Pinprayoon and Onjun)"},
    {"stretch", 242, .basis = "derived: E t, with E = 1.27 MPa measured at 2 % strain (Treloar 1944)"},
    {"shear", 80.7, .basis = "derived: E t / 3"},
    {"bend", 9.72e-7, .basis = "derived: E t³ / (12 (1 - 0.5²))"},
    {"max_strain", 3, .basis = "estimate"},
    {"damping", 2, .basis = "estimate"},
    {"friction", 1, .basis = "estimate"},
    {"contact_angle", 90, .basis = "neutral: it depends on the finish and the liquid", .is_newer = true},
    {"permittivity", 0, .basis = "waterproof"},
    {"loss_coefficient", 0, .basis = "waterproof", .is_newer = true},
    {"leak_strain", 3, .basis = "no effect, as it never leaks"},
    {"leak_permittivity", 0, .basis = "waterproof"},
    {"absorbency", 0, .basis = "waterproof"},
    {"wicking", 0, .basis = "waterproof"},
    {0},
};

static const preset_value COTTON[] = {
    {"density", 0.175, .basis = "measured: a plain weave (Kan and Lam, Materials 6, 314, 2013)"},
    {"thickness", 0.000318,
     .basis =
         "measured: a like weave of 0.15 kg/m² (Penava, Šimić Penava and Knezić, Fibres Text. East. Eur. 22 (2), 57, "
         "2014)"},
    {"stretch", 3950,
     .basis = "measured: initial moduli of 12.44 and 32.56 MPa, times the thickness (Penava, Šimić Penava and Knezić). "
              "Kan and "
              "Lam's weave has a Kawabata secant of 5360: 9.14 % at 490 N/m",
     .weft = 10400, .former = 5360},
    {"shear", 158, .basis = "measured: Kawabata G of 2.81 gf/(cm deg) (Kan and Lam)"},
    {"bend", 1.01e-5, .basis = "measured: Kawabata B of 0.103 gf cm²/cm (Kan and Lam)"},
    {"max_strain", 0.15, .basis = "estimate"},
    {"damping", 3, .basis = "estimate"},
    {"friction", 0.2,
     .basis = "measured: Kawabata MIU, against the tester's probe (Kan and Lam); cloth on cloth may be higher"},
    {"contact_angle", 90, .basis = "neutral: it depends on the finish and the liquid", .is_newer = true},
    {"permittivity", 0.3, .basis = "estimate: between down-proof cotton, 0.01 to 0.06, and woven geotextiles, up to 1"},
    {"loss_coefficient", 82, .basis = SCREEN_OPEN_BY("0.1"), .is_newer = true, .was_zero = true},
    {"leak_strain", 0.08, .basis = "estimate"},
    {"leak_permittivity", 0.3, .basis = "estimate"},
    {"absorbency", 0.2, .basis = "estimate: a little over its own mass"},
    {"wicking", 1e-5, .basis = "estimate"},
    {0},
};

static const preset_value SILK[] = {
    {"density", 0.083, .basis = "measured: charmeuse (Clyde, Teran and Tamstorf, SCA 2017)"},
    {"thickness", 0.00018, .basis = "measured: the same charmeuse"},
    {"stretch", 774,
     .basis = "fitted: the Codim-IPC simulator's values for its two threads. The source does not say which is the warp",
     .weft = 1790, .former = 1280},
    {"shear", 51.3, .basis = "fitted: Codim-IPC's value for it"},
    {"bend", 1.9e-6, .basis = "estimate: 4.2e-6, measured on a silk twill of 0.18 kg/m² (Singh 2021), scaled by mass"},
    {"max_strain", 0.15, .basis = "estimate"},
    {"damping", 2, .basis = "estimate"},
    {"friction", 0.15, .basis = "estimate"},
    {"contact_angle", 90, .basis = "neutral: it depends on the finish and the liquid", .is_newer = true},
    {"permittivity", 0.3, .basis = "estimate"},
    {"loss_coefficient", 82, .basis = SCREEN_OPEN_BY("0.1"), .is_newer = true, .was_zero = true},
    {"leak_strain", 0.08, .basis = "estimate"},
    {"leak_permittivity", 0.3, .basis = "estimate"},
    {"absorbency", 0.1, .basis = "estimate: a little over its own mass"},
    {"wicking", 5e-6, .basis = "estimate"},
    {0},
};

static const preset_value DENIM[] = {
    {"density", 0.4, .basis = "measured: a twill (Clyde, Teran and Tamstorf, SCA 2017)"},
    {"thickness", 0.00066, .basis = "measured: the same twill"},
    {"stretch", 3160,
     .basis =
         "fitted: the Codim-IPC simulator's values for that twill's two threads. The source does not say which is the "
         "warp. Denim stiffens under load: one of 0.246 kg/m² has a Kawabata secant of 8890, 5.5 % at 490 N/m (Kumari "
         "and "
         "Khurana, J. Textiles 2016, 4614168)",
     .weft = 5960, .former = 8890},
    {"shear", 122, .basis = "measured: Kawabata G of 2.18 gf/(cm deg) (Kumari and Khurana)"},
    {"bend", 2.4e-5,
     .basis = "fitted: the top of the range for an 11 oz denim (Wang, O'Brien and Ramamoorthi, ACM Trans. Graph. 30 "
              "(4), 2011)"},
    {"max_strain", 0.1, .basis = "estimate"},
    {"damping", 4, .basis = "estimate"},
    {"friction", 0.3,
     .basis =
         "measured: 0.28 to 0.33 against a probe like a finger (the preprint \"Friction dynamics of denim fabrics with "
         "washing or polishing treatment\")"},
    {"contact_angle", 90, .basis = "neutral: it depends on the finish and the liquid", .is_newer = true},
    {"permittivity", 0.08, .basis = "estimate: a little over down-proof cotton's 0.01 to 0.06"},
    {"loss_coefficient", 360, .basis = SCREEN_OPEN_BY("0.05"), .is_newer = true, .was_zero = true},
    {"leak_strain", 0.06, .basis = "estimate"},
    {"leak_permittivity", 0.1, .basis = "estimate"},
    {"absorbency", 0.45, .basis = "estimate: a little over its own mass"},
    {"wicking", 5e-6, .basis = "estimate"},
    {0},
};

static const preset_value TOWEL[] = {
    {"density", 0.5, .basis = "specification: the middle of a maker's range for medium cotton terry, 0.4 to 0.6"},
    {"thickness", 0.003, .basis = "estimate"},
    {"stretch", 2000, .basis = "estimate"},
    {"shear", 60, .basis = "estimate"},
    {"bend", 3e-5, .basis = "estimate"},
    {"max_strain", 0.2, .basis = "estimate"},
    {"damping", 6, .basis = "estimate"},
    {"friction", 0.7, .basis = "estimate"},
    {"contact_angle", 90, .basis = "neutral: it depends on the finish and the liquid", .is_newer = true},
    {"permittivity", 1, .basis = "estimate, after needle-punched geotextiles, 0.5 to 5"},
    {"loss_coefficient", 17, .basis = SCREEN_OPEN_BY("0.2"), .is_newer = true, .was_zero = true},
    {"leak_strain", 0.1, .basis = "estimate"},
    {"leak_permittivity", 0.5, .basis = "estimate"},
    {"absorbency", 1.5,
     .basis = "derived: 3 times its mass, the top of the 1.43 to 3.01 measured on unfinished terry (Petrulyte and "
              "Baltakyte, "
              "\"Static water absorption in fabrics of different pile height\")"},
    {"wicking", 2e-5, .basis = "estimate"},
    {0},
};

static const preset_value CHEESECLOTH[] = {
    {"density", 0.025, .basis = "specification: the absorbent gauze of the Red Cross catalogue, 0.023 to 0.028"},
    {"thickness", 0.0002, .basis = "estimate"},
    {"stretch", 700, .basis = "estimate: cotton's Kawabata secant, scaled by mass"},
    {"shear", 2, .basis = "estimate"},
    {"bend", 5e-7, .basis = "estimate"},
    {"max_strain", 0.15, .basis = "estimate"},
    {"damping", 4, .basis = "estimate"},
    {"friction", 0.4, .basis = "estimate"},
    {"contact_angle", 90, .basis = "neutral: it depends on the finish and the liquid", .is_newer = true},
    {"permittivity", 8, .basis = "estimate: more open than needle-punched geotextiles, 0.5 to 5"},
    {"loss_coefficient", 0.57, .basis = SCREEN_OPEN_BY("0.7"), .is_newer = true, .was_zero = true},
    {"leak_strain", 0.08, .basis = "estimate"},
    {"leak_permittivity", 4, .basis = "estimate"},
    {"absorbency", 0.1, .basis = "estimate: 4 times its mass, with the water that bridges its holes"},
    {"wicking", 1e-5, .basis = "estimate"},
    {0},
};

static const preset_value PVC[] = {
    {"density", 1.05, .basis = "specification: Serge Ferrari's Précontraint TX30-II"},
    {"thickness", 0.00078, .basis = "specification: the same membrane"},
    {"stretch", 1246400,
     .basis = "specification: a maker's figures for a membrane of that weight (Adv. Mater. Sci. Eng. 2015, 387153, "
              "table 3). "
              "Under a load held for days, creep makes it several times softer",
     .weft = 1057800},
    {"shear", 20000, .basis = "estimate: the coating carries it"},
    {"bend", 3e-3,
     .basis = "estimate: an unverified figure for coated nylon of 0.36 mm, scaled by the cube of the thickness"},
    {"max_strain", 0.1,
     .basis = "estimate: about its breaking load, 100 to 110 kN/m in the same table, over its stretch"},
    {"damping", 2, .basis = "estimate"},
    {"friction", 0.4, .basis = "estimate"},
    {"contact_angle", 90, .basis = "neutral: it depends on the finish and the liquid", .is_newer = true},
    {"permittivity", 0, .basis = "waterproof"},
    {"loss_coefficient", 0, .basis = "waterproof", .is_newer = true},
    {"leak_strain", 0.1, .basis = "no effect, as it never leaks"},
    {"leak_permittivity", 0, .basis = "waterproof"},
    {"absorbency", 0, .basis = "waterproof"},
    {"wicking", 0, .basis = "waterproof"},
    {0},
};

static const preset_value NET[] = {
    {"density", 0.22, .basis = "estimate: 100 m of twine in each m², at 2.2 g/m"},
    {"thickness", 0.002, .basis = "estimate: that of the twine"},
    {"stretch", 12500, .basis = "estimate: 50 twines in each metre, with a modulus of 80 MPa"},
    {"shear", 5, .basis = "estimate: square meshes fold almost freely"},
    {"bend", 1e-5, .basis = "estimate"},
    {"max_strain", 0.25, .basis = "estimate"},
    {"damping", 4, .basis = "estimate"},
    {"friction", 0.3, .basis = "estimate"},
    {"contact_angle", 90, .basis = "neutral: it depends on the finish and the liquid", .is_newer = true},
    {"permittivity", 10000, .basis = "estimate: the viscous drag of the twine, which matters only below 1 cm/s"},
    {"loss_coefficient", 0.32, .basis = SCREEN_OPEN_BY("0.8"), .is_newer = true},
    {"leak_strain", 0.25, .basis = "no effect, as it is open already"},
    {"leak_permittivity", 0, .basis = "it is open already"},
    {"absorbency", 0.1, .basis = "estimate: the room between the twine's fibres"},
    {"wicking", 5e-6, .basis = "estimate"},
    {0},
};

const field_choice PRESETS[] = {
    {.name = "tarp", .preset = TARP, .about = "A woven polyethylene tarpaulin."},
    {.name = "rubber", .preset = RUBBER, .about = "A thin sheet of natural latex."},
    {.name = "cotton", .preset = COTTON, .about = "A plain weave, as of a bed sheet."},
    {.name = "silk", .preset = SILK, .about = "A light satin."},
    {.name = "denim", .preset = DENIM, .about = "The cotton twill of jeans."},
    {.name = "towel", .preset = TOWEL, .about = "Cotton terry."},
    {.name = "cheesecloth", .preset = CHEESECLOTH, .about = "One layer of open cotton gauze."},
    {.name = "pvc", .preset = PVC, .about = "PVC-coated polyester, as of a tensile roof."},
    {.name = "net", .preset = NET, .about = "Knotless nylon netting, of 2 mm twine in square meshes of 20 mm."},
    {0},
};

/* NULL if the material names none that exists. The first is the default. */
static const field_choice *preset_of(const cJSON *material) {
    const cJSON *name = json_member(material, "preset");
    if (!name) return cJSON_IsObject(material) ? &PRESETS[0] : NULL;
    return cJSON_IsString(name) ? field_find_choice(PRESETS, name->valuestring) : NULL;
}

/* NULL if there is none. */
static const preset_value *row_in(const field_choice *choice, const char *key) {
    for (const preset_value *row = choice ? choice->preset : NULL; row && row->key; row++)
        if (strcmp(row->key, key) == 0) return row;
    return NULL;
}

static double mean_of(const preset_value *row) { return row->weft ? (row->value + row->weft) / 2 : row->value; }

double presets_value(const cJSON *object, const char *key) {
    const preset_value *row = row_in(preset_of(object), key);
    return row ? mean_of(row) : NAN;
}

bool presets_pair(const cJSON *object, const char *key, double out[2]) {
    const preset_value *row = row_in(preset_of(object), key);
    if (!row || !row->weft) return false;
    out[0] = row->value;
    out[1] = row->weft;
    return true;
}

/* Whether the value is what the row gives to woven cloth in this release. */
static bool is_exactly(const preset_value *row, const cJSON *value) {
    return row->weft ? json_is_pair(value, (const double[2]){row->value, row->weft})
                     : cJSON_GetNumberValue(value) == row->value;
}

bool presets_could_give(const preset_value *row, const cJSON *value) {
    const double number = cJSON_GetNumberValue(value);
    return is_exactly(row, value) || number == mean_of(row) || (row->former && number == row->former) ||
           (row->was_zero && number == 0);
}

/* ---- Values that follow a change of preset ---- */

/* A mark is the preset's place in PRESETS, counting from 1. It is kept in the bits of a node's type above cJSON's own
 * flags, so a change that replaces or removes the node takes the mark away with it. */
enum { MARK_UNIT = 1 << 16 };

/* NULL if the value, which may be NULL, has no mark. */
static const field_choice *marked_by(const cJSON *value) {
    return value && value->type >= MARK_UNIT ? &PRESETS[value->type / MARK_UNIT - 1] : NULL;
}

static const cJSON *first_cloth(const cJSON *tree) {
    const cJSON *cloths = json_member(tree, "cloths");
    return cloths && cJSON_IsObject(cloths) ? cloths->child : NULL;
}

static bool is_written_out(const cJSON *material, const field_choice *own) {
    for (const preset_value *row = own->preset; row->key; row++)
        if (!row->is_newer && !json_member(material, row->key)) return false;
    return true;
}

static bool has_newer_key(const cJSON *material, const field_choice *own) {
    for (const preset_value *row = own->preset; row->key; row++)
        if (row->is_newer && json_member(material, row->key)) return true;
    return false;
}

void presets_complete_former(cJSON *tree, findings *found) {
    for (const cJSON *cloth = first_cloth(tree); cloth; cloth = cloth->next) {
        cJSON *material = json_member(cloth, "material");
        const field_choice *own = preset_of(material);
        if (!own || !is_written_out(material, own) || has_newer_key(material, own)) continue;
        bool ok = true;
        for (const preset_value *row = own->preset; row->key; row++)
            if (row->was_zero) json_add(material, row->key, cJSON_CreateNumber(0), &ok);
        if (!ok) findings_out_of_memory(found);
        json_sort(material, NULL, found);
    }
}

void presets_mark_values(cJSON *tree) {
    for (const cJSON *cloth = first_cloth(tree); cloth; cloth = cloth->next) {
        cJSON *material = json_member(cloth, "material");
        const field_choice *own = preset_of(material);
        if (!own || !is_written_out(material, own)) continue;
        for (const preset_value *row = own->preset; row->key; row++) {
            cJSON *value = json_member(material, row->key);
            if (presets_could_give(row, value)) value->type += (int)(own - PRESETS + 1) * MARK_UNIT;
        }
    }
}

bool presets_is_outdated(const cJSON *material, const cJSON *value) {
    return marked_by(value) && marked_by(value) != preset_of(material);
}

/* Whether the material still has its preset, and a marked value that the preset might not give back. */
static bool must_keep_values(const cJSON *material) {
    const field_choice *own = preset_of(material);
    for (const cJSON *value = own ? material->child : NULL; value; value = value->next)
        if (marked_by(value) == own && !is_exactly(row_in(own, value->string), value)) return true;
    return false;
}

/* Takes out the marked values, or else only their marks. Returns whether there were any. */
static bool clear_marks(cJSON *material, bool keeps_values) {
    bool any = false;
    for (cJSON *value = cJSON_IsObject(material) ? material->child : NULL, *next; value; value = next) {
        next = value->next;
        if (!marked_by(value)) continue;
        any = true;
        value->type %= MARK_UNIT;
        if (!keeps_values) cJSON_Delete(cJSON_DetachItemViaPointer(material, value));
    }
    return any;
}

/* Gives back the values that a change has removed, so that a job's sweep still finds the material written out. */
static void write_out(cJSON *material, findings *found) {
    bool ok = true;
    for (const preset_value *row = preset_of(material)->preset; row->key; row++)
        if (!row->weft && !json_member(material, row->key))
            json_add(material, row->key, cJSON_CreateNumber(row->value), &ok);
    if (!ok) findings_out_of_memory(found);
}

void presets_forget_marked(cJSON *tree, findings *found) {
    for (const cJSON *cloth = first_cloth(tree); cloth; cloth = cloth->next) {
        cJSON *material = json_member(cloth, "material");
        const bool keeps_values = must_keep_values(material);
        clear_marks(material, keeps_values);
        if (keeps_values) write_out(material, found);
    }
}

bool presets_forget_values(cJSON *tree) {
    bool any = false;
    presets_mark_values(tree);
    for (const cJSON *cloth = first_cloth(tree); cloth; cloth = cloth->next)
        any |= clear_marks(json_member(cloth, "material"), false);
    return any;
}

/* ---- A preset that is overridden ---- */

/* Of the values in which two presets differ, the share that the material has from the other. It is 0 if any of them is
 * left to its own. */
static double share_overridden(const cJSON *material, const field_choice *own, const field_choice *other) {
    int differing = 0, from_other = 0;
    for (const preset_value *row = own->preset; row->key; row++) {
        const preset_value *others = row_in(other, row->key);
        if (row->is_newer || (others->value == row->value && others->weft == row->weft)) continue;
        const cJSON *written = json_member(material, row->key);
        if (!written || presets_could_give(row, written)) return 0;
        differing++;
        from_other += presets_could_give(others, written);
    }
    return differing > 0 ? (double)from_other / differing : 0;
}

const field_choice *presets_overriding(const cJSON *material) {
    const field_choice *own = preset_of(material), *likeliest = NULL;
    double most = 0.5;
    for (const field_choice *other = PRESETS; own && other->name; other++) {
        const double share = share_overridden(material, own, other);
        if (share <= most) continue;
        most = share;
        likeliest = other;
    }
    return likeliest;
}

void presets_refuse_if_overridden(const cJSON *cloth, findings *found) {
    const cJSON *material = json_member(cloth, "material"), *name = json_member(material, "preset");
    const field_choice *other = name ? presets_overriding(material) : NULL;
    if (!other) return;
    findings_error(found,
                   PLACE_KEY(PLACE_KEY(PLACE_KEY(PLACE_KEY(NULL, "cloths"), cloth->string), "material"), "preset"),
                   "\"%s\" would have no effect, since the values of \"%s\" are written out beside it and override it: "
                   "delete those that you did not choose, or write \"material\": \"%s\"",
                   name->valuestring, other->name, name->valuestring);
}

void presets_refuse_overridden(const cJSON *tree, findings *found) {
    for (const cJSON *cloth = first_cloth(tree); cloth; cloth = cloth->next) presets_refuse_if_overridden(cloth, found);
}
