/* The generated header is C89 that is also C++, and includes nothing. */
#include "verdict/verdict.h"

static const char opening[] =
    "#ifndef NVCC_ARCH_GATE_H\n"
    "#define NVCC_ARCH_GATE_H\n"
    "\n"
    "static __inline int nvcc_arch_is_before(const long a[3], const long b[3]) {\n"
    "    return a[0] != b[0] ? a[0] < b[0] : a[1] != b[1] ? a[1] < b[1] : a[2] < b[2];\n"
    "}\n"
    "\n"
    "/* A bare branch counts as its newest release. Returns 0 where there is no version. */\n"
    "static __inline int nvcc_arch_read_version(const char *text, long version[3]) {\n"
    "    int part = 0;\n"
    "    if (!text || *text < '0' || *text > '9')\n"
    "        return 0;\n"
    "    for (; (*text >= '0' && *text <= '9') || (*text == '.' && part < 2); text++) {\n"
    "        if (*text == '.')\n"
    "            part++;\n"
    "        else if (version[part] < 100000)\n"
    "            version[part] = version[part] * 10 + (*text - '0');\n"
    "    }\n"
    "    if (part == 0)\n"
    "        version[1] = 1000000;\n"
    "    return 1;\n"
    "}\n"
    "\n"
    "/* Null where this build runs, else the reason. `driver_cuda` is the number from cuDriverGetVersion.\n"
    " * `driver_version` is text such as NVML gives, or null; without it, blocked drivers are not seen. */\n"
    "static __inline const char *nvcc_arch_unusable(int cc_major, int cc_minor, int driver_cuda,\n"
    "                                               const char *driver_version) {\n"
    "    /* Each pair of bounds includes the first and excludes the second. */\n"
    "    static const struct {\n"
    "        long cc[2], cuda[2], needs_version, version[2][3];\n"
    "        const char *reason;\n"
    "    } rows[] = {\n";

static const char closing[] =
    "    };\n"
    "    long version[3] = {0, 0, 0};\n"
    "    int has_version = nvcc_arch_read_version(driver_version, version);\n"
    "    long cc = cc_major < 0 || cc_minor < 0 ? 0 : (cc_major > 999 ? 999 : cc_major) * 10 + (cc_minor > 9 "
    "? 9 : cc_minor);\n"
    "    long cuda = driver_cuda < 0 ? 0 : driver_cuda > 999999 ? 999999 : driver_cuda;\n"
    "    unsigned i;\n"
    "    for (i = 0; i < sizeof rows / sizeof rows[0]; i++) {\n"
    "        if (cc < rows[i].cc[0] || cc >= rows[i].cc[1] || cuda < rows[i].cuda[0] || cuda >= "
    "rows[i].cuda[1])\n"
    "            continue;\n"
    "        if (!rows[i].needs_version || (has_version && !nvcc_arch_is_before(version, rows[i].version[0]) "
    "&&\n"
    "                                       nvcc_arch_is_before(version, rows[i].version[1])))\n"
    "            return rows[i].reason;\n"
    "    }\n"
    "    return 0;\n"
    "}\n"
    "\n"
    "#endif";

/* Octal, because a hexadecimal escape would swallow the digits after it; `?` could start a trigraph. */
static void add_literal(Buf *out, const char *text) {
    buf_add_char(out, '"');
    for (const char *c = text; *c; c++) {
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\' || *c == '?') {
            buf_printf(out, "\\%03o", (unsigned char)*c);
        } else {
            buf_add_char(out, *c);
        }
    }
    buf_add_char(out, '"');
}

static const char *reason_of(const GateRow *row, const Toolkit *toolkit) {
    switch (row->obstacle) {
    case OBSTACLE_DRIVER_TOO_NEW:
        return "the driver no longer supports this GPU";
    case OBSTACLE_DRIVER_TOO_OLD_FOR_TOOLKIT:
        return str_format("the driver is too old for %s", toolkit->name);
    case OBSTACLE_DRIVER_TOO_OLD_FOR_GPU:
        return "the driver is too old for this GPU";
    case OBSTACLE_ADVISORY:
        return row->advisory->message;
    case OBSTACLE_PTX_TOO_NEW:
        return str_format("the driver is too old for the PTX of %s", toolkit->name);
    default:
        return "this build has no code for this GPU";
    }
}

static void add_row(Buf *out, const GateRow *row, const Toolkit *toolkit) {
    const int *low = row->driver[0].part;
    const int *high = row->driver[1].part;
    buf_printf(out, "        {{%d, %d}, {%d, %d}, %d, {{%d, %d, %d}, {%d, %d, %d}}, ", row->gpu[0],
               row->gpu[1], row->cuda[0], row->cuda[1], version_known(row->driver[0]), low[0], low[1], low[2],
               high[0], high[1], high[2]);
    const char *code = verdict_code(&(Verdict){.obstacle = row->obstacle, .advisory = row->advisory});
    add_literal(out, str_format("%s [%s]", reason_of(row, toolkit), code));
    buf_add(out, "},\n");
}

const char *emit_header(const Deployment *deployment, const CodeVec *codes) {
    Buf out = {0};
    StrVec items = codes_as_items(codes);
    buf_printf(&out, "/* Written by nvcc-arch for a build of %s with %s. Do not edit. */\n%s",
               str_join(&items, ";"), deployment->toolkit->name, opening);
    ImageVec images = images_of_codes(codes);
    GateRowVec rows = gate_rows(deployment, &images);
    VEC_EACH (const GateRow, row, &rows) {
        add_row(&out, row, deployment->toolkit);
    }
    buf_add(&out, closing);
    return buf_text(&out);
}
