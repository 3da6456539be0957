/* One line of a fleet. A cell is what it can only be, or else what its title says; in doubt it is an error.
 */
#include "machine/fleet_row.h"

#include <string.h>

static const char digits[] = "0123456789";

typedef struct {
    const char *cells[CELL_OTHER]; /* null where the row lacks one */
    const char *spare[CELL_OTHER]; /* under that title, and hardly of that kind */
    const char *passed_gpu;        /* a GPU's name under a title that is passed over, such as a host's */
    bool has_name;                 /* it has one elsewhere */
    const char *short_version;     /* a cell without a title that may be the driver */
    size_t numbers;                /* the cells that are bare numbers of no certain kind */
    const char *doubt;             /* why it has no one reading, or null */
} Row;

const char *fleet_next_line(const char **text, const char **host) {
    Buf plain = {0};
    for (size_t size; !strchr("\r\n", **text); *text += size) {
        uint32_t c;
        size = utf8_decode(*text, &c);
        bool is_blank = c == 0xA0 || c == 0x202F || c == 0x200B || c == 0xFEFF;
        buf_add_bytes(&plain, is_blank ? " " : *text, is_blank ? 1 : size);
    }
    *text += str_after(*text, "\r\n") ? 2 : **text != '\0';
    const char *line = buf_text(&plain) + strspn(buf_text(&plain), " ");
    size_t size = strcspn(line, ": \t,;|#@");
    bool has_host = str_after(line + size, ": ");
    *host = str_copy(line, has_host ? size : 0);
    return has_host ? line + size + 2 : line;
}

/* The size of the text before the first `mark`, or `other`, that is outside double quotes. */
static size_t size_before(const char *text, const char *mark, const char *other) {
    size_t size = 0;
    for (bool is_quoted = false;
         text[size] && (is_quoted || !(str_after(text + size, mark) || str_after(text + size, other)));
         size++) {
        is_quoted = is_quoted != (text[size] == '"');
    }
    return size;
}

/* Beside another separator a comma is a decimal one, unless a space follows it, as in nvidia-smi's rows. */
static StrVec cells_of(const char *line) {
    static const char *const separators[] = {";", "|", "\t", ","};
    static const char *const no_values[] = {"[N/A]", "N/A", "[Not Supported]", NULL};
    const char *content = str_trim(line);
    const char *const *separator = separators;
    while (**separator != ',' && !content[size_before(content, *separator, *separator)]) {
        separator++;
    }
    StrVec cells = {0};
    for (const char *at = line; cells.len == 0 || *at++;) {
        size_t size = size_before(at, *separator, ", ");
        const char *cell = str_trim(without_characters(str_copy(at, size), "\""));
        StrVec parts = str_split(cell, ",");
        VEC_PUSH(&cells, str_index(no_values, cell) < 0 ? str_join(&parts, ".") : "");
        at += size;
    }
    return cells;
}

/* P2 and g5 are instance families, but more often a power state or a host. */
static IntVec gpus_named(const Rules *rules, const char *cell) {
    const char *name = str_copy(cell, strcspn(cell, "@"));
    if (!name[strspn(name, "0123456789. ")]) {
        return (IntVec){0};
    }
    return (strlen(name) > 2 ? gpu_match : gpu_match_exactly)(rules->catalogue, name).numbers;
}

/* What a cell is beyond doubt. After a brand there is a GPU, even one that is not known. */
static CellKind kind_of_cell(const Rules *rules, const char *cell) {
    Version number = {0};
    if (version_parse(cell, &number) && number.count == VERSION_PARTS && strspn(cell, digits) == 3) {
        return CELL_DRIVER;
    }
    Item item = item_parse(cell);
    if (item.kind == ITEM_TARGET && strpbrk(cell, "._") &&
        policy_architecture(rules->policy, item.target.number)) {
        return CELL_CAPABILITY;
    }
    StrVec words = str_split(str_lower(cell), " ");
    bool has_brand = words.len > 1 && catalogue_has_word(rules->catalogue, WORDS_BRANDS, words.at[0]);
    return has_brand || gpus_named(rules, cell).len ? CELL_GPU : CELL_UNKNOWN;
}

