#include "scene/file_chain.h"

static drench_status load(const void *context, const char *name, size_t most, attachment *out, fault *why) {
    const file_chain *chain = context;
    drench_status status = chain->load_first(chain->context, name, most, out, why);
    if (status != DRENCH_NOT_FOUND || !chain->others) return status;
    return chain->others->load(chain->others->context, name, most, out, why);
}

scene_files file_chain_source(const file_chain *chain) {
    return (scene_files){load, chain, chain->others ? chain->others->limits : NULL};
}
