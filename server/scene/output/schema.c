/* The field table as a JSON Schema (draft 2020-12). It accepts every scene that this release does, and says all that
 * single rows say; the rules between rows are beyond it. */
#include "scene/json/json.h"
#include "scene/reader/field.h"
#include "scene/scene.h"
#include "scene/text/c_locale.h"

#include <stdio.h>

typedef struct {
    cJSON *definitions;
    bool ok;
} schema_writer;

static void describe(schema_writer *writer, cJSON *schema, const field *row);

static cJSON *add_object(schema_writer *writer, cJSON *parent, const char *key) {
    return json_add(parent, key, cJSON_CreateObject(), &writer->ok);
}

static cJSON *add_list(schema_writer *writer, cJSON *parent, const char *key) {
    return json_add(parent, key, cJSON_CreateArray(), &writer->ok);
}

static void add_text(schema_writer *writer, cJSON *parent, const char *key, const char *text) {
    json_add(parent, key, cJSON_CreateString(text), &writer->ok);
}

static void add_number(schema_writer *writer, cJSON *parent, const char *key, double value) {
    json_add(parent, key, cJSON_CreateNumber(value), &writer->ok);
}

static void describe_number(schema_writer *writer, cJSON *schema, const field *row) {
    add_text(writer, schema, "type", row->type == FIELD_INTEGER || row->type == FIELD_LONG ? "integer" : "number");
    add_number(writer, schema, row->above_min ? "exclusiveMinimum" : "minimum", row->min);
    add_number(writer, schema, "maximum", row->max);
}

/* Returns the schema of its items, to be filled in. */
static cJSON *describe_array(schema_writer *writer, cJSON *schema, double fewest, double most) {
    add_text(writer, schema, "type", "array");
    add_number(writer, schema, "minItems", fewest);
    add_number(writer, schema, "maxItems", most);
    return add_object(writer, schema, "items");
}

static void describe_vector(schema_writer *writer, cJSON *schema, const field *row) {
    if (row->type == FIELD_VECTOR) {
        describe_number(writer, describe_array(writer, schema, 2, 3), row);
        return;
    }
    cJSON *forms = add_list(writer, schema, "oneOf");
    const int length = row->type == FIELD_PAIR ? 2 : 3;
    describe_number(writer, describe_array(writer, add_object(writer, forms, NULL), length, length), row);
    describe_number(writer, add_object(writer, forms, NULL), row);
}

static void describe_choices(schema_writer *writer, cJSON *schema, const field_choice *choices) {
    cJSON *names = add_list(writer, schema, "enum");
    for (const field_choice *choice = choices; choice->name; choice++) add_text(writer, names, NULL, choice->name);
}

static void add_property(schema_writer *writer, cJSON *properties, const field *row) {
    cJSON *schema = add_object(writer, properties, row->key);
    phrase about;
    (void)snprintf(about.text, sizeof about.text, row->unit ? "%s (%s)" : "%s", row->about, row->unit);
    add_text(writer, schema, "description", about.text);
    describe(writer, schema, row);
    if (row->fallback && !row->required) json_add(schema, "default", json_parse(row->fallback), &writer->ok);
}

/* The list under `key`, which is made when it is first needed. */
static cJSON *list_at(schema_writer *writer, cJSON *schema, const char *key) {
    cJSON *list = json_member(schema, key);
    return list ? list : add_list(writer, schema, key);
}

/* `type` names the variant that these members belong to, or is NULL. */
static void describe_members(schema_writer *writer, cJSON *schema, const field_group *group, const char *type) {
    add_text(writer, schema, "type", "object");
    cJSON *properties = add_object(writer, schema, "properties");
    if (type) {
        add_text(writer, add_object(writer, properties, FIELD_VARIANT_KEY), "const", type);
        add_text(writer, list_at(writer, schema, "required"), NULL, FIELD_VARIANT_KEY);
    }
    for (const field *row = group->fields; row->key; row++) {
        add_property(writer, properties, row);
        if (!row->required && !row->alternative) continue;
        cJSON *demand = row->required ? schema : add_object(writer, list_at(writer, schema, "oneOf"), NULL);
        add_text(writer, list_at(writer, demand, "required"), NULL, row->key);
        /* Strict validators want a required key declared beside the demand. */
        if (!row->required) add_object(writer, add_object(writer, demand, "properties"), row->key);
    }
    add_property(writer, properties, &FIELD_DESCRIPTION);
    json_add(schema, "additionalProperties", cJSON_CreateFalse(), &writer->ok);
}

