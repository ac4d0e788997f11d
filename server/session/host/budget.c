#include "session/host/budget.h"

#include "base/machine.h"

#include <errno.h>
#include <math.h>

double budget_default_bytes(void) { return 0.75 * machine_memory_bytes(); }

void budget_init(budget *shared, budget_amounts most) {
    *shared = (budget){.most = most};
    pthread_mutex_init(&shared->lock, NULL);
}

void budget_destroy(budget *shared) { pthread_mutex_destroy(&shared->lock); }

budget_amounts budget_used(budget *shared) {
    pthread_mutex_lock(&shared->lock);
    budget_amounts used = shared->used;
    pthread_mutex_unlock(&shared->lock);
    return used;
}

/* ---- Memory ---- */

drench_status budget_check_run(const budget *shared, double bytes, fault *why) {
    if (bytes <= shared->most.bytes) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID,
                     "the run needs about %.0f MB, and this daemon's memory budget (--max-memory) is %.0f MB; a larger "
                     "domain.cell needs less",
                     bytes / 1e6, shared->most.bytes / 1e6);
}

drench_status budget_check_kept(budget *shared, double bytes, fault *why) {
    pthread_mutex_lock(&shared->lock);
    bool fits = shared->kept_bytes + bytes <= shared->most.bytes;
    pthread_mutex_unlock(&shared->lock);
    if (fits) return DRENCH_OK;
    return fault_set(
        why, DRENCH_NO_MEMORY,
        "sessions that are not recorded hold the whole memory budget (--max-memory) of %.0f MB; delete one",
        shared->most.bytes / 1e6);
}

static void change_share(budget *shared, budget_share *share, budget_share next) {
    shared->used.bytes += next.bytes - share->bytes;
    shared->used.runs += next.runs - share->runs;
    shared->kept_bytes += (next.runs ? 0 : next.bytes) - (share->runs ? 0 : share->bytes);
    *share = next;
}

drench_status budget_admit(budget *shared, double bytes, budget_share *share, fault *why) {
    pthread_mutex_lock(&shared->lock);
    double others = shared->used.bytes - share->bytes;
    bool has_place = share->runs || shared->used.runs < shared->most.runs;
    bool fits = has_place && others + bytes <= shared->most.bytes;
    if (fits) change_share(shared, share, (budget_share){bytes, true});
    pthread_mutex_unlock(&shared->lock);
    if (fits || !why) return fits ? DRENCH_OK : DRENCH_NO_MEMORY;
    if (!has_place)
        return fault_set(why, DRENCH_NO_MEMORY, "the limit of %d running sessions (--max-running) is reached",
                         shared->most.runs);
    if (bytes > shared->most.bytes)
        return fault_set(why, DRENCH_NO_MEMORY,
                         "the run needs more than this daemon's whole memory budget (--max-memory) of %.0f MB",
                         shared->most.bytes / 1e6);
    return fault_set(why, DRENCH_NO_MEMORY,
                     "the run needs about %.0f MB, and other sessions hold %.0f MB of the memory budget (--max-memory) "
                     "of %.0f MB",
                     bytes / 1e6, others / 1e6, shared->most.bytes / 1e6);
}

void budget_settle(budget *shared, budget_share *share, double kept_bytes) {
    pthread_mutex_lock(&shared->lock);
    change_share(shared, share, (budget_share){kept_bytes, false});
    pthread_mutex_unlock(&shared->lock);
}

/* ---- Disk ---- */

static void add(budget *shared, double *total, double bytes) {
    pthread_mutex_lock(&shared->lock);
    *total += bytes;
    pthread_mutex_unlock(&shared->lock);
}

double budget_most_disk(budget *shared) {
    pthread_mutex_lock(&shared->lock);
    double most = shared->most.disk_bytes;
    pthread_mutex_unlock(&shared->lock);
    return most;
}

void budget_fit_disk(budget *shared, double free_bytes) {
    pthread_mutex_lock(&shared->lock);
    shared->most.disk_bytes = shared->used.disk_bytes + floor(BUDGET_DISK_SHARE * free_bytes);
    shared->disk_is_fitted = true;
    pthread_mutex_unlock(&shared->lock);
}

void budget_find_disk(budget *shared, double bytes) {
    pthread_mutex_lock(&shared->lock);
    shared->used.disk_bytes += bytes;
    if (shared->disk_is_fitted) shared->most.disk_bytes += bytes;
    pthread_mutex_unlock(&shared->lock);
}

void budget_count_disk(budget *shared, double bytes) { add(shared, &shared->used.disk_bytes, bytes); }

/* A limit that was fitted to the free space is reached only when the disk is nearly full. */
static drench_status refuse_disk(budget *shared, double bytes, fault *why) {
    fault_set(
        why, DRENCH_NO_MEMORY, "%sthe data folder %s its limit (--max-disk) of %.1f MB; delete a session or an asset%s",
        shared->disk_is_fitted ? "the disk is full, or nearly: " : "", bytes > 0 ? "would pass" : "has reached",
        budget_most_disk(shared) / 1e6, shared->disk_is_fitted ? ", or free other space and restart the daemon" : "");
    why->system_error = shared->disk_is_fitted ? ENOSPC : 0;
    return DRENCH_NO_MEMORY;
}

drench_status budget_charge_disk(budget *shared, double bytes, fault *why) {
    pthread_mutex_lock(&shared->lock);
    bool fits = bytes < 0 || shared->used.disk_bytes + bytes <= shared->most.disk_bytes;
    if (fits) shared->used.disk_bytes += bytes;
    pthread_mutex_unlock(&shared->lock);
    return fits ? DRENCH_OK : refuse_disk(shared, bytes, why);
}

drench_status budget_reserve_disk(budget *shared, double bytes, fault *why) {
    pthread_mutex_lock(&shared->lock);
    bool fits = shared->used.disk_bytes + shared->reserved_disk_bytes + bytes <= shared->most.disk_bytes;
    if (fits) shared->reserved_disk_bytes += bytes;
    pthread_mutex_unlock(&shared->lock);
    return fits ? DRENCH_OK : refuse_disk(shared, bytes, why);
}

void budget_unreserve_disk(budget *shared, double bytes) { add(shared, &shared->reserved_disk_bytes, -bytes); }

drench_status budget_reserve_scratch(budget *shared, double bytes, double free_bytes, fault *why) {
    pthread_mutex_lock(&shared->lock);
    double spare = BUDGET_DISK_SHARE * free_bytes - shared->reserved_disk_bytes - shared->scratch_bytes;
    if (bytes <= spare) shared->scratch_bytes += bytes;
    pthread_mutex_unlock(&shared->lock);
    if (bytes <= spare) return DRENCH_OK;
    fault_set(why, DRENCH_NO_MEMORY,
              "the disk is full, or nearly: this needs %.1f MB of scratch space, and it can spare %.1f MB", bytes / 1e6,
              fmax(spare, 0) / 1e6);
    why->system_error = ENOSPC;
    return DRENCH_NO_MEMORY;
}

void budget_unreserve_scratch(budget *shared, double bytes) { add(shared, &shared->scratch_bytes, -bytes); }
