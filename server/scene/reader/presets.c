#include "scene/reader/presets.h"

#include "scene/json/json.h"

#include <math.h>
#include <string.h>

static const preset_value TARP[] = {
    {"density", 0.19, "specification: the relief tarpaulin of the IOM Emergency Manual, 0.19 to 0.20"},
    {"thickness", 0.00023, "specification: the middle of a maker's range for polyethylene tarps, 0.15 to 0.30 mm"},
    {"stretch", 28600,
     "derived from the relief specification: 500 N at 35 % strain, taking the strip to be 50 mm wide"},
    {"shear", 500, "estimate"},
    {"bend", 3e-4, "estimate, after an unverified figure for coated nylon"},
    {"max_strain", 0.1, "estimate"},
    {"damping", 2, "estimate"},
    {"friction", 0.3, "estimate"},
    {"permittivity", 0, "waterproof"},
    {"leak_strain", 0.1, "no effect, as it never leaks"},
    {"leak_permittivity", 0, "waterproof"},
    {"absorbency", 0, "waterproof"},
    {"wicking", 0, "waterproof"},
    {0},
};

static const preset_value RUBBER[] = {
    {"density", 0.181, "derived: the thickness times 950 kg/m³, MatWeb's figure for vulcanised natural rubber"},
    {"thickness", 0.00019, "measured: latex dental dam (Jariyapongpaiboon, Pinprayoon and Onjun)"},
    {"stretch", 242, "derived: E t, with E = 1.27 MPa measured at 2 % strain (Treloar 1944)"},
    {"shear", 80.7, "derived: E t / 3"},
    {"bend", 9.72e-7, "derived: E t³ / (12 (1 - 0.5²))"},
    {"max_strain", 3, "estimate"},
    {"damping", 2, "estimate"},
    {"friction", 1, "estimate"},
    {"permittivity", 0, "waterproof"},
    {"leak_strain", 3, "no effect, as it never leaks"},
    {"leak_permittivity", 0, "waterproof"},
    {"absorbency", 0, "waterproof"},
    {"wicking", 0, "waterproof"},
    {0},
};

static const preset_value COTTON[] = {
    {"density", 0.175, "measured: a plain weave (Kan and Lam, Materials 6, 314, 2013)"},
    {"thickness", 0.000318,
     "measured: a like weave of 0.15 kg/m² (Penava, Šimić Penava and Knezić, Fibres Text. East. Eur. 22 (2), 57, "
     "2014)"},
    {"stretch", 5360, "measured: the Kawabata secant, 9.14 % at 490 N/m (Kan and Lam)"},
    {"shear", 158, "measured: Kawabata G of 2.81 gf/(cm deg) (Kan and Lam)"},
    {"bend", 1.01e-5, "measured: Kawabata B of 0.103 gf cm²/cm (Kan and Lam)"},
    {"max_strain", 0.15, "estimate"},
    {"damping", 3, "estimate"},
    {"friction", 0.2, "measured: Kawabata MIU, against the tester's probe (Kan and Lam); cloth on cloth may be higher"},
    {"permittivity", 0.3, "estimate: between down-proof cotton, 0.01 to 0.06, and woven geotextiles, up to 1"},
    {"leak_strain", 0.08, "estimate"},
    {"leak_permittivity", 0.3, "estimate"},
    {"absorbency", 0.2, "estimate: a little over its own mass"},
    {"wicking", 1e-5, "estimate"},
    {0},
};

static const preset_value SILK[] = {
    {"density", 0.083, "measured: charmeuse (Clyde, Teran and Tamstorf, SCA 2017)"},
    {"thickness", 0.00018, "measured: the same charmeuse"},
    {"stretch", 1280, "fitted: the mean of 774 and 1790, the Codim-IPC simulator's values for its two threads"},
    {"shear", 51.3, "fitted: Codim-IPC's value for it"},
    {"bend", 1.9e-6, "estimate: 4.2e-6, measured on a silk twill of 0.18 kg/m² (Singh 2021), scaled by mass"},
    {"max_strain", 0.15, "estimate"},
    {"damping", 2, "estimate"},
    {"friction", 0.15, "estimate"},
    {"permittivity", 0.3, "estimate"},
    {"leak_strain", 0.08, "estimate"},
    {"leak_permittivity", 0.3, "estimate"},
    {"absorbency", 0.1, "estimate: a little over its own mass"},
    {"wicking", 5e-6, "estimate"},
    {0},
};

