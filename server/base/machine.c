/* /proc/self/cgroup names the process's group in each hierarchy, as "ID:CONTROLLERS:PATH", with no controllers for
 * version 2 (cgroups(7)). /proc/self/mountinfo says where each hierarchy is mounted, and from which of its groups down
 * (proc(5)). A limit binds the groups below it, so each folder from the process's own up to the mount is read. The
 * files are those of the kernel's admin-guide/cgroup-v2.rst, admin-guide/cgroup-v1/memory.rst and
 * scheduler/sched-bwc.rst. */
#include "base/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* The number that follows `key`, or with "" the file's first; and the one after it in *next, unless that is NULL. No
 * limit is written as "max" or -1, which like a missing file give INFINITY. */
static double read_limit(const char *folder, const char *name, const char *key, double *next) {
    FILE *file = open_in(folder, name);
    if (!file) return INFINITY;
    char line[128], *end;
    long long value = 0;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0) continue;
        value = strtoll(line + strlen(key), &end, 10);
        if (next) *next = (double)strtoll(end, NULL, 10);
        break;
    }
    (void)fclose(file);
    return value > 0 ? (double)value : INFINITY;
}

static void limit_cores(cgroup_limits *least, double quota, double period) {
    if (period > 0 && isfinite(period)) least->cores = fmin(least->cores, quota / period);
}

/* memory.high counts as a limit too: a process that passes it is not killed, but is throttled almost to a stop. */
static void read_version_2(const char *folder, cgroup_limits *least) {
    least->memory_bytes = fmin(least->memory_bytes, read_limit(folder, "memory.max", "", NULL));
    least->memory_bytes = fmin(least->memory_bytes, read_limit(folder, "memory.high", "", NULL));
    double period = 0;
    const double quota = read_limit(folder, "cpu.max", "", &period);
    limit_cores(least, quota, period);
}

/* memory.stat knows of ancestors that a container's mount hides. With no limit, these give nearly 2^63. */
static void read_version_1_memory(const char *folder, cgroup_limits *least) {
    const double bytes = fmin(read_limit(folder, "memory.limit_in_bytes", "", NULL),
                              read_limit(folder, "memory.stat", "hierarchical_memory_limit ", NULL));
    if (bytes < 0x1p62) least->memory_bytes = fmin(least->memory_bytes, bytes);
}

static void read_version_1_cpu(const char *folder, cgroup_limits *least) {
    limit_cores(least, read_limit(folder, "cpu.cfs_quota_us", "", NULL),
                read_limit(folder, "cpu.cfs_period_us", "", NULL));
}

typedef struct {
    const char *type;       /* of its file system */
    const char *controller; /* "" for version 2 */
    void (*read)(const char *folder, cgroup_limits *least);
} hierarchy;

static const hierarchy HIERARCHIES[] = {
    {"cgroup2", "", read_version_2},
    {"cgroup", "memory", read_version_1_memory},
    {"cgroup", "cpu", read_version_1_cpu},
};

/* Whether a comma-separated list has the item. The list is overwritten. */
static bool has_item(char *list, const char *item) {
    for (const char *found; (found = strsep(&list, ","));)
        if (strcmp(found, item) == 0) return true;
    return false;
}

static bool find_group(const char *root, const hierarchy *kind, char group[PATH_MAX]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file) return false;
    char *line = NULL;
    size_t size = 0;
    bool found = false;
    while (!found && getline(&line, &size, file) > 0) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        found = rest && has_item(controllers, kind->controller) &&
                snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n")) < PATH_MAX;
    }
    free(line);
    (void)fclose(file);
    return found;
}

/* mountinfo writes a space, a tab, a newline or a backslash as a backslash and three octal digits. */
static char *unescape(char *path) {
    char *out = path;
    for (const char *in = path; *in; out++) {
        const bool is_escape = in[0] == '\\' && strspn(in + 1, "01234567") >= 3;
        *out = (char)(is_escape ? (in[1] - '0') << 6 | (in[2] - '0') << 3 | (in[3] - '0') : *in);
        in += is_escape ? 4 : 1;
    }
    *out = '\0';
    return path;
}

/* The rest of the group's path below `top`; NULL if it is not there. A group outside the process's cgroup namespace
 * begins with "/..". */
static const char *path_below(const char *group, const char *top) {
    const size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (strncmp(group, top, length) != 0 || (group[length] != '/' && group[length] != '\0')) return NULL;
    return strncmp(group + length, "/..", 3) == 0 ? NULL : group + length;
}

/* A line of mountinfo is "ID PARENT DEVICE TOP MOUNT_POINT OPTIONS [TAG...] - TYPE SOURCE SUPER_OPTIONS". */
static void read_mount(const char *root, const hierarchy *kind, const char *group, char *line, cgroup_limits *least) {
    enum { TOP = 3, MOUNT_POINT = 4 };
    char *fields[MOUNT_POINT + 1], *rest = line, folder[PATH_MAX];
    for (int i = 0; i <= MOUNT_POINT; i++) fields[i] = strsep(&rest, " ");
    if (!rest || !(rest = strstr(rest, " - "))) return;
    rest += strlen(" - ");
    if (strcmp(strsep(&rest, " "), kind->type) != 0 || !strsep(&rest, " ")) return;
    if (*kind->controller && !has_item(strsep(&rest, "\n"), kind->controller)) return;
    const char *below = path_below(group, unescape(fields[TOP])), *mount_point = unescape(fields[MOUNT_POINT]);
    if (!below || snprintf(folder, sizeof folder, "%s%s%s", root, mount_point, below) >= (int)sizeof folder) return;
    const char *under_mount = folder + strlen(root) + strlen(mount_point);
    for (;;) {
        kind->read(folder, least);
        char *last_step = strrchr(under_mount, '/');
        if (!last_step) return;
        *last_step = '\0';
    }
}

static void read_hierarchy(const char *root, const hierarchy *kind, cgroup_limits *least) {
    char group[PATH_MAX], *line = NULL;
    FILE *mounts = find_group(root, kind, group) ? open_in(root, "proc/self/mountinfo") : NULL;
    if (!mounts) return;
    for (size_t size = 0; getline(&line, &size, mounts) > 0;) read_mount(root, kind, group, line, least);
    free(line);
    (void)fclose(mounts);
}

cgroup_limits machine_cgroup_limits(const char *root) {
    cgroup_limits least = {INFINITY, INFINITY};
    for (size_t i = 0; i < sizeof HIERARCHIES / sizeof *HIERARCHIES; i++) read_hierarchy(root, &HIERARCHIES[i], &least);
    return least;
}

double machine_memory_bytes(void) {
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return fmin(installed, machine_cgroup_limits("").memory_bytes);
}

int machine_cores(void) {
    cpu_set_t allowed;
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (int)fmin(cores, ceil(machine_cgroup_limits("").cores));
}