/* 470, 551.86, "v535.104.05" or a slip such as "47O.82"; not 450.00, "412.37 W" or an IP address. */
static bool may_be_driver(const Policy *policy, const char *cell) {
    Version bare;
    if (version_parse(cell + (*cell == 'R'), &bare) && bare.count == 1) {
        return bare.part[0] < 1000 && policy_driver_branch(policy, bare);
    }
    StrVec parts = str_split(cell + strcspn(cell, digits), ".");
    return (parts.len == 2 || parts.len == 3) && strlen(parts.at[0]) == 3 && char_is_digit(parts.at[0][1]) &&
           version_leading(parts.at[1]).part[0] && !str_ends_with(cell, "W");
}

/* Watts and clock rates have three digits too, so a short version must be of a branch that has the GPU. */
static bool is_driver_for(const Policy *policy, const char *cell, int gpu) {
    enum { BRANCH_SPAN = 10 };
    Version number = {0};
    version_parse(cell + (*cell == 'R'), &number);
    const DriverBranch *branch = policy_driver_branch(policy, number);
    const DriverBranch *first = gpu ? policy_branch_for_cuda(policy, gpu_first_toolkit(policy, gpu)) : NULL;
    return branch && (!first || branch >= first) &&
           number.part[0] - branch->branch.part[0] < (number.count == 1 ? 1 : BRANCH_SPAN);
}

static void put_cell(const Rules *rules, Row *row, CellKind kind, const char *cell) {
    static const char *const kinds[] = {"GPU", "driver", "compute capability"};
    const char *earlier = row->cells[kind];
    if (!earlier) {
        row->cells[kind] = cell;
        return;
    }
    IntVec first = gpus_named(rules, earlier);
    IntVec second = gpus_named(rules, cell);
    bool is_same_gpu = first.len == 1 && second.len == 1 && first.at[0] == second.at[0] && !strchr(cell, '@');
    if (!is_same_gpu && !str_equal_nocase(earlier, cell)) {
        row->doubt = str_format("both \"%s\" and \"%s\" could be the %s", str_brief(earlier), str_brief(cell),
                                kinds[kind]);
    }
}

/* A column titled "gpu" may only count them. */
static bool is_index(const Policy *policy, const char *cell) {
    return strlen(cell) <= 2 && !cell[strspn(cell, digits)] &&
           !policy_architecture(policy, version_leading(cell).part[0]);
}

/* With no title to vouch for them, the numbers of a row must agree with its GPU. */
static void check_untitled(const Rules *rules, Row *row) {
    const char *name = row->cells[CELL_GPU];
    const char *capability = row->cells[CELL_CAPABILITY];
    IntVec gpus = gpus_named(rules, name ? name : "");
    int gpu = gpus.len == 1 ? gpus.at[0] : 0;
    int number = capability ? item_parse(capability).target.number : gpu;
    if (gpu && number != gpu && number != policy_architecture_or_blank(rules->policy, gpu).was) {
        row->doubt =
            str_format("\"%s\" is not the compute capability of the %s", capability, str_brief(name));
    }
    if (!row->cells[CELL_DRIVER] && row->short_version && row->numbers == 1 &&
        is_driver_for(rules->policy, row->short_version, gpu)) {
        row->cells[CELL_DRIVER] = row->short_version;
    }
}

static void read_cell(const Rules *rules, const char *cell, CellKind title, bool has_header, Row *row) {
    CellKind kind = kind_of_cell(rules, cell);
    bool is_short_version = kind == CELL_UNKNOWN && may_be_driver(rules->policy, cell);
    /* Such as a release of CUDA, under cuda_driver_version. */
    bool is_no_driver = kind != CELL_DRIVER && kind != CELL_GPU && !is_short_version;
    row->has_name |= kind == CELL_GPU && title != CELL_OTHER;
    row->numbers += kind == CELL_UNKNOWN && *cell && !cell[strspn(cell, "R0123456789.")];
    if (title == CELL_OTHER && kind != CELL_DRIVER) {
        if (kind == CELL_GPU) {
            row->passed_gpu = cell;
        }
    } else if ((title == CELL_GPU && is_index(rules->policy, cell)) ||
               (title == CELL_DRIVER && is_no_driver)) {
        row->spare[title] = cell;
    } else if (title == CELL_UNKNOWN && is_short_version) {
        row->short_version = cell;
    } else if (kind == CELL_UNKNOWN && title != CELL_UNKNOWN && *cell) {
        put_cell(rules, row, title, cell);
    } else if (kind != CELL_UNKNOWN && !(has_header && title == CELL_UNKNOWN && kind == CELL_CAPABILITY)) {
        put_cell(rules, row, kind, cell);
    } else if (!has_header && strlen(cell) > 3 && is_model_number(rules, cell)) {
        put_cell(rules, row, CELL_GPU, cell);
    }
}

