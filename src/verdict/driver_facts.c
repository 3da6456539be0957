/* What a driver can load, and which driver a toolkit, a GPU or a PTX version needs. */
#include "verdict/internal.h"

static const Version unknown = {.count = 0};

static const DriverBranch *branch_of_version(const Policy *policy, Driver driver) {
    return version_known(driver.version) ? policy_driver_branch(policy, driver.version) : NULL;
}

/* Jetson's drivers and forward-compatibility libraries report another CUDA version than their number implies.
 */
static bool goes_by_version(const Policy *policy, Driver driver) {
    const DriverBranch *branch = branch_of_version(policy, driver);
    return version_known(driver.version) &&
           (!version_known(driver.cuda) || (branch && version_compare(branch->cuda, driver.cuda) == 0));
}

static const DriverBranch *branch_of(const Policy *policy, Driver driver) {
    if (goes_by_version(policy, driver)) {
        return branch_of_version(policy, driver);
    }
    const DriverBranch *found = NULL;
    VEC_EACH (const DriverBranch, branch, &policy->drivers) {
        if (version_compare(branch->cuda, driver.cuda) <= 0) {
            found = branch;
        }
    }
    return found;
}

static bool is_older_than(const Policy *policy, Driver driver, Version needed) {
    if (!version_known(needed)) {
        return false;
    }
    if (goes_by_version(policy, driver)) {
        return version_compare(version_newest_of(driver.version), needed) < 0;
    }
    const DriverBranch *branch = policy_driver_branch(policy, needed);
    return version_known(driver.cuda) && branch && version_compare(driver.cuda, branch->cuda) < 0;
}

static Version branch_for_cuda(const Policy *policy, Version cuda) {
    const DriverBranch *branch = policy_branch_for_cuda(policy, cuda);
    return branch ? branch->branch : unknown;
}

/* For what is newer than every branch in the policy: all that is known is that none of those will do. */
static bool is_short_of(const Policy *policy, Driver driver, Version cuda) {
    if (version_known(driver.cuda)) {
        return version_compare(driver.cuda, cuda) < 0;
    }
    return version_known(driver.version) &&
           driver.version.part[0] <= VEC_LAST(&policy->drivers)->branch.part[0];
}

static Version major_release_of(const Toolkit *toolkit) {
    return version_of_number(toolkit->entry.version.part[0]);
}

Version lowest_driver_for_sass(const Toolkit *toolkit, Platform platform) {
    Version shipped = toolkit->entry.driver[platform];
    Version lowest = toolkit->entry.min_driver[platform];
    if (version_known(shipped) && (!version_known(lowest) || version_compare(shipped, lowest) < 0)) {
        return shipped;
    }
    return version_known(lowest) ? lowest : branch_for_cuda(toolkit->policy, major_release_of(toolkit));
}

Driver driver_by_table(const Policy *policy, int gpu, Driver driver) {
    if (policy_is_tegra(policy, gpu)) {
        driver.version = unknown;
    }
    return driver;
}

const DriverBranch *driver_branch(const Policy *policy, int gpu, Driver driver) {
    return branch_of(policy, driver_by_table(policy, gpu, driver));
}

Platform driver_platform(Platform build, Driver driver) {
    return driver.is_wsl ? PLATFORM_WINDOWS : build;
}

bool driver_is_too_old(const Toolkit *toolkit, Platform platform, Driver driver) {
    Version lowest = lowest_driver_for_sass(toolkit, driver_platform(platform, driver));
    return version_known(lowest) ? is_older_than(toolkit->policy, driver, lowest)
                                 : is_short_of(toolkit->policy, driver, major_release_of(toolkit));
}

Version lowest_driver_for_zstd(const Policy *policy) {
    return branch_for_cuda(policy, policy->zstd_since);
}

bool driver_loads_zstd(const Policy *policy, Driver driver) {
    return !is_older_than(policy, driver, lowest_driver_for_zstd(policy));
}

Version lowest_driver_for_isa(const Policy *policy, Version ptx_isa) {
    VEC_EACH (const DriverBranch, branch, &policy->drivers) {
        if (version_known(ptx_isa) && version_compare(branch->ptx_isa, ptx_isa) >= 0) {
            return branch->branch;
        }
    }
    return unknown;
}

static Version lowest_driver_for_gpu(const Policy *policy, int gpu) {
    Version first = gpu_first_toolkit(policy, gpu);
    bool predates_table = version_compare(first, policy->drivers.at[0].cuda) < 0;
    return predates_table ? unknown : branch_for_cuda(policy, first);
}

Range drivers_of_gpu(const Policy *policy, int gpu) {
    Architecture architecture = policy_architecture_or_blank(policy, gpu);
    return (Range){architecture.tegra ? unknown : lowest_driver_for_gpu(policy, gpu),
                   architecture.last_driver};
}

Version toolkit_ptx_isa(const Toolkit *toolkit) {
    const DriverBranch *branch = policy_branch_for_cuda(toolkit->policy, toolkit->entry.version);
    bool has_own_branch = branch && version_compare(branch->cuda, toolkit->entry.version) == 0;
    return version_known(toolkit->entry.ptx_isa) || !has_own_branch ? toolkit->entry.ptx_isa
                                                                    : branch->ptx_isa;
}

Version lowest_driver_for_ptx(const Toolkit *toolkit, Platform platform) {
    Version for_isa = lowest_driver_for_isa(toolkit->policy, toolkit_ptx_isa(toolkit));
    Version for_sass = lowest_driver_for_sass(toolkit, platform);
    return version_known(for_isa) && version_compare(for_sass, for_isa) > 0 ? for_sass : for_isa;
}

bool driver_compiles_isa(const Policy *policy, Driver driver, Version isa) {
    const DriverBranch *branch = branch_of(policy, driver);
    const DriverBranch *last = VEC_LAST(&policy->drivers);
    bool is_beyond_table = version_known(driver.cuda) ? version_compare(driver.cuda, last->cuda) > 0
                                                      : driver.version.part[0] > last->branch.part[0];
    return !branch || is_beyond_table || version_compare(isa, branch->ptx_isa) <= 0;
}

bool driver_compiles_ptx(const Toolkit *toolkit, Driver driver) {
    Version isa = toolkit_ptx_isa(toolkit);
    return version_known(isa) ? driver_compiles_isa(toolkit->policy, driver, isa)
                              : !is_short_of(toolkit->policy, driver, toolkit->entry.version);
}

/* The kernel driver and the library must both still know the GPU. */
bool driver_has_dropped(const Policy *policy, Driver driver, int gpu) {
    Version last_branch = policy_architecture_or_blank(policy, gpu).last_driver;
    const DriverBranch *branches[] = {branch_of_version(policy, driver), branch_of(policy, driver)};
    for (size_t i = 0; i < COUNT_OF(branches) && version_known(last_branch); i++) {
        if (branches[i] && branches[i]->branch.part[0] > last_branch.part[0]) {
            return true;
        }
    }
    return false;
}

bool driver_predates(const Policy *policy, Driver driver, int gpu) {
    return is_older_than(policy, driver, lowest_driver_for_gpu(policy, gpu));
}
