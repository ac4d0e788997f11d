#include "net/access/access.h"

#include "net/access/address.h"
#include "net/access/peer.h"

#include <string.h>
#include <unistd.h>

enum { HOST_SIZE = 264 };

static const char TOKEN_FILE[] = "drench-token";

/* HOST or HOST:PORT, in characters that are safe in a URL. */
static bool parse_host(const char *text, address *out) {
    size_t length = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._:[]");
    return length < HOST_SIZE && text[length] == '\0' && address_parse(text, out) && out->host_length > 0;
}

/* What follows http:// or https://, or else NULL. */
static const char *after_scheme(const char *url) {
    if (strncasecmp(url, "http://", 7) == 0) return url + 7;
    return strncasecmp(url, "https://", 8) == 0 ? url + 8 : NULL;
}

/* ---- Building ---- */

static drench_status append(char list[ACCESS_LIST_SIZE], const char *word, int length, fault *why) {
    size_t used = strlen(list);
    if (snprintf(list + used, ACCESS_LIST_SIZE - used, "%.*s,", length, word) < (int)(ACCESS_LIST_SIZE - used))
        return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID, "the allowed hosts or origins pass the limit of %d bytes", ACCESS_LIST_SIZE);
}

static drench_status allow_host(access_policy *policy, const char *host, fault *why) {
    address named = {.host_length = 1};
    if (strcmp(host, "*") != 0 && !parse_host(host, &named))
        return fault_set(why, DRENCH_INVALID, "--allow-host takes a name such as sim.example.org, not \"%s\"", host);
    return append(policy->hosts, host, named.host_length, why);
}

/* Allows a URL's origin, as a browser writes it. Returns its path and writes its host, or returns NULL. */
static const char *allow_origin_of(access_policy *policy, const char *url, char host[HOST_SIZE], fault *why) {
    const char *start = after_scheme(url), *path = start ? strchrnul(start, '/') : NULL;
    address named;
    if (!start || snprintf(host, HOST_SIZE, "%.*s", (int)(path - start), start) >= HOST_SIZE ||
        !parse_host(host, &named))
        return NULL;
    bool is_usual_port = named.port == (start - url == 8 ? 443 : 80);
    const char *end = is_usual_port ? start + named.host_length : path;
    return append(policy->origins, url, (int)(end - url), why) == DRENCH_OK ? path : NULL;
}

static drench_status allow_origin(access_policy *policy, const char *origin, fault *why) {
    if (strcmp(origin, "*") == 0) return append(policy->origins, origin, 1, why);
    fault_set(why, DRENCH_INVALID, "--allow-origin takes an origin such as https://example.org:3000, not \"%s\"",
              origin);
    const char *path = allow_origin_of(policy, origin, (char[HOST_SIZE]){0}, why);
    return path && (!*path || strcmp(path, "/") == 0) ? DRENCH_OK : DRENCH_INVALID;
}

static drench_status allow_each(access_policy *policy, const char *list,
                                drench_status (*allow)(access_policy *, const char *, fault *), fault *why) {
    drench_status status = DRENCH_OK;
    for (size_t length; status == DRENCH_OK && (length = http_next_word(&list)) > 0; list += length) {
        char word[HTTP_URL_SIZE];
        (void)snprintf(word, sizeof word, "%.*s", (int)length, list);
        status = allow(policy, word, why);
    }
    return status;
}

drench_status access_allow_hosts(access_policy *policy, const char *hosts, fault *why) {
    return allow_each(policy, hosts, allow_host, why);
}

drench_status access_allow_origins(access_policy *policy, const char *origins, fault *why) {
    return allow_each(policy, origins, allow_origin, why);
}

drench_status access_set_public_url(access_policy *policy, const char *url, fault *why) {
    fault_set(why, DRENCH_INVALID, "--public-url takes a URL such as https://example.org/drench/, not \"%.200s\"", url);
    char host[HOST_SIZE];
    const char *path = allow_origin_of(policy, url, host, why);
    if (!path || path[strcspn(path, "?# \t\r\n\"<>")] != '\0') return DRENCH_INVALID;
    const char *ending = url[strlen(url) - 1] == '/' ? "" : "/";
    if (snprintf(policy->public_url, HTTP_URL_SIZE, "%s%s", url, ending) >= HTTP_URL_SIZE) return DRENCH_INVALID;
    return allow_host(policy, host, why);
}

drench_status access_set_listener(access_policy *policy, const char *listen, const char *token, fault *why) {
    address place;
    policy->is_beyond_loopback = !address_parse(listen, &place) || !place.is_loopback;
    return token ? token_accept(token, policy->token, why) : DRENCH_OK;
}

