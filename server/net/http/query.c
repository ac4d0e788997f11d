#include "net/http/query.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LIST_SIZE = 128 };

int64_t query_parse_number(const char *text) {
    if (*text == '\0' || text[strspn(text, "0123456789")] != '\0') return -1;
    int64_t number = strtoll(text, NULL, 10);
    return number <= QUERY_MAX_NUMBER ? number : -1;
}

static const http_parameter *find_parameter(const http_request *request, const char *name) {
    for (int i = 0; i < request->query_count && i < HTTP_MAX_PARAMETERS; i++)
        if (strcmp(request->query[i].name, name) == 0) return &request->query[i];
    return NULL;
}

const char *query_value(const http_request *request, const char *name) {
    const http_parameter *given = find_parameter(request, name);
    return given ? given->value : NULL;
}

bool query_is(const http_request *request, const char *name, const char *value) {
    const char *given = query_value(request, name);
    return given && strcmp(given, value) == 0;
}

int64_t query_number(const http_request *request, const char *name, int64_t fallback) {
    const char *given = query_value(request, name);
    return given ? query_parse_number(given) : fallback;
}

static void append_word(char list[LIST_SIZE], const char *word) {
    size_t used = strlen(list);
    (void)snprintf(list + used, LIST_SIZE - used, "%s%s", used ? ", " : "", word);
}

static drench_status check_value(const query_rule *rule, const char *value, fault *why) {
    if (rule->is_text) return DRENCH_OK;
    if (!rule->choices) {
        int64_t number = query_parse_number(value);
        if (number >= rule->low && number <= rule->high) return DRENCH_OK;
        return fault_set(why, DRENCH_INVALID,
                         "%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%.64s\"", rule->name,
                         rule->low, rule->high, value);
    }
    char choices[LIST_SIZE] = "";
    for (const char *const *choice = rule->choices; *choice; choice++) {
        if (strcmp(value, *choice) == 0) return DRENCH_OK;
        append_word(choices, *choice);
    }
    return fault_set(why, DRENCH_INVALID, "%s cannot be \"%.64s\"; it takes: %s", rule->name, value, choices);
}

static drench_status check_parameter(const http_request *request, const http_parameter *given, const query_rule *rules,
                                     fault *why) {
    if (find_parameter(request, given->name) != given)
        return fault_set(why, DRENCH_INVALID, "the query parameter %s is given twice", given->name);
    char known[LIST_SIZE] = "";
    for (const query_rule *rule = rules; rule && rule->name; rule++) {
        if (strcmp(rule->name, given->name) == 0) return check_value(rule, given->value, why);
        append_word(known, rule->name);
    }
    return fault_set(why, DRENCH_INVALID, "unknown query parameter \"%.64s\"; this route takes: %s", given->name,
                     *known ? known : "none");
}

bool query_check(const http_request *request, const query_rule *rules, http_reply *refusal) {
    fault why = {0};
    if (request->query_count > HTTP_MAX_PARAMETERS)
        fault_set(&why, DRENCH_INVALID, "the query has more than %d parameters", HTTP_MAX_PARAMETERS);
    for (int i = 0; why.status == DRENCH_OK && i < request->query_count; i++)
        check_parameter(request, &request->query[i], rules, &why);
    if (why.status != DRENCH_OK) *refusal = http_problem(400, "%s", why.message);
    return why.status == DRENCH_OK;
}
