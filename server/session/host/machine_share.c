#include "session/host/machine_share.h"

#include "base/machine.h"

#include <math.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double shared_bytes; /* of all shares */

machine_share machine_share_begin(void) { return (machine_share){.limit_bytes = machine_memory_bytes()}; }

drench_status machine_share_reserve(void *context, double total_bytes, fault *why) {
    machine_share *share = context;
    pthread_mutex_lock(&lock);
    const double others = shared_bytes - share->bytes;
    if (others + total_bytes <= share->limit_bytes) shared_bytes = others + (share->bytes = total_bytes);
    pthread_mutex_unlock(&lock);
    if (share->bytes == total_bytes) return DRENCH_OK;
    return fault_set(
        why, DRENCH_NO_MEMORY,
        "the run needs at least %.0f MB, and this machine, or its container or batch job, allows %.0f MB%s",
        ceil(total_bytes / 1e6), share->limit_bytes / 1e6,
        others > 0 ? " for all the runs that go side by side; fewer --threads run fewer at once" : "");
}

void machine_share_end(machine_share *share) {
    pthread_mutex_lock(&lock);
    shared_bytes -= share->bytes;
    share->bytes = 0;
    pthread_mutex_unlock(&lock);
}
