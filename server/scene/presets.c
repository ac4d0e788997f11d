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

const field_choice PRESETS[] = {
    {.name = "tarp", .preset = TARP, .about = "A woven polyethylene tarpaulin."},
    {.name = "rubber", .preset = RUBBER, .about = "A thin sheet of natural latex."},
    {.name = "cotton", .unbuilt = "wet cloth"},
    {.name = "silk", .unbuilt = "wet cloth"},
    {.name = "denim", .unbuilt = "wet cloth"},
    {.name = "towel", .unbuilt = "wet cloth"},
    {.name = "cheesecloth", .unbuilt = "wet cloth"},
    {0},
};

double presets_value(const cJSON *object, const char *key) {
    const char *name = cJSON_GetStringValue(json_member(object, "preset"));
    const field_choice *choice = name ? field_find_choice(PRESETS, name) : NULL;
    for (const preset_value *row = choice ? choice->preset : NULL; row && row->key; row++)
        if (strcmp(row->key, key) == 0) return row->value;
    return NAN;
}
