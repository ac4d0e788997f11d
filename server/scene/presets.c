#include "scene/presets.h"

#include "scene/json.h"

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

double presets_value(const cJSON *object, const char *key) {
    const char *name = cJSON_GetStringValue(json_member(object, "preset"));
    const field_choice *choice = name ? field_find_choice(PRESETS, name) : NULL;
    for (const preset_value *row = choice ? choice->preset : NULL; row && row->key; row++)
        if (strcmp(row->key, key) == 0) return row->value;
    return NAN;
}
