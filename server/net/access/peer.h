/* Which user of this machine is at the other end of a TCP connection, by the kernel's table of sockets. */
#ifndef NET_ACCESS_PEER_H
#define NET_ACCESS_PEER_H

#include "base/fault.h"

#include <stdbool.h>
#include <sys/types.h>

/* DRENCH_NOT_FOUND unless a process of this machine still holds the other end. DRENCH_IO if the table cannot be read.
 */
drench_status peer_find_user(int connection, uid_t *out, fault *why);

/* Whether peer_find_user tells this process's user from all others. Emulators and sandboxes may lack the table. */
bool peer_can_tell_users(void);

#endif