/* `titles` is null for a row without a header. */
static Row read_cells(const Rules *rules, const StrVec *cells, const CellKind *titles) {
    Row row = {0};
    for (size_t i = 0; i < cells->len; i++) {
        read_cell(rules, cells->at[i], titles ? titles[i] : CELL_UNKNOWN, titles, &row);
    }
    /* With its only GPU's name under another title, the row may be of another output. */
    bool is_misplaced = row.passed_gpu && !row.has_name;
    if (is_misplaced) {
        put_cell(rules, &row, CELL_GPU, row.passed_gpu);
        if (row.spare[CELL_GPU]) {
            put_cell(rules, &row, CELL_GPU, row.spare[CELL_GPU]);
        }
    }
    const char *spare = row.cells[CELL_DRIVER] ? NULL : row.spare[CELL_DRIVER];
    if (spare && row.has_name && kind_of_cell(rules, spare) == CELL_CAPABILITY) {
        put_cell(rules, &row, CELL_CAPABILITY, spare);
        spare = NULL;
        is_misplaced = true;
    }
    if (!titles || is_misplaced) {
        check_untitled(rules, &row);
    }
    if (!row.cells[CELL_DRIVER]) {
        row.cells[CELL_DRIVER] = spare;
        if (row.short_version) {
            row.doubt = str_format("\"%s\" may be meant as the driver", str_brief(row.short_version));
        }
    }
    return row;
}

static size_t count_titles(const StrVec *titles, const char *const *wanted) {
    size_t count = 0;
    VEC_EACH (const char *, title, titles) {
        count += str_index(wanted, *title) >= 0;
    }
    return count;
}

/* `line` is all the titles. A "name" or a "model" may be the computer's, so it is the GPU only by itself. */
static CellKind kind_of_title(const char *title, const StrVec *line) {
    static const char *const gpus[] = {"gpuname", "gpumodel", "gputype", NULL};
    static const char *const names[] = {"name", "model", "productname", NULL};
    static const char *const capabilities[] = {"cc", "capability", "computecap", "computecapability", NULL};
    static const char *const others[] = {"host",  "node", "machine", "server", "cluster", "partition",
                                         "queue", "rack", "state",   "power",  "watt",    "tdp",
                                         "clock", "mem",  "price",   "cost",   "serial",  "index"};
    bool has_gpu_title = count_titles(line, gpus);
    if (str_index(gpus, title) >= 0 || (str_equal(title, "gpu") && !has_gpu_title)) {
        return CELL_GPU;
    }
    if (str_index(names, title) >= 0 && has_gpu_title) {
        return CELL_OTHER;
    }
    if (str_index(names, title) >= 0) {
        return count_titles(line, names) == 1 && !str_vec_has(line, "gpu") ? CELL_GPU : CELL_UNKNOWN;
    }
    if ((strstr(title, "driver") && !strstr(title, "model")) || str_equal(title, "kmdversion")) {
        return CELL_DRIVER;
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strstr(title, others[i]) && !strstr(title, "gpu")) {
            return CELL_OTHER;
        }
    }
    return str_index(capabilities, title) >= 0 ? CELL_CAPABILITY : CELL_UNKNOWN;
}

