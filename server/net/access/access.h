/* Who may use the daemon: which users, under which host names, from which web pages, and with what token. */
#ifndef NET_ACCESS_ACCESS_H
#define NET_ACCESS_ACCESS_H

#include "net/access/token.h"

enum { ACCESS_LIST_SIZE = 4096 };

/* Start it zeroed. It does not change once it is settled. */
struct access_policy {
    char token[TOKEN_SIZE];    /* "" to serve only the daemon's own user and root */
    char token_file[PATH_MAX]; /* where the daemon keeps a token that it made itself; or "" */
    bool wants_token;          /* even if nothing else calls for one */
    bool is_beyond_loopback;
    char hosts[ACCESS_LIST_SIZE], origins[ACCESS_LIST_SIZE]; /* separated by commas */
    char public_url[HTTP_URL_SIZE];                          /* with a slash at its end; or "" */
};

/* ---- Building it from what a user typed. DRENCH_INVALID names the flag. ---- */

/* Each takes one, or several separated by commas, or "*" for any. */
drench_status access_allow_hosts(access_policy *policy, const char *hosts, fault *why);
drench_status access_allow_origins(access_policy *policy, const char *origins, fault *why);

/* Where a proxy shows the daemon. Its host and its origin are allowed too. */
drench_status access_set_public_url(access_policy *policy, const char *url, fault *why);

/* `listen` is HOST:PORT, and `token` may be NULL. */
drench_status access_set_listener(access_policy *policy, const char *listen, const char *token, fault *why);

/* The last step. A daemon that was given no token, and cannot go by who its clients are, takes the one that it keeps in
 * its data folder, making it if need be. The caller holds that folder's lock. */
drench_status access_settle(access_policy *policy, const char *data_folder, fault *why);

/* ---- For each request ---- */

/* False, with the refusal, for a request that a foreign web page could have sent. True fills in the request's `root`
 * and `is_cross_origin`. */
bool access_allows(const access_policy *policy, http_request *request, http_reply *refusal);

/* False, with the refusal, if the request lacks the token or, where there is none, comes from another user. */
bool access_authorizes(const access_policy *policy, const http_request *request, http_reply *refusal);

/* The same for a session's embed key, which must be right even if there is no token. */
bool access_key_fits(const http_request *request, const char *key, http_reply *refusal);

#endif
