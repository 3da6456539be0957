#include "packages/packages.h"

#include "cli/cli.h"

#if defined(__aarch64__) || defined(_M_ARM64)
static const Host own_cpu = HOST_ARM;
#else
static const Host own_cpu = HOST_X86_64;
#endif

PackageQuestion package_question(const Settings *settings, const Options *options, Diags *diags) {
    static const char *const words[] = {"x86-64", "arm", "x86_64", "aarch64", "amd64", "arm64", NULL};
    return (PackageQuestion){.settings = settings,
                             .packages = packages_load(settings->policy),
                             .cpu = (Host)(option_choice(options, OPTION_CPU, words, own_cpu, diags) % 2),
                             .is_cpu_chosen = option_value(options, OPTION_CPU),
                             .machines = machines_under(&(MachineVec){0}, &(DriverVec){0})};
}

const char *tables_caveat(const Packages *packages) {
    return str_format("by the tables of %s; `nvcc-arch inspect` on the installed files is certain",
                      packages->date);
}
