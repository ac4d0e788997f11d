/* Control groups, on mock trees laid out as each kind of host has them. */
#include "base/machine.h"
#include "support/expect.h"
#include "support/workspace.h"

#include <stdio.h>
#include <sys/stat.h>

#define ROOT_MOUNT "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
#define V2_MOUNT "30 23 0:26 / /sys/fs/cgroup rw,nosuid,nodev shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1_MOUNT(top, name) "35 30 0:31 " top " /sys/fs/cgroup/" name " rw,relatime - cgroup cgroup rw," name "\n"
#define V1_UNLIMITED "9223372036854771712\n"
#define GROUPS "sys/fs/cgroup/"

static void put(const char *path, const char *text) {
    char folder[256];
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
    workspace_write(path, text);
}

static void be_in(const char *groups, const char *mounts) {
    put("proc/self/cgroup", groups);
    put("proc/self/mountinfo", mounts);
}

static void expect_limits(double memory_bytes, double cores) {
    const cgroup_limits found = machine_cgroup_limits(".");
    if (found.memory_bytes != memory_bytes || found.cores != cores)
        fail_msg("%g bytes and %g cores, not %g and %g", found.memory_bytes, found.cores, memory_bytes, cores);
}

TEST(without_groups_or_limits_there_is_none) {
    expect_limits(INFINITY, INFINITY);
    be_in("0::/user.slice\n", ROOT_MOUNT V2_MOUNT);
    put(GROUPS "user.slice/memory.max", "max\n");
    put(GROUPS "user.slice/cpu.max", "max 100000\n");
    expect_limits(INFINITY, INFINITY);
    be_in("4:memory:/\n3:cpu,cpuacct:/\n", V1_MOUNT("/", "memory") V1_MOUNT("/", "cpu,cpuacct"));
    put(GROUPS "memory/memory.limit_in_bytes", V1_UNLIMITED);
    put(GROUPS "cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put(GROUPS "cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    expect_limits(INFINITY, INFINITY);
}

TEST(a_container_with_its_own_namespace_has_its_limits_at_the_top) {
    be_in("0::/\n", ROOT_MOUNT V2_MOUNT);
    put(GROUPS "memory.max", "536870912\n");
    put(GROUPS "cpu.max", "150000 100000\n");
    expect_limits(536870912, 1.5);
    put(GROUPS "memory.high", "400000000\n");
    expect_limits(4e8, 1.5);
}

TEST(a_slurm_task_is_bound_by_the_least_of_its_ancestors) {
    be_in("0::/system.slice/slurmstepd.scope/job_7/step_0/user/task_0\n", ROOT_MOUNT V2_MOUNT);
    put(GROUPS "system.slice/slurmstepd.scope/job_7/step_0/user/task_0/memory.max", "max\n");
    put(GROUPS "system.slice/slurmstepd.scope/job_7/step_0/memory.max", "8000000000\n");
    put(GROUPS "system.slice/slurmstepd.scope/job_7/memory.max", "4000000000\n");
    put(GROUPS "system.slice/slurmstepd.scope/job_7/cpu.max", "800000 100000\n");
    put(GROUPS "system.slice/cpu.max", "150000 50000\n");
    put(GROUPS "system.slice/slurmstepd.scope/job_8/memory.max", "1000\n");
    expect_limits(4e9, 3);
}

TEST(version_1_has_a_hierarchy_for_each_controller_beside_an_empty_version_2) {
    be_in("11:cpuset:/other\n7:memory:/slurm/uid_9/job_7/step_0\n3:cpu,cpuacct:/slurm\n1:name=systemd:/x\n0::/x\n",
          "31 30 0:27 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n" V1_MOUNT("/", "cpuset")
              V1_MOUNT("/", "memory") V1_MOUNT("/", "cpu,cpuacct"));
    put(GROUPS "memory/slurm/uid_9/job_7/step_0/memory.limit_in_bytes", V1_UNLIMITED);
    put(GROUPS "memory/slurm/uid_9/job_7/memory.limit_in_bytes", "2147483648\n");
    put(GROUPS "cpu,cpuacct/slurm/cpu.cfs_quota_us", "25000\n");
    put(GROUPS "cpu,cpuacct/slurm/cpu.cfs_period_us", "100000\n");
    expect_limits(2147483648.0, 0.25);
}

TEST(a_container_without_a_namespace_has_its_own_group_mounted) {
    be_in("7:memory:/kubepods/pod1/cri:abc\n", V1_MOUNT("/kubepods/pod1/cri:abc", "memory"));
    put(GROUPS "memory/memory.limit_in_bytes", "300000000\n");
    expect_limits(3e8, INFINITY);
    put(GROUPS "memory/memory.stat", "cache 4096\nrss 8192\nhierarchical_memory_limit 200000000\n"); /* the pod's */
    expect_limits(2e8, INFINITY);
}

TEST(a_mount_point_may_be_anywhere_and_have_a_space) {
    be_in("0::/a b/c\n", "30 23 0:26 /a\\040b /my\\040groups rw - cgroup2 none rw\n");
    put("my groups/c/memory.max", "1000000\n");
    expect_limits(1e6, INFINITY);
}

TEST(the_limits_of_a_group_that_the_process_is_not_in_are_left_alone) {
    put(GROUPS "memory.max", "1000\n");
    put(GROUPS "memory/memory.limit_in_bytes", "1000\n");
    be_in("0::/../elsewhere\n", V2_MOUNT);
    expect_limits(INFINITY, INFINITY);
    be_in("7:memory:/docker/abcd\n", V1_MOUNT("/docker/abc", "memory"));
    expect_limits(INFINITY, INFINITY);
}

TEST(lines_that_are_cut_short_are_passed_over) {
    put(GROUPS "memory.max", "1000\n");
    be_in("\n0\n0:\n0::/", "\n30 23\n30 23 0:26 / /sys rw - \n30 23 0:26 / /sys rw - cgroup2\n" V2_MOUNT);
    put(GROUPS "cpu.max", "5000");
    expect_limits(1000, INFINITY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(without_groups_or_limits_there_is_none),
        workspace_test(a_container_with_its_own_namespace_has_its_limits_at_the_top),
        workspace_test(a_slurm_task_is_bound_by_the_least_of_its_ancestors),
        workspace_test(version_1_has_a_hierarchy_for_each_controller_beside_an_empty_version_2),
        workspace_test(a_container_without_a_namespace_has_its_own_group_mounted),
        workspace_test(a_mount_point_may_be_anywhere_and_have_a_space),
        workspace_test(the_limits_of_a_group_that_the_process_is_not_in_are_left_alone),
        workspace_test(lines_that_are_cut_short_are_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
