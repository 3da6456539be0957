/* Outputs with and without headers are joined, so a row that does not fit the last header is read by its
 * looks. */
#include "machine/fleet_row.h"

#include <string.h>

#include "arch/arch.h"

enum { LONGEST_LINE = 8192 };

static const char digits[] = "0123456789";

typedef struct {
    const char *cells[COLUMN_COUNT]; /* null where the row lacks one */
    const char *doubt;               /* why its looks do not tell, or null */
} Row;

static size_t blank_size(const char *text) {
    uint32_t c;
    size_t size = utf8_decode(text, &c);
    return c == ' ' || c == '\t' || c == 0xA0 || c == 0x202F || c == 0x200B || c == 0xFEFF ? size : 0;
}

/* A cell that nvidia-smi has no value for is empty. */
static const char *clean_cell(const char *text, size_t size) {
    static const char *const no_values[] = {"[N/A]", "N/A", "[Not Supported]", NULL};
    Buf cell = {0};
    for (const char *c = text; c < text + size;) {
        size_t blank = blank_size(c);
        buf_add_bytes(&cell, blank ? " " : c, *c != '"');
        c += blank ? blank : 1;
    }
    const char *trimmed = str_trim(buf_text(&cell));
    return str_index(no_values, trimmed) < 0 ? trimmed : "";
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

/* Beside another separator a comma may be a decimal one. With a space after it, it is nvidia-smi's. */
static StrVec cells_of(const char *line) {
    static const char *const separators[] = {";", "|", "\t", ","};
    const char *content = str_trim(line);
    size_t kind = 0;
    while (kind + 1 < COUNT_OF(separators) &&
           !content[size_before(content, separators[kind], separators[kind])]) {
        kind++;
    }
    StrVec cells = {0};
    for (const char *at = *separators[kind] == '\t' ? line : content;; at++) {
        size_t size = size_before(at, separators[kind], ", ");
        VEC_PUSH(&cells, clean_cell(at, size));
        at += size;
        if (!*at) {
            return cells;
        }
    }
}

static bool read_header(const StrVec *cells, FleetHeader *header) {
    /* The least telling first, so that "gpu_name" wins over a "name" that is the host's. */
    static const char *const titles[COLUMN_COUNT][7] = {
        {"gpu", "name", "model", "productname", "gpumodel", "gpuname", NULL},
        {"kmdversion", "driver", "driverversion", NULL},
        {"cc", "capability", "computecapability", "computecap", NULL},
    };
    FleetHeader found = {.width = cells->len};
    int ranks[COLUMN_COUNT] = {-1, -1, -1};
    for (size_t i = 0; i < cells->len; i++) {
        StrVec words = gpu_name_words(cells->at[i]);
        const char *title = str_join(&words, "");
        for (int column = 0; column < COLUMN_COUNT; column++) {
            bool is_other_driver =
                column == COLUMN_DRIVER && strstr(title, "driver") && !strstr(title, "model");
            int rank = str_index(titles[column], title);
            rank = rank < 0 && is_other_driver ? 0 : rank;
            found.columns[column] = rank > ranks[column] ? i + 1 : found.columns[column];
            ranks[column] = rank > ranks[column] ? rank : ranks[column];
        }
    }
    bool is_header = found.columns[COLUMN_NAME] || found.columns[COLUMN_CAPABILITY];
    *header = is_header ? found : *header;
    return is_header;
}

/* A spreadsheet may have made 8,6 of 8.6. */
static const char *with_dots(const char *cell) {
    StrVec parts = str_split(cell, ",");
    return str_join(&parts, ".");
}

/* How much a cell looks like a driver's version; 0 is not at all. Watts and clock rates have three digits
 * too. */
static int driver_likeness(const Policy *policy, const char *cell, size_t width) {
    enum { NARROW_ROW = 3 };
    const char *number = with_dots(cell + (*cell == 'R' || *cell == 'r'));
    Version version = version_leading(number);
    const DriverBranch *branch = policy_driver_branch(policy, version);
    if (strspn(number, digits) != 3 || strchr(number, ' ') || !branch) {
        return 0;
    }
    int is_branch = branch->branch.part[0] == version.part[0];
    if (version.count == VERSION_PARTS) {
        return 5;
    }
    return version.count == 1 ? (width <= NARROW_ROW) * (1 + is_branch)
                              : (version.part[1] > 0) * (3 + is_branch);
}

/* "P0" to "P12" are power states, as well as the names of some GPUs. */
static int name_likeness(Catalogue *catalogue, const char *cell) {
    const char *name = str_copy(cell, strcspn(cell, "@"));
    if (!name[strspn(name, "0123456789.,")] || !gpu_match(catalogue, name).models.len) {
        return 0;
    }
    return *name == 'P' && strlen(name) <= 3 && !name[1 + strspn(name + 1, digits)] ? 1 : 2;
}

static int capability_likeness(const Policy *policy, const char *cell) {
    const char *text = with_dots(cell);
    Item item = item_parse(text);
    if (item.kind != ITEM_TARGET || !strpbrk(text, "._")) {
        return 0;
    }
    return policy_architecture(policy, item.target.number)                 ? 2
           : item.target.number > VEC_LAST(&policy->architectures)->number ? 1
                                                                           : 0;
}

static Row row_by_looks(const Rules *rules, const StrVec *cells) {
    static const char *const kinds[] = {"GPU", "driver", "compute capability"};
    Row row = {0};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        int best = 0;
        const char *rival = NULL;
        VEC_EACH (const char *, cell, cells) {
            int likeness = column == COLUMN_NAME     ? name_likeness(rules->catalogue, *cell)
                           : column == COLUMN_DRIVER ? driver_likeness(rules->policy, *cell, cells->len)
                                                     : capability_likeness(rules->policy, *cell);
            if (likeness > best) {
                best = likeness;
                row.cells[column] = *cell;
                rival = NULL;
            } else if (best && likeness == best && !str_equal(*cell, row.cells[column])) {
                rival = *cell;
            }
        }
        if (rival) {
            row.doubt = str_format("both \"%s\" and \"%s\" could be the %s", str_brief(row.cells[column]),
                                   str_brief(rival), kinds[column]);
        }
    }
    return row;
}

