/* api/openapi.json describes the route table and the session object: no less, and no more. */
#include "net/http/session_json.h"
#include "net/routes/routes.h"
#include "support/workspace.h"

#include <ctype.h>
#include <stdlib.h>

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static int read_document(void **state) {
    char *text = workspace_read("api/openapi.json", NULL);
    *state = cJSON_Parse(text);
    free(text);
    return *state ? 0 : -1;
}

static int delete_document(void **state) {
    cJSON_Delete(*state);
    return 0;
}

static const cJSON *operation_of(const cJSON *document, const route *row) {
    char method[16] = "";
    for (int i = 0; row->method[i]; i++) method[i] = (char)tolower(row->method[i]);
    return member(member(member(document, "paths"), row->pattern), method);
}

static void the_operations_are_the_built_routes(void **state) {
    int built = 0, described = 0;
    for (const route *row = ROUTES; row->method; row++) {
        const cJSON *operation = operation_of(*state, row);
        if (!operation) fail_msg("%s %s is not described", row->method, row->pattern);
        assert_int_equal(member(operation, "requestBody") != NULL, row->takes_body);
        const cJSON *security = member(operation, "security");
        assert_int_equal(security && !security->child, row->is_open);
        built++;
    }
    for (const cJSON *path = member(*state, "paths")->child; path; path = path->next)
        described += cJSON_GetArraySize(path) - (member(path, "parameters") != NULL);
    assert_int_equal(described, built);
}

static void check_choices(const char *const *choices, const cJSON *schema) {
    cJSON *booleans = cJSON_Parse("[true, false]");
    const cJSON *listed = member(schema, "enum") ? member(schema, "enum") : booleans;
    for (const cJSON *value = listed->child; value; value = value->next, choices++) {
        assert_non_null(*choices);
        const char *boolean = cJSON_IsTrue(value) ? "true" : "false";
        assert_string_equal(*choices, cJSON_IsString(value) ? value->valuestring : boolean);
    }
    assert_null(*choices);
    cJSON_Delete(booleans);
}

/* A parameter that several operations share is given once, among the components. */
static const cJSON *follow(const cJSON *document, const cJSON *parameter) {
    const char *reference = cJSON_GetStringValue(member(parameter, "$ref"));
    if (!reference) return parameter;
    return member(member(member(document, "components"), "parameters"), strrchr(reference, '/') + 1);
}

static void check_parameter(const query_rule *rule, const cJSON *parameter) {
    assert_non_null(parameter);
    assert_string_equal(cJSON_GetStringValue(member(parameter, "name")), rule->name);
    const cJSON *schema = member(parameter, "schema"), *maximum = member(schema, "maximum");
    if (rule->choices) {
        check_choices(rule->choices, schema);
    } else if (rule->is_text) {
        assert_string_equal(cJSON_GetStringValue(member(schema, "type")), "string");
    } else {
        assert_int_equal(cJSON_GetNumberValue(member(schema, "minimum")), rule->low);
        assert_int_equal(maximum ? (int64_t)maximum->valuedouble : QUERY_MAX_NUMBER, rule->high);
    }
}

static void the_query_parameters_are_the_built_ones(void **state) {
    for (const route *row = ROUTES; row->method; row++) {
        const cJSON *parameters = member(operation_of(*state, row), "parameters");
        int count = 0;
        for (const query_rule *rule = row->query; rule && rule->name; rule++)
            check_parameter(rule, follow(*state, cJSON_GetArrayItem(parameters, count++)));
        assert_int_equal(cJSON_GetArraySize(parameters), count);
    }
}

static void check_keys(const cJSON *object, const cJSON *schema) {
    for (const cJSON *value = object->child; value; value = value->next)
        if (!member(member(schema, "properties"), value->string)) fail_msg("%s is not described", value->string);
    for (const cJSON *key = member(schema, "required")->child; key; key = key->next)
        if (!member(object, key->valuestring)) fail_msg("%s is required", key->valuestring);
}

static void the_session_object_has_the_described_keys(void **state) {
    const cJSON *schema = member(member(member(*state, "components"), "schemas"), "Session");
    for (int variant = 0; variant < 2; variant++) {
        manifest about = {.fps = 30, .recorded = variant};
        session_status status = {.state = variant ? SESSION_FAILED : SESSION_RUNNING};
        cJSON *object = session_json(&about, &status, "http://localhost/");
        check_keys(object, schema);
        check_keys(member(object, "links"), member(member(schema, "properties"), "links"));
        cJSON_Delete(object);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_operations_are_the_built_routes),
        cmocka_unit_test(the_query_parameters_are_the_built_ones),
        cmocka_unit_test(the_session_object_has_the_described_keys),
    };
    return cmocka_run_group_tests(tests, read_document, delete_document);
}
