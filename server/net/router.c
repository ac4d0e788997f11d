#include "net/router.h"

#include "net/access/access.h"
#include "net/http/conditions.h"

#include <string.h>

/* Fills in the request's `id` and `name`. */
static bool path_matches(const route *candidate, http_request *request) {
    const char *pattern = candidate->pattern, *path = request->path;
    request->id[0] = request->name[0] = '\0';
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++) return false;
            continue;
        }
        size_t length = strcspn(path, "/");
        if (length == 0 || length >= HTTP_MAX_SEGMENT) return false;
        char *word = strncmp(pattern, "{id}", 4) == 0 ? request->id : request->name;
        memcpy(word, path, length);
        word[length] = '\0';
        path += length;
        pattern = strchr(pattern, '}') + 1;
    }
    return *path == '\0' && (!candidate->exists || candidate->exists(request->name));
}

static http_reply refuse_unmatched(http_request *request) {
    char allowed[64] = "";
    for (const route *candidate = ROUTES; candidate->method; candidate++) {
        if (!path_matches(candidate, request) || strstr(allowed, candidate->method)) continue;
        size_t used = strlen(allowed);
        (void)snprintf(allowed + used, sizeof allowed - used, "%s%s%s", used ? ", " : "", candidate->method,
                       strcmp(candidate->method, "GET") == 0 ? ", HEAD" : "");
    }
    if (!*allowed)
        return http_problem(404, "there is nothing at %.200s; /v1/openapi.json lists the routes", request->path);
    return http_with_header(http_problem(405, "%.200s takes %s, not %.20s", request->path, allowed, request->method),
                            "Allow", allowed);
}

static const route *find_route(http_request *request) {
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    for (const route *row = ROUTES; row->method; row++)
        if (strcmp(row->method, method) == 0 && path_matches(row, request)) return row;
    return NULL;
}

/* A browser gets the embed page even with a refusal, so that another site's frame says why it has no picture. */
static bool passes_with_key(const http_request *request, const char *key, http_reply *refusal) {
    if (access_key_fits(request, key, refusal)) return true;
    if (request->matched->handle != builtin_embed_page || !http_lists(request->accept, "text/html")) return false;
    const unsigned status = refusal->status;
    http_reply_discard(refusal);
    *refusal = builtin_embed_page(request);
    refusal->status = status;
    return false;
}

static bool may_pass(const access_policy *policy, const http_request *request, http_reply *refusal) {
    const route *found = request->matched;
    const char *key = found && found->shows_session ? query_value(request, "key") : NULL;
    if (key) return passes_with_key(request, key, refusal);
    return (found && found->is_open) || access_authorizes(policy, request, refusal);
}

/* Only assets have tags, so elsewhere a condition can ask no more than whether the target exists. */
static bool conditions_allow(const http_request *request, http_reply *refusal) {
    if (!conditions_are_sound(request, refusal)) return false;
    if (request->matched->has_tags || strcmp(request->matched->method, "GET") == 0 ||
        conditions_judge(request, (conditions_target){.exists = true}) == CONDITIONS_HOLD)
        return true;
    *refusal =
        http_problem(412, "nothing was done: only assets have an ETag, so send no If-Match or If-None-Match here");
    return false;
}

bool router_accepts(const access_policy *policy, http_request *request, http_reply *refusal) {
    const route *found = request->matched = find_route(request);
    if (!access_allows(policy, request, refusal)) return false;
    if (request->is_cross_origin && request->preflight_method) { /* a browser sends it without the token */
        *refusal = (http_reply){.status = 204};
        return false;
    }
    if (!may_pass(policy, request, refusal)) return false;
    if (found) return query_check(request, found->query, refusal) && conditions_allow(request, refusal);
    *refusal = refuse_unmatched(request);
    return false;
}

http_reply router_answer(http_request *request) {
    http_reply reply;
    if (*request->id) {
        request->subject = registry_find(request->sessions, request->id);
        if (!request->subject && waiting_run_answers(request, &reply)) return reply;
        if (!request->subject) request->subject = registry_find(request->sessions, request->id);
        if (!request->subject) return http_problem(404, "there is no session \"%s\"", request->id);
    }
    bool is_of_job = request->subject && *session_manifest(request->subject)->job;
    if (!is_of_job || !control_refuses_for_job(request, &reply)) reply = request->matched->handle(request);
    session_release(request->subject);
    request->subject = NULL;
    return reply;
}
