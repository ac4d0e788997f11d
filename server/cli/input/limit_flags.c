#include "cli/input/limit_flags.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool limit_flags_read_scene(const cli_arguments *arguments, scene_limits *out) {
    return cli_integer(arguments, "--max-cells", 1, LIMITS_MAX_CELLS, &out->cells) &&
           cli_integer(arguments, "--max-particles", 1, LIMITS_MAX_PARTICLES, &out->particles) &&
           cli_integer(arguments, "--max-cloth-vertices", 1, LIMITS_MAX_CLOTH_VERTICES, &out->cloth_vertices) &&
           cli_integer(arguments, "--max-nesting", LIMITS_LEAST_NESTING, JSON_MAX_DEPTH, &out->nesting);
}

/* As GNU's tools read them: K and KiB are 1024, and kB is 1000. NAN for anything else. */
static double bytes_in(const char *unit) {
    static const char PREFIXES[] = "KMGT";
    if (!*unit || strcasecmp(unit, "B") == 0) return 1;
    const char *prefix = strchr(PREFIXES, toupper((unsigned char)*unit)), *rest = unit + 1;
    if (!prefix) return NAN;
    double power = (double)(prefix - PREFIXES + 1);
    if (strcasecmp(rest, "B") == 0) return pow(1000, power);
    return !*rest || strcasecmp(rest, "i") == 0 || strcasecmp(rest, "iB") == 0 ? pow(1024, power) : NAN;
}

bool limit_flags_read_bytes(const cli_arguments *arguments, const char *flag, double most, double *out) {
    const char *text = cli_value(arguments, flag);
    if (!text) return true;
    char *end = NULL, unit[8] = "", extra = 0;
    double bytes = strtod(text, &end);
    bytes = sscanf(end, "%7s %c", unit, &extra) < 2 ? floor(bytes * bytes_in(unit)) : NAN;
    if (bytes >= 1 && bytes <= most) {
        *out = bytes;
        return true;
    }
    cli_fail(CLI_BAD_INPUT, "%s must be a size such as 500MB or 2GiB, from 1 byte to %.0f MiB, not \"%s\"", flag,
             most / (1 << 20), text);
    return false;
}