/* A bare branch among many cells, or a version with a slip in it. Passing it over would skip the driver
 * tests. */
static const char *possible_driver(const Policy *policy, const StrVec *cells) {
    VEC_EACH (const char *, cell, cells) {
        Version version;
        bool is_garbled = char_is_digit(**cell) && strcspn(*cell, ".") == 3 && strchr(*cell, '.') &&
                          !strpbrk(*cell, " :") && !version_parse(*cell, &version);
        if (is_garbled || driver_likeness(policy, *cell, 1) > 1) {
            return *cell;
        }
    }
    return NULL;
}

/* The longest cell that starts with a letter and is no UUID. */
static const char *likeliest_name(const StrVec *cells) {
    const char *name = NULL;
    VEC_EACH (const char *, cell, cells) {
        bool is_longer = !name || strlen(*cell) > strlen(name);
        name = char_is_letter(**cell) && !str_after(*cell, "GPU-") && is_longer ? *cell : name;
    }
    return name;
}

/* Such a row has one kind of cell under the title of another, or all that the header has in other columns. */
static bool is_of_another_order(const Row *by_header, const Row *by_looks, const FleetHeader *header) {
    for (int column = 0; column < COLUMN_COUNT; column++) {
        for (int other = 0; other < COLUMN_COUNT; other++) {
            if (other != column && by_looks->cells[column] &&
                by_looks->cells[column] == by_header->cells[other]) {
                return true;
            }
        }
    }
    bool differs = false;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (header->columns[column] && !by_looks->cells[column]) {
            return false;
        }
        differs |= header->columns[column] && by_looks->cells[column] != by_header->cells[column];
    }
    return differs && !by_looks->doubt;
}

/* With no title to go by, a cell may have been taken for what it is not, or passed over. */
static Row with_doubts(const Rules *rules, const StrVec *cells, Row row) {
    const char *name = row.cells[COLUMN_NAME];
    const char *capability = row.cells[COLUMN_CAPABILITY];
    GpuMatch match = name && capability ? gpu_match(rules->catalogue, name) : (GpuMatch){0};
    int number = capability ? item_parse(with_dots(capability)).target.number : 0;
    if (match.numbers.len == 1 && match.numbers.at[0] != number &&
        policy_architecture_or_blank(rules->policy, match.numbers.at[0]).was != number) {
        row.doubt = str_format("\"%s\" is not the compute capability of the %s", capability, str_brief(name));
    }
    row.cells[COLUMN_NAME] = name ? name : likeliest_name(cells);
    const char *maybe = row.cells[COLUMN_DRIVER] ? NULL : possible_driver(rules->policy, cells);
    row.doubt = maybe ? str_format("\"%s\" may be meant as the driver", str_brief(maybe)) : row.doubt;
    return row;
}

