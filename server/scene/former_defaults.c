/* To change a default or a preset's value, add the old one here for each release that had it, as in
 * {"material", "stretch", "5000", "cotton"}. tests/scene/test_inherit.c fails until then. */
#include "scene/former_defaults.h"

#include <string.h>

static const former_default OF_0_4_0[] = {
    {.group = "liquid", .key = "surface_tension", .json = "0"},
    {0},
};

const former_default *former_defaults_of(const char *release) {
    return strcmp(release, "0.4.0") == 0 ? OF_0_4_0 : NULL;
}
