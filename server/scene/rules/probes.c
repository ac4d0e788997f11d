/* Rules for probes, which are read after the cloths. */
#include "scene/rules/rules.h"

#include "scene/json/json.h"

#include <math.h>
#include <string.h>

/* A point on a side as it was typed may be half a cell out, once that side is rounded to whole cells. */
void rules_pressure_probe(reading *state, cJSON *node, void *target, const place *at) {
    (void)node;
    probe_def *probe = target;
    const domain *box = &state->def->domain;
    if (!state->has_domain || !rules_sound(state, at, "at")) return;
    for (int axis = 0; axis < box->dimensions; axis++) {
        double low = box->origin[axis], high = low + rules_domain_length(box, axis);
        double inside = fmin(fmax(probe->at[axis], low), high);
        if (fabs(inside - probe->at[axis]) > box->cell / 2)
            findings_error(state->found, PLACE_ITEM(PLACE_KEY(at, "at"), axis),
                           "must be in the domain, from %g to %g m, not %g", low, high, probe->at[axis]);
        probe->at[axis] = inside;
    }
}

/* Its point may be anywhere on a vertical that meets the domain. An edit of gravity may turn that away. */
void rules_depth_probe(reading *state, cJSON *node, void *target, const place *at) {
    (void)node;
    const probe_def *probe = target;
    const domain *box = &state->def->domain;
    if (!state->has_domain || !rules_sound(state, at, "at") || !rules_sound(state, NULL, "gravity")) return;
    double down[3], first = -INFINITY, last = INFINITY; /* m along the vertical, within the domain so far */
    world_def_down(state->def, down);
    for (int axis = 0; axis < box->dimensions; axis++) {
        const double low = box->origin[axis], high = low + rules_domain_length(box, axis);
        const double below = low - box->cell / 2 - probe->at[axis], above = high + box->cell / 2 - probe->at[axis];
        if (down[axis] != 0) {
            first = fmax(first, fmin(below / down[axis], above / down[axis]));
            last = fmin(last, fmax(below / down[axis], above / down[axis]));
        } else if (below > 0 || above < 0) {
            (state->accepted ? findings_warn : findings_error)(
                state->found, PLACE_ITEM(PLACE_KEY(at, "at"), axis),
                "must be in the domain, from %g to %g m, not %g: depth is measured along gravity", low, high,
                probe->at[axis]);
        }
    }
    if (first > last)
        (state->accepted ? findings_warn : findings_error)(
            state->found, PLACE_KEY(at, "at"),
            "depth is measured along gravity, and that line through this point misses the domain");
}

void rules_volume_probe(reading *state, cJSON *node, void *target, const place *at) {
    (void)node;
    if (rules_is_outside(state, &((const probe_def *)target)->shape, at))
        findings_warn(state->found, PLACE_KEY(at, "shape"), "lies wholly outside the domain, so it always reads 0");
}

void rules_vertex_probe(reading *state, cJSON *node, void *target, const place *at) {
    probe_def *probe = target;
    const world_def *def = state->def;
    if (!rules_sound(state, at, "cloth") || !rules_sound(state, NULL, "cloths")) return;
    const char *name = json_member(node, "cloth")->valuestring;
    while (probe->cloth_index < def->cloth_count && strcmp(def->cloths[probe->cloth_index].name, name) != 0)
        probe->cloth_index++;
    if (probe->cloth_index == def->cloth_count) {
        findings_error(state->found, PLACE_KEY(at, "cloth"), "the scene has no cloth named \"%s\"",
                       excerpt_of(name).text);
        return;
    }
    rules_check_vertex(state, &def->cloths[probe->cloth_index], probe->vertex, PLACE_KEY(at, "index"));
}
