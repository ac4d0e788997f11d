/* What the daemon prints on standard output once it is ready. */
#ifndef CLI_WELCOME_H
#define CLI_WELCOME_H

#include "net/access/access.h"

/* `listening` is HOST:PORT. A token is shown only if the daemon made it. */
void welcome_print(FILE *out, const char *listening, const char *data_folder, const access_policy *policy);

#endif