/* A row may well have the word "gpu", as its partition. So such a title needs a second sign. */
static bool read_header(const Rules *rules, const StrVec *cells, FleetHeader *header) {
    static const char *const sure[] = {"name",    "productname", "gpuname",           "gpumodel",
                                       "gputype", "computecap",  "computecapability", NULL};
    static const char *const doubtful[] = {"gpu", "model", "cc", "capability", NULL};
    static const char *const drivers[] = {"driver", "driverversion", "nvidiadriver", "nvidiadriverversion",
                                          NULL};
    StrVec titles = {0};
    VEC_EACH (const char *, cell, cells) {
        StrVec words = gpu_name_words(*cell);
        VEC_PUSH(&titles, str_join(&words, ""));
    }
    bool is_first = !header->lines++;
    if (!count_titles(&titles, sure) && !count_titles(&titles, doubtful)) {
        return false;
    }
    FleetHeader found = {.width = titles.len, .lines = header->lines};
    bool is_repeat = found.width == header->width;
    for (size_t i = 0; i < titles.len; i++) {
        found.columns[i] = kind_of_title(titles.at[i], &titles);
        is_repeat = is_repeat && found.columns[i] == header->columns[i];
        if (found.columns[i] != CELL_DRIVER && kind_of_cell(rules, cells->at[i]) != CELL_UNKNOWN) {
            return false;
        }
    }
    bool is_header = count_titles(&titles, sure) || count_titles(&titles, drivers) ||
                     ((is_first || is_repeat) && !strpbrk(str_join(&titles, ""), digits));
    if (is_header) {
        *header = found;
    }
    return is_header;
}

static Machine machine_of_row(const Rules *rules, Row *row, Diags *diags) {
    const char *name = row->cells[CELL_GPU] ? row->cells[CELL_GPU] : "";
    const char *capability = row->cells[CELL_CAPABILITY] ? row->cells[CELL_CAPABILITY] : "";
    const char *at = strchr(name, '@');
    if (at) {
        put_cell(rules, row, CELL_DRIVER, at[1] ? str_trim(at + 1) : at);
        name = str_trim(str_copy(name, (size_t)(at - name)));
    }
    /* A spreadsheet may have made 8 of 8.0. */
    bool is_whole =
        strchr(capability, '.') || policy_architecture(rules->policy, item_parse(capability).target.number);
    const char *dotted = is_whole ? capability : str_format("%s.0", capability);
    if (*capability && item_parse(dotted).kind != ITEM_TARGET) {
        row->doubt = str_format("\"%s\" is not a compute capability", str_brief(capability));
    }
    if (row->doubt || (!*name && !*capability)) {
        diag_error(diags, DIAG_FLEET, "%s", row->doubt ? row->doubt : "this row names no GPU")->help =
            "write a machine a line, and title the columns host, gpu_name, driver_version and compute_cap";
        return (Machine){0};
    }
    Machine machine = {.gpu = gpu_named(rules, *capability ? dotted : name, diags)};
    if (*capability && *name) {
        GpuMatch match = gpu_match(rules->catalogue, name);
        machine.gpu.name = str_brief(gpu_match_name(&match, name));
    }
    const char *driver = row->cells[CELL_DRIVER];
    machine.has_own_driver =
        driver && *driver && driver_named(rules->policy, driver, &machine.driver.version, diags);
    return machine;
}

Machine fleet_row_read(const Rules *rules, const char *line, FleetHeader *header, Diags *diags) {
    const char *content = str_copy(line, size_before(line, " # ", "\t# "));
    StrVec cells = cells_of(content);
    if (cells.len < header->width && cells_of(line).len == header->width) {
        cells = cells_of(line); /* the # is in a cell */
    }
    static const char *const formula_errors[] = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", NULL};
    bool is_comment = *cells.at[0] == '#' && str_index(formula_errors, cells.at[0]) < 0;
    const char *joined = str_join(&cells, "");
    /* Excel may name its separator, and `nvidia-smi -L` lists the slices of a GPU under it. */
    if (!joined[strspn(joined, "-:")] || is_comment || str_after(joined, "sep=") ||
        (str_after(joined, "MIG ") && strstr(joined, "(UUID: MIG-"))) {
        return (Machine){0};
    }
    Row row = {0};
    if (cells.len > FLEET_COLUMN_LIMIT) {
        row.doubt = str_format("the row has more than the limit of %d cells", FLEET_COLUMN_LIMIT);
    } else if ((strlen(content) - strlen(without_characters(content, "\""))) % 2) {
        row.doubt = "a double quote is not closed";
    } else if (read_header(rules, &cells, header)) {
        return (Machine){0};
    } else if (cells.len != header->width && str_vec_has(&cells, joined)) {
        row.cells[CELL_GPU] = joined;
    } else {
        row = read_cells(rules, &cells, cells.len == header->width ? header->columns : NULL);
    }
    return machine_of_row(rules, &row, diags);
}