static const preset_value DENIM[] = {
    {"density", 0.4, "measured: a twill (Clyde, Teran and Tamstorf, SCA 2017)"},
    {"thickness", 0.00066, "measured: the same twill"},
    {"stretch", 8890,
     "measured: the Kawabata secant, 5.5 % at 490 N/m, of a denim of 0.246 kg/m² (Kumari and Khurana, J. Textiles "
     "2016, 4614168)"},
    {"shear", 122, "measured: Kawabata G of 2.18 gf/(cm deg) (Kumari and Khurana)"},
    {"bend", 2.4e-5,
     "fitted: the top of the range for an 11 oz denim (Wang, O'Brien and Ramamoorthi, ACM Trans. Graph. 30 (4), 2011)"},
    {"max_strain", 0.1, "estimate"},
    {"damping", 4, "estimate"},
    {"friction", 0.3,
     "measured: 0.28 to 0.33 against a probe like a finger (the preprint \"Friction dynamics of denim fabrics with "
     "washing or polishing treatment\")"},
    {"permittivity", 0.08, "estimate: a little over down-proof cotton's 0.01 to 0.06"},
    {"leak_strain", 0.06, "estimate"},
    {"leak_permittivity", 0.1, "estimate"},
    {"absorbency", 0.45, "estimate: a little over its own mass"},
    {"wicking", 5e-6, "estimate"},
    {0},
};

static const preset_value TOWEL[] = {
    {"density", 0.5, "specification: the middle of a maker's range for medium cotton terry, 0.4 to 0.6"},
    {"thickness", 0.003, "estimate"},
    {"stretch", 2000, "estimate"},
    {"shear", 60, "estimate"},
    {"bend", 3e-5, "estimate"},
    {"max_strain", 0.2, "estimate"},
    {"damping", 6, "estimate"},
    {"friction", 0.7, "estimate"},
    {"permittivity", 1, "estimate, after needle-punched geotextiles, 0.5 to 5"},
    {"leak_strain", 0.1, "estimate"},
    {"leak_permittivity", 0.5, "estimate"},
    {"absorbency", 1.5,
     "derived: 3 times its mass, the top of the 1.43 to 3.01 measured on unfinished terry (Petrulyte and Baltakyte, "
     "\"Static water absorption in fabrics of different pile height\")"},
    {"wicking", 2e-5, "estimate"},
    {0},
};

static const preset_value CHEESECLOTH[] = {
    {"density", 0.025, "specification: the absorbent gauze of the Red Cross catalogue, 0.023 to 0.028"},
    {"thickness", 0.0002, "estimate"},
    {"stretch", 700, "estimate: cotton's, scaled by mass"},
    {"shear", 2, "estimate"},
    {"bend", 5e-7, "estimate"},
    {"max_strain", 0.15, "estimate"},
    {"damping", 4, "estimate"},
    {"friction", 0.4, "estimate"},
    {"permittivity", 8, "estimate: more open than needle-punched geotextiles, 0.5 to 5"},
    {"leak_strain", 0.08, "estimate"},
    {"leak_permittivity", 4, "estimate"},
    {"absorbency", 0.1, "estimate: 4 times its mass, with the water that bridges its holes"},
    {"wicking", 1e-5, "estimate"},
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
    {0},
};

/* NULL if the material names none that exists. The first is the default. */
static const field_choice *preset_of(const cJSON *material) {
    const cJSON *name = json_member(material, "preset");
    if (!name) return cJSON_IsObject(material) ? &PRESETS[0] : NULL;
    return cJSON_IsString(name) ? field_find_choice(PRESETS, name->valuestring) : NULL;
}

static double value_in(const field_choice *choice, const char *key) {
    for (const preset_value *row = choice ? choice->preset : NULL; row && row->key; row++)
        if (strcmp(row->key, key) == 0) return row->value;
    return NAN;
}

double presets_value(const cJSON *object, const char *key) { return value_in(preset_of(object), key); }

static const cJSON *first_cloth(const cJSON *tree) {
    const cJSON *cloths = json_member(tree, "cloths");
    return cloths && cJSON_IsObject(cloths) ? cloths->child : NULL;
}

static bool is_written_out(const cJSON *material, const field_choice *own) {
    for (const preset_value *row = own->preset; row->key; row++)
        if (!json_member(material, row->key)) return false;
    return true;
}

bool presets_forget_values(cJSON *tree) {
    bool any = false;
    for (const cJSON *cloth = first_cloth(tree); cloth; cloth = cloth->next) {
        cJSON *material = json_member(cloth, "material");
        const field_choice *own = preset_of(material);
        if (!own || !is_written_out(material, own)) continue;
        for (const preset_value *row = own->preset; row->key; row++) {
            if (cJSON_GetNumberValue(json_member(material, row->key)) != row->value) continue;
            cJSON_DeleteItemFromObjectCaseSensitive(material, row->key);
            any = true;
        }
    }
    return any;
}

static bool overrides(const cJSON *material, const field_choice *own, const field_choice *other) {
    int differing = 0, from_other = 0;
    for (const preset_value *row = own->preset; row->key; row++) {
        const double others = value_in(other, row->key);
        if (others == row->value) continue;
        const cJSON *written = json_member(material, row->key);
        if (!written || cJSON_GetNumberValue(written) == row->value) return false;
        differing++;
        from_other += cJSON_GetNumberValue(written) == others;
    }
    return 2 * from_other > differing;
}

const field_choice *presets_overriding(const cJSON *material) {
    const field_choice *own = preset_of(material);
    for (const field_choice *other = PRESETS; own && other->name; other++)
        if (overrides(material, own, other)) return other;
    return NULL;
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
