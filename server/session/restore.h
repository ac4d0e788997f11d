/* Bringing a stored session back when the daemon starts. */
#ifndef SESSION_RESTORE_H
#define SESSION_RESTORE_H

#include "session/data_folder.h"
#include "session/owner.h"

/* The session as it was left, running again if it was cut short. One that is damaged or cannot go on comes back
 * failed, with the cause, and its files are left as they are. The caller holds the reference to *out. */
drench_status restore_session(const data_folder *data, const char *id, pool *workers, budget *room, session **out,
                              fault *why);

#endif
