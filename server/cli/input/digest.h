/* Mesh files known by their bytes. A digest is a SHA-1 in hexadecimal, and `digests` is {NAME: digest}. */
#ifndef CLI_INPUT_DIGEST_H
#define CLI_INPUT_DIGEST_H

#include "scene/scene.h"

/* Adds those of the scene's files that it lacks. */
drench_status digest_add_files(cJSON *digests, const scene *parsed, fault *why);

/* Whether `digests` has these very bytes under that name. */
bool digest_matches(const cJSON *digests, const char *name, const attachment *file);

#endif
