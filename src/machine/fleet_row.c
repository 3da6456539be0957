/* A title decides what the cells under it are. Any other cell is what it can only be, or an error. */
#include "machine/fleet_row.h"

#include <string.h>

static const char digits[] = "0123456789";

typedef struct {
    const char *cells[CELL_OTHER]; /* null where the row lacks one */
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

static void put_cell(Row *row, CellKind kind, const char *cell) {
    static const char *const kinds[] = {"GPU", "driver", "compute capability"};
    if (row->cells[kind] && !str_equal_nocase(row->cells[kind], cell)) {
        row->doubt = str_format("both \"%s\" and \"%s\" could be the %s", str_brief(row->cells[kind]),
                                str_brief(cell), kinds[kind]);
    }
    row->cells[kind] = cell;
}

/* Reads the cells that have no known title. Only in a row without a header can one be a short driver. */
static void read_untitled(const Rules *rules, const StrVec *cells, bool has_header, Row *row) {
    size_t numbers = 0;
    const char *word = NULL; /* the longest, for a GPU that is not known */
    VEC_EACH (const char *, cell, cells) {
        CellKind kind = kind_of_cell(rules, *cell);
        if (kind == CELL_UNKNOWN) {
            numbers += **cell && !(*cell)[strspn(*cell, "R0123456789.")];
        } else if (kind != CELL_CAPABILITY || !has_header) {
            put_cell(row, kind, *cell);
        }
        if (char_is_letter(**cell) && !str_after(*cell, "GPU-") && (!word || strlen(*cell) > strlen(word))) {
            word = *cell;
        }
    }
    if (!row->cells[CELL_GPU] && !has_header && strpbrk(str_join(cells, ""), digits)) {
        row->cells[CELL_GPU] = word;
    }
    if (row->cells[CELL_DRIVER] && (has_header || !row->cells[CELL_CAPABILITY])) {
        return;
    }
    IntVec gpus = gpus_named(rules, row->cells[CELL_GPU] ? row->cells[CELL_GPU] : "");
    for (const char **cell = cells->at; cell && cell < cells->at + cells->len && !row->cells[CELL_DRIVER];
         cell++) {
        if (!may_be_driver(rules->policy, *cell)) {
            if (!has_header && strlen(*cell) > 3 && is_model_number(rules, *cell)) {
                put_cell(row, CELL_GPU, *cell);
            }
        } else if (!has_header && numbers == 1 &&
                   is_driver_for(rules->policy, *cell, gpus.len ? gpus.at[0] : 0)) {
            row->cells[CELL_DRIVER] = *cell;
        } else {
            row->doubt = str_format("\"%s\" may be meant as the driver", str_brief(*cell));
        }
    }
    const char *capability = has_header || gpus.len != 1 ? NULL : row->cells[CELL_CAPABILITY];
    int number = capability ? item_parse(capability).target.number : 0;
    if (number && number != gpus.at[0] &&
        number != policy_architecture_or_blank(rules->policy, gpus.at[0]).was) {
        row->doubt = str_format("\"%s\" is not the compute capability of the %s", capability,
                                str_brief(row->cells[CELL_GPU]));
    }
}

/* False for a row of another output: it has a cell of one kind under the title of another. */
static bool read_titled(const Rules *rules, const StrVec *cells, const FleetHeader *header, Row *row) {
    StrVec untitled = {0};
    for (size_t i = 0; i < cells->len; i++) {
        const char *cell = cells->at[i];
        CellKind title = header->columns[i];
        CellKind kind = kind_of_cell(rules, cell);
        bool fits = kind == title || kind == CELL_UNKNOWN || (title == CELL_OTHER && kind != CELL_DRIVER) ||
                    (title == CELL_GPU && kind == CELL_CAPABILITY);
        bool is_index = title == CELL_GPU && *cell && strlen(cell) <= 2 && !cell[strspn(cell, digits)] &&
                        !policy_architecture(rules->policy, version_leading(cell).part[0]);
        if (title == CELL_UNKNOWN) {
            VEC_PUSH(&untitled, cell);
        } else if (!fits) {
            return false;
        } else if (title != CELL_OTHER && !is_index) {
            put_cell(row, title, cell);
        }
    }
    read_untitled(rules, &untitled, true, row);
    return true;
}

/* Of a title that is not the GPU's. */
static CellKind kind_of_title(const char *title) {
    static const char *const capabilities[] = {"cc", "capability", "computecap", "computecapability", NULL};
    static const char *const others[] = {"host",  "node", "machine", "server", "cluster", "partition",
                                         "queue", "rack", "state",   "power",  "watt",    "tdp",
                                         "clock", "mem",  "price",   "cost",   "serial",  "index"};
    if (str_ends_with(title, "driver") || strstr(title, "driverver") || str_equal(title, "kmdversion")) {
        return CELL_DRIVER;
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strstr(title, others[i]) && !strstr(title, "gpu")) {
            return CELL_OTHER;
        }
    }
    return str_index(capabilities, title) >= 0 ? CELL_CAPABILITY : CELL_UNKNOWN;
}

static bool read_header(const Rules *rules, const StrVec *cells, FleetHeader *header) {
    /* The least telling first: a "name" or a "model" may be the computer's. */
    static const char *const gpu_titles[] = {"name",    "model",    "productname", "gpu",
                                             "gpuname", "gpumodel", "gputype",     NULL};
    enum { PLAIN_GPU = 3 };
    CellKind columns[FLEET_COLUMN_LIMIT];
    int ranks[FLEET_COLUMN_LIMIT];
    int best = -1;
    const char *line = str_lower(str_join(cells, ""));
    bool is_header = false;
    for (size_t i = 0; i < cells->len; i++) {
        StrVec words = gpu_name_words(cells->at[i]);
        const char *title = str_join(&words, "");
        ranks[i] = str_index(gpu_titles, title);
        columns[i] = kind_of_title(title);
        best = ranks[i] > best ? ranks[i] : best;
        /* "gpu" is also a partition. */
        bool may_be_row =
            !strstr(line, "driver") &&
            (strpbrk(line, digits) || (cells->len == header->width && header->columns[i] != CELL_GPU));
        is_header |=
            columns[i] == CELL_CAPABILITY || (ranks[i] >= 0 && (ranks[i] != PLAIN_GPU || !may_be_row));
    }
    for (size_t i = 0; is_header && i < cells->len; i++) {
        is_header = columns[i] == CELL_DRIVER || kind_of_cell(rules, cells->at[i]) == CELL_UNKNOWN;
        if (ranks[i] >= 0 && (ranks[i] == best || ranks[i] > PLAIN_GPU)) {
            columns[i] = CELL_GPU;
        } else if (ranks[i] >= 0 && ranks[i] < PLAIN_GPU && best > PLAIN_GPU) {
            columns[i] = CELL_OTHER;
        }
    }
    if (is_header) {
        header->width = cells->len;
        memcpy(header->columns, columns, cells->len * sizeof *columns);
    }
    return is_header;
}

static Machine machine_of_row(const Rules *rules, Row *row, Diags *diags) {
    const char *name = row->cells[CELL_GPU] ? row->cells[CELL_GPU] : "";
    const char *capability = row->cells[CELL_CAPABILITY] ? row->cells[CELL_CAPABILITY] : "";
    const char *at = strchr(name, '@');
    if (at) {
        put_cell(row, CELL_DRIVER, at[1] ? str_trim(at + 1) : at);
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
    } else if (cells.len != header->width || !read_titled(rules, &cells, header, &row)) {
        row = (Row){0};
        read_untitled(rules, &cells, false, &row);
    }
    return machine_of_row(rules, &row, diags);
}