static void refer_to(schema_writer *writer, cJSON *schema, const field_group *group, const char *type) {
    const char *name = type ? type : group->name;
    phrase reference;
    (void)snprintf(reference.text, sizeof reference.text, "#/$defs/%s", name);
    add_text(writer, schema, "$ref", reference.text);
    if (!json_member(writer->definitions, name))
        describe_members(writer, add_object(writer, writer->definitions, name), group, type);
}

static void describe_object(schema_writer *writer, cJSON *schema, const field_group *group) {
    if (group->shorthand) {
        cJSON *forms = add_list(writer, schema, "oneOf");
        describe(writer, add_object(writer, forms, NULL), field_find(group, group->shorthand));
        schema = add_object(writer, forms, NULL);
    }
    refer_to(writer, schema, group, NULL);
}

static void describe_variant(schema_writer *writer, cJSON *schema, const field_choice *choices) {
    cJSON *forms = add_list(writer, schema, "oneOf");
    for (const field_choice *choice = choices; choice->name; choice++)
        refer_to(writer, add_object(writer, forms, NULL), choice->members, choice->name);
}

static void describe_named(schema_writer *writer, cJSON *schema, const field *row) {
    add_text(writer, schema, "type", "object");
    add_number(writer, schema, "maxProperties", row->max);
    add_text(writer, add_object(writer, schema, "propertyNames"), "pattern", "^[A-Za-z0-9_-]{1,64}$");
    describe(writer, add_object(writer, schema, "additionalProperties"), row->item);
}

static void describe(schema_writer *writer, cJSON *schema, const field *row) {
    switch (row->type) {
    case FIELD_NUMBER:
    case FIELD_INTEGER:
    case FIELD_LONG:
        describe_number(writer, schema, row);
        break;
    case FIELD_PAIR:
    case FIELD_VECTOR:
    case FIELD_ROTATION:
        describe_vector(writer, schema, row);
        break;
    case FIELD_TEXT:
        add_text(writer, schema, "type", "string");
        add_number(writer, schema, "maxLength", row->max);
        break;
    case FIELD_COLOR:
        add_text(writer, schema, "type", "string");
        add_text(writer, schema, "pattern", "^#[0-9A-Fa-f]{6}$");
        break;
    case FIELD_BOOLEAN:
        add_text(writer, schema, "type", "boolean");
        break;
    case FIELD_OVERRIDE:
        json_add(schema, "enum", json_parse("[true,false,\"" FIELD_AUTO "\"]"), &writer->ok);
        break;
    case FIELD_ANY:
        break;
    case FIELD_CHOICE:
        describe_choices(writer, schema, row->choices);
        break;
    case FIELD_FLAGS:
        add_text(writer, schema, "type", "array");
        describe_choices(writer, add_object(writer, schema, "items"), row->choices);
        break;
    case FIELD_OBJECT:
        describe_object(writer, schema, row->members);
        break;
    case FIELD_VARIANT:
        describe_variant(writer, schema, row->choices);
        break;
    case FIELD_LIST:
        describe(
            writer,
            describe_array(writer, schema, row->length ? row->length : row->min, row->length ? row->length : row->max),
            row->item);
        break;
    case FIELD_NAMED:
        describe_named(writer, schema, row);
        break;
    }
}

char *scene_schema_json(void) {
    locale_t before = c_locale_enter();
    schema_writer writer = {.definitions = cJSON_CreateObject(), .ok = true};
    cJSON *root = cJSON_CreateObject();
    add_text(&writer, root, "$schema", "https://json-schema.org/draft/2020-12/schema");
    add_text(&writer, root, "title", "Drench scene");
    add_text(&writer, root, "description", FIELD_SCENE.about);
    describe_members(&writer, root, FIELD_SCENE.members, NULL);
    json_add(root, "$defs", writer.definitions, &writer.ok);
    char *text = writer.ok ? json_print(root, true) : NULL;
    cJSON_Delete(root);
    c_locale_restore(before);
    return text;
}
