#include "cli/welcome.h"

#include "net/access/address.h"

#include <drench/version.h>
#include <string.h>
#include <unistd.h>

static void print_first_steps(FILE *out, const char *root, bool needs_token) {
    const char *quote = strchr(root, '[') ? "'" : ""; /* a shell would take [::1] for a pattern */
    const char *token = needs_token ? "--oauth2-bearer \"$DRENCH_TOKEN\" " : "";
    (void)fprintf(out, "In another terminal, %spour water into a tarp, and open the \"url\" in the answer:\n\n",
                  needs_token ? "with the token in DRENCH_TOKEN, " : "");
    if (access("scenes/tarp.json", R_OK) == 0)
        (void)fprintf(out, "  curl %s--json @scenes/tarp.json ", token);
    else
        (void)fprintf(out, "  curl %s-s %s%sv1/scenes/tarp%s | curl %s-sS --json @- ", token, quote, root, quote,
                      token);
    (void)fprintf(out, "%s%sv1/sessions%s\n\n", quote, root, quote);
}

/* The token outlasts this run, so a log file that takes it is first closed to other users. */
static void print_token(FILE *out, const access_policy *policy) {
    (void)fprintf(out, "Clients need its token, which it keeps in %s\n\n", policy->token_file);
    if (token_guard_file(fileno(out))) (void)fprintf(out, "  DRENCH_TOKEN=%s\n\n", policy->token);
}

void welcome_print(FILE *out, const char *listening, const char *data_folder, const access_policy *policy) {
    address place;
    address_parse(listening, &place);
    char root[HTTP_URL_SIZE];
    if (place.is_wildcard)
        (void)snprintf(root, sizeof root, "http://localhost:%d/", place.port);
    else
        (void)snprintf(root, sizeof root, "http://%s/", listening);
    (void)fprintf(out, "Drench %s is at %s and keeps its sessions in %s\n\n", DRENCH_VERSION, root, data_folder);
    if (*policy->public_url) (void)fprintf(out, "Others reach it at %s\n\n", policy->public_url);
    if (*policy->token_file) print_token(out, policy);
    print_first_steps(out, root, *policy->token);
    (void)fputs("Ctrl-C stops the daemon.\n", out);
    (void)fflush(out);
}