static Row row_of(const Rules *rules, const StrVec *cells, const FleetHeader *header) {
    Row by_looks = row_by_looks(rules, cells);
    Row row = {0};
    for (int column = 0; column < COLUMN_COUNT && cells->len == header->width; column++) {
        const char *cell = header->columns[column] ? cells->at[header->columns[column] - 1] : "";
        row.cells[column] = *cell ? cell : NULL;
    }
    if (cells->len != header->width || is_of_another_order(&row, &by_looks, header)) {
        return with_doubts(rules, cells, by_looks);
    }
    /* Under a title that is not known here, a whole version is still a driver's. */
    const char *driver = by_looks.cells[COLUMN_DRIVER];
    if (!header->columns[COLUMN_DRIVER] && driver && version_leading(driver).count == VERSION_PARTS) {
        row.cells[COLUMN_DRIVER] = driver;
    }
    return row;
}

/* A spreadsheet may have made 8 of 8.0. */
static Gpu gpu_with_capability(const Rules *rules, const char *name, const char *cell, Diags *diags) {
    const char *text = with_dots(cell);
    Item whole = item_parse(text);
    bool is_known = whole.kind == ITEM_TARGET && policy_architecture(rules->policy, whole.target.number);
    text = is_known || strchr(text, '.') ? text : str_format("%s.0", text);
    if (item_parse(text).kind != ITEM_TARGET) {
        diag_error(diags, DIAG_FLEET, "\"%s\" is not a compute capability", str_brief(cell));
        return (Gpu){cell, 0};
    }
    Gpu gpu = gpu_named(rules, text, diags);
    GpuMatch match = name ? gpu_match(rules->catalogue, name) : (GpuMatch){0};
    gpu.name = name ? str_brief(gpu_match_name(&match, name)) : gpu.name;
    return gpu;
}

static Machine site_of_row(const Rules *rules, const Row *row, Diags *diags) {
    const char *name = row->cells[COLUMN_NAME];
    const char *driver = row->cells[COLUMN_DRIVER];
    const char *capability = row->cells[COLUMN_CAPABILITY];
    Machine machine = {.gpu = {"", 0}};
    if (row->doubt || (!name && !capability)) {
        diag_error(diags, DIAG_FLEET, "%s", row->doubt ? row->doubt : "this row names no GPU")->help =
            "write a machine a line, and title the columns name, driver_version and compute_cap";
        return machine;
    }
    const char *own_driver = name ? strchr(name, '@') : NULL;
    name = own_driver ? str_trim(str_copy(name, (size_t)(own_driver - name))) : name;
    driver = own_driver ? str_trim(own_driver + 1) : driver;
    machine.gpu =
        capability ? gpu_with_capability(rules, name, capability, diags) : gpu_named(rules, name, diags);
    machine.has_own_driver =
        driver && driver_named(rules->policy, with_dots(driver), &machine.driver.version, diags);
    return machine;
}

/* Excel may name its separator, and `nvidia-smi -L` lists the slices of a GPU under it. */
static bool is_no_machine(const StrVec *filled) {
    return !filled->len || str_after(filled->at[0], "sep=") || strstr(filled->at[0], "(UUID: MIG-");
}

/* pdsh and clush put "HOST: " before each line. */
static const char *without_host(const char *line) {
    const char *rest = str_after(line + strcspn(line, ": \t,;|#"), ": ");
    return rest ? rest : line;
}

Machine fleet_row_read(const Rules *rules, const char *line, FleetHeader *header, Diags *diags) {
    Machine none = {.gpu = {"", 0}};
    if (strlen(line) > LONGEST_LINE) {
        diag_error(diags, DIAG_FLEET, "the line is longer than the limit of %d bytes", LONGEST_LINE);
        return none;
    }
    StrVec cells = cells_of(without_host(line));
    StrVec filled = {0};
    for (size_t i = 0; i < cells.len; i++) {
        const char *comment = *cells.at[i] == '#' && i == 0 ? cells.at[i] : strstr(cells.at[i], " # ");
        cells.len = comment ? i + 1 : cells.len;
        cells.at[i] =
            comment ? str_trim(str_copy(cells.at[i], (size_t)(comment - cells.at[i]))) : cells.at[i];
        if (*cells.at[i]) {
            VEC_PUSH(&filled, cells.at[i]);
        }
    }
    if (is_no_machine(&filled) || read_header(&cells, header)) {
        return none;
    }
    bool is_lone = filled.len == 1 && cells.len != header->width;
    Row row = is_lone ? (Row){.cells = {filled.at[0]}} : row_of(rules, &cells, header);
    return site_of_row(rules, &row, diags);
}
