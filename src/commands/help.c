#include "commands/help.h"

#include "cli/cli.h"

const char lists_help[] =
    "Items are separated by ; or , or spaces, in any letter case.\n"
    "\n"
    "  80  90a  100f               SASS and PTX\n"
    "  80-real  sm_80  8.0         SASS\n"
    "  80-virtual  compute_80      PTX\n"
    "  8.0+PTX  Ampere+PTX         SASS and PTX\n"
    "  8.6(8.0)                    SASS 86, built from compute_80\n"
    "  75..  8.0..9.0  ..89        the toolkit's plain targets in that range, without Tegra\n"
    "  Ampere  Maxwell+Tegra       a family\n"
    "  h100  rtx4090  orin         a GPU; also RTX 3050 Ti, g5.xlarge\n"
    "  fleet                       the GPUs of --fleet, or of the policy's fleet\n"
    "  -arch=sm_80  -gencode ...   what nvcc builds for its own flags, after --\n"
    "  native                      SASS for every GPU of this machine\n"
    "  all  all-major              what nvcc builds for them\n"
    "  OFF  none                   no flags\n"
    "  NAME                        a profile from the policy\n"
    "\n"
    "Ranges, families and GPUs give SASS for each target, and PTX for the newest of them all.\n";

static const char front_end_help[] =
    "\n"
    "In front of nvcc, it checks the architecture flags and adds them where there are none:\n"
    "  nvcc-arch NVCC-ARGUMENTS...\n"
    "  nvcc-arch [ccache | sccache] /path/to/nvcc NVCC-ARGUMENTS...\n"
    "\n"
    "  CUDAARCHS=LIST              the targets for a command that names none\n"
    "  NVCC_ARCH_OVERRIDE=LIST     the targets, whatever the command names\n"
    "  NVCC_ARCH_UNSUPPORTED=MODE  error, drop or nearest, for targets that the toolkit lacks\n"
    "  NVCC_ARCH_QUIET=1           show only errors\n"
    "  NVCC_ARCH_VERBOSE=1         show the final command\n"
    "\n"
    "Exit status: 0 yes, 1 no, 2 could not tell.\n"
    "`nvcc-arch help COMMAND` shows a command's options, and `nvcc-arch help lists` what a list can hold.\n";

static const char *synopsis(const CliCommand *command) {
    return str_trim(str_format("%s %s", command->name, command->operands));
}

const char *command_help(const CliCommand *command) {
    return str_format("nvcc-arch %s: %s\n\nUsage: nvcc-arch %s\n\n%s\nOptions:\n%s", command->name,
                      command->summary, synopsis(command), command->details,
                      options_help(command->options, command->refused));
}

const char *overview_help(const CliCommand *const *commands) {
    Buf text = {0};
    buf_add(&text, "nvcc-arch: the right GPU architecture flags for any CUDA toolkit\n\n"
                   "Usage: nvcc-arch COMMAND [OPTIONS]\n");
    Table table = {0};
    for (const CliCommand *const *command = commands; *command; command++) {
        TABLE_ROW(&table, synopsis(*command), (*command)->summary);
    }
    table_draw(&table, "  ", &text);
    buf_add(&text, front_end_help);
    return buf_text(&text);
}