/* A proxy, and a browser that any page may direct at us, connect as one user on behalf of everybody. */
static bool serves_the_world(const access_policy *policy) {
    return policy->is_beyond_loopback || *policy->public_url || http_lists(policy->hosts, "*") ||
           http_lists(policy->origins, "*");
}

drench_status access_settle(access_policy *policy, const char *data_folder, fault *why) {
    if (*policy->token || (!policy->wants_token && !serves_the_world(policy) && peer_can_tell_users()))
        return DRENCH_OK;
    drench_status status = folder_join(policy->token_file, data_folder, TOKEN_FILE, why);
    return status == DRENCH_OK ? token_keep(policy->token_file, policy->token, why) : status;
}

/* ---- Requests ---- */

static bool is_allowed(const char *list, const char *word) { return http_lists(list, "*") || http_lists(list, word); }

/* Beyond loopback the daemon cannot know its names, and the token keeps strangers out. */
static bool knows_host(const access_policy *policy, const char *host) {
    address named;
    if (!parse_host(host, &named)) return false;
    char name[HOST_SIZE];
    (void)snprintf(name, sizeof name, "%.*s", named.host_length, host);
    return named.is_loopback || policy->is_beyond_loopback || is_allowed(policy->hosts, name);
}

/* A page can send requests to any loopback port, and the browser then names it in Origin. It can also point its own
 * host name at 127.0.0.1, and then that name is in Host. Behind a proxy that adds TLS, our own origin is https. */
bool access_allows(const access_policy *policy, http_request *request, http_reply *refusal) {
    if (!knows_host(policy, request->host)) {
        *refusal = http_problem(403,
                                "the Host \"%.100s\" is not this machine: use localhost, 127.0.0.1 or [::1], or start "
                                "the daemon with --allow-host",
                                request->host);
        return false;
    }
    const char *origin = request->origin, *origin_host = origin ? after_scheme(origin) : NULL;
    bool is_foreign = origin && !(origin_host && strcasecmp(origin_host, request->host) == 0);
    if (is_foreign && !is_allowed(policy->origins, origin)) {
        *refusal = http_problem(
            403, "a page from the Origin \"%.100s\" may not use this daemon, unless --allow-origin names it", origin);
        return false;
    }
    request->is_cross_origin = is_foreign;
    if (*policy->public_url)
        memcpy(request->root, policy->public_url, sizeof request->root);
    else
        (void)snprintf(request->root, sizeof request->root, "http://%s/", request->host);
    return true;
}

static http_reply refuse_stranger(const char *cause) {
    return http_problem(403,
                        "this daemon has no token, so it serves only the user who started it and root, and %s. To "
                        "share it, start it with a token in DRENCH_TOKEN, or with --require-token to have one made; "
                        "clients then send \"Authorization: Bearer TOKEN\"",
                        cause);
}

static bool is_own_user(const http_request *request, http_reply *refusal) {
    uid_t user = 0;
    fault why;
    drench_status status = peer_find_user(request->socket, &user, &why);
    if (status == DRENCH_NOT_FOUND)
        *refusal = refuse_stranger(why.message);
    else if (status != DRENCH_OK)
        *refusal = http_problem(503, "%s", why.message);
    else if (user != 0 && user != geteuid())
        *refusal = refuse_stranger("this request is from another user");
    else if (request->is_forwarded)
        *refusal = refuse_stranger("a proxy has forwarded this request for someone unknown");
    else
        return true;
    return false;
}

bool access_authorizes(const access_policy *policy, const http_request *request, http_reply *refusal) {
    if (!*policy->token) return is_own_user(request, refusal);
    token_verdict verdict = token_judge(policy->token, request);
    if (verdict == TOKEN_RIGHT) return true;
    http_reply problem = verdict == TOKEN_WRONG
                             ? http_problem(401, "the token is wrong")
                             : http_problem(401, "this daemon needs its token: send \"Authorization: Bearer TOKEN\"");
    *refusal = http_with_header(problem, "WWW-Authenticate", "Bearer realm=\"drench\"");
    return false;
}

bool access_key_fits(const http_request *request, const char *key, http_reply *refusal) {
    session *named = registry_find(request->sessions, request->id);
    bool fits = named && token_matches(session_manifest(named)->embed_key, key, strlen(key));
    session_release(named);
    if (!fits) *refusal = http_problem(403, "the key is wrong, or its session has been deleted");
    return fits;
}
