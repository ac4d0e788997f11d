#include "support/scene_reference.h"

#include "scene/json/json.h"
#include "scene/reader/presets.h"

#include <assert.h>

enum { MOST = 64 };

typedef struct {
    FILE *out;
    const field_group *groups[MOST]; /* in the order that they were first linked to */
    int group_count;
} page;

static void link_to(page *to, const field_group *group) {
    fprintf(to->out, "[%s](#%s)", group->name, group->name);
    for (int i = 0; i < to->group_count; i++)
        if (to->groups[i] == group) return;
    assert(to->group_count < MOST);
    to->groups[to->group_count++] = group;
}

static void write_choices(page *to, const field_choice *choices) {
    const char *separator = "";
    for (const field_choice *choice = choices; choice->name; choice++) {
        fputs(separator, to->out);
        separator = ", ";
        if (choice->members)
            link_to(to, choice->members);
        else
            fprintf(to->out, "`%s`", choice->name);
    }
}

static void write_value(page *to, const field *row);

static void write_collection(page *to, const field *row) {
    if (row->length)
        fprintf(to->out, "list of %d: ", row->length);
    else if (row->type == FIELD_NAMED)
        fprintf(to->out, "up to %.0f by name: ", row->max);
    else
        fprintf(to->out, "list of %.0f to %.0f: ", row->min, row->max);
    write_value(to, row->item);
}

static void write_value(page *to, const field *row) {
    static const char *const OPENINGS[FIELD_NAMED + 1] = {[FIELD_INTEGER] = "integer ",
                                                          [FIELD_LONG] = "integer ",
                                                          [FIELD_VECTOR] = "vector, ",
                                                          [FIELD_ROTATION] = "rotation, ",
                                                          [FIELD_COLOR] = "`\"#rrggbb\"`",
                                                          [FIELD_ANY] = "any JSON",
                                                          [FIELD_PAIR] = "number or [warp, weft], ",
                                                          [FIELD_FLAGS] = "list of ",
                                                          [FIELD_BOOLEAN] = "`true`, `false`",
                                                          [FIELD_OVERRIDE] = "`true`, `false`, `\"auto\"`"};
    if (OPENINGS[row->type]) fputs(OPENINGS[row->type], to->out);
    if (row->members)
        link_to(to, row->members);
    else if (row->choices)
        write_choices(to, row->choices);
    else if (row->item)
        write_collection(to, row);
    else if (row->type == FIELD_TEXT)
        fprintf(to->out, "text, up to %.0f characters", row->max);
    else if (row->type != FIELD_BOOLEAN && row->type != FIELD_OVERRIDE && row->type != FIELD_COLOR &&
             row->type != FIELD_ANY)
        fputs(field_range(row).text, to->out);
}

static void write_default(FILE *out, const field *row) {
    if (row->required)
        fputs("**required**", out);
    else if (row->fallback)
        fprintf(out, "`%s`", row->fallback);
    else if (row->if_omitted)
        fputs(row->if_omitted, out);
    if (row->fallback_2d) fprintf(out, "; `%s` in 2D", row->fallback_2d);
}

static void write_group(page *to, const field_group *group) {
    fprintf(to->out, "\n### %s\n\n", group->name);
    phrase alternatives = field_keys(group, true);
    if (alternatives.text[0]) fprintf(to->out, "Give exactly one of: %s.\n\n", alternatives.text);
    fputs("| key | value | default | meaning |\n| --- | --- | --- | --- |\n", to->out);
    for (const field *row = group->fields; row->key; row++) {
        fprintf(to->out, "| `%s` | ", row->key);
        write_value(to, row);
        fputs(" | ", to->out);
        write_default(to->out, row);
        fprintf(to->out, " | %s |\n", row->about);
    }
}

static void write_presets(FILE *out) {
    fputs("\n## Presets\n\nMeasurements and specifications are quoted from published copies, not from the original "
          "papers. "
          "An estimate\nhas no measurement behind it: override it if you have one.\n",
          out);
    for (const field_choice *choice = PRESETS; choice->name; choice++) {
        fprintf(out, "\n### %s\n\n%s\n\n| key | value | basis |\n| --- | --- | --- |\n", choice->name, choice->about);
        for (const preset_value *row = choice->preset; row->key; row++)
            if (row->weft)
                fprintf(out, "| `%s` | [%s, %s] | %s |\n", row->key, decimal_of(row->value).text,
                        decimal_of(row->weft).text, row->basis);
            else
                fprintf(out, "| `%s` | %s | %s |\n", row->key, decimal_of(row->value).text, row->basis);
    }
}

void reference_write(FILE *out) {
    page to = {.out = out, .groups = {FIELD_SCENE.members}, .group_count = 1};
    fputs("\n## Keys\n", out);
    for (int i = 0; i < to.group_count; i++) write_group(&to, to.groups[i]);
    write_presets(out);
}
