/* The memory and the cores that this process may use: the machine's, or less where a control group says so, as under
 * Slurm, Kubernetes, Docker and systemd. This is the one file below `scene` that reads from the system. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

/* Each is INFINITY where there is no limit. */
typedef struct {
    double memory_bytes;
    double cores; /* the CPU quota over its period, which need not be whole */
} cgroup_limits;

/* The least over the process's control groups, of version 1 or 2, and their ancestors. Every path that is read begins
 * with `root`, which is "" but in tests. */
cgroup_limits machine_cgroup_limits(const char *root);

/* The installed memory, or the control groups' limit if that is less. */
double machine_memory_bytes(void);

/* The cores that the process may run on, and no more than its quota, rounded up. At least 1. */
int machine_cores(void);

#endif
