/* The table that a plain nvidia-smi draws. Its lines are told by their words, as pasting spoils columns. */
#include "machine/fleet_row.h"

#include <string.h>

typedef enum {
    SMI_NONE,       /* the line is not nvidia-smi's */
    SMI_DECORATION, /* a border, the date, the typed command or a bare "HOST:" */
    SMI_BANNER,     /* starts a table */
    SMI_GPU,        /* these two are nvidia-smi's only after a banner */
    SMI_DETAILS,
} SmiKind;

typedef struct {
    SmiKind kind;
    const char *text; /* the banner's driver, which may be empty, or the GPU's name */
    int index;        /* of the GPU */
} SmiLine;

typedef struct {
    size_t line;
    const char *driver;
    int last_index; /* -1 until it has a GPU */
} SmiTable;

typedef struct {
    const char *file;
    VEC(SmiTable *) tables;
    Map by_host; /* the last table of each, since pdsh mixes their lines */
    bool has_cut_name;
    Buf rows;
    Diags *diags;
} SmiReader;

static const char blanks[] = " \t";
static const char ask_for_csv[] =
    "give the output of `nvidia-smi --query-gpu=name,driver_version --format=csv`";

/* "Fri Apr 18 12:26:18 2014" */
static bool is_date(const StrVec *words) {
    return words->len == 5 && char_is_digit(*words->at[2]) && str_split(words->at[3], ":").len == 3 &&
           strlen(words->at[0]) == 3 && strlen(words->at[1]) == 3;
}

/* "$ nvidia-smi" or "me@host:~# nvidia-smi", and not a row with that word in a comment. */
static bool is_typed_command(const StrVec *words) {
    const char *last = words->len ? *VEC_LAST(words) : "";
    const char *prompt = words->len > 1 ? words->at[words->len - 2] : "$";
    return (str_ends_with(last, "nvidia-smi") || str_ends_with(last, "nvidia-smi.exe")) &&
           !strpbrk(str_join(words, ""), ",;|") &&
           (strchr(last, '>') ||
            (strchr("$#>%", prompt[strlen(prompt) - 1]) && (words->len <= 2 || !str_equal(prompt, "#"))));
}

static bool is_decoration(Catalogue *catalogue, const char *line, const StrVec *words) {
    bool is_host = words->len == 1 && str_ends_with(words->at[0], ":") &&
                   !gpu_match_exactly(catalogue, words->at[0]).numbers.len;
    return !line[strspn(line, "+-=|:` \t")] || is_date(words) || is_host || is_typed_command(words);
}

/* Newer drivers say KMD. The number after NVIDIA-SMI is the tool's, and under WSL not the driver's. */
static const char *driver_in_banner(const char *line) {
    const char *banner = strstr(line, "NVIDIA-SMI");
    StrVec words = str_split(banner ? banner : "", blanks);
    for (size_t i = 0; i + 2 < words.len; i++) {
        bool is_label = str_equal(words.at[i], "Driver") || str_equal(words.at[i], "KMD");
        if (is_label && str_equal(words.at[i + 1], "Version:")) {
            return str_equal(words.at[i + 2], "N/A") ? "" : without_characters(words.at[i + 2], "|");
        }
    }
    return NULL;
}

/* "0  Tesla T4  Off", and the bus id in the next cell. Rows of MIG slices and of processes have no word
 * after the index. */
static SmiLine gpu_in_cell(const char *cell, const char *next) {
    static const char *const modes[] = {"On", "Off", "WDDM", "TCC", "MCDM", "N/A", "ERR!", NULL};
    StrVec words = str_split(cell, blanks);
    if (words.len < 2 || words.at[0][strspn(words.at[0], "0123456789.")]) {
        return (SmiLine){0};
    }
    bool has_mode = words.len > 2 && str_index(modes, *VEC_LAST(&words)) >= 0;
    bool has_name = char_is_letter(*words.at[1]) && !str_equal(words.at[1], "N/A");
    if (!(has_mode && has_name) && str_split(next, ":").len < 3) {
        return (SmiLine){0};
    }
    StrVec name = {words.at + 1, words.len - 1 - has_mode, 0};
    return (SmiLine){SMI_GPU, str_join(&name, " "), version_leading(words.at[0]).part[0]};
}

static SmiLine read_line(Catalogue *catalogue, const char *line) {
    const char *driver = driver_in_banner(line);
    if (driver) {
        return (SmiLine){SMI_BANNER, driver, 0};
    }
    StrVec words = str_split(line, blanks);
    if (is_decoration(catalogue, line, &words)) {
        return (SmiLine){.kind = SMI_DECORATION};
    }
    /* A log may put anything before the box. A row of another table has a GPU or a lone value as a cell. */
    StrVec cells = str_split(str_trim(line), "|");
    bool is_details = words.len && *words.at[0] == '|';
    for (size_t i = 0; cells.len > 1 && i < cells.len; i++) {
        SmiLine gpu = i + 1 < cells.len ? gpu_in_cell(cells.at[i], cells.at[i + 1]) : (SmiLine){0};
        if (gpu.kind) {
            return gpu;
        }
        const char *cell = str_trim(cells.at[i]);
        bool is_lone_value = strpbrk(cell, "0123456789") && !strpbrk(cell, blanks);
        is_details = is_details && !is_lone_value && !gpu_match(catalogue, cell).numbers.len;
    }
    return (SmiLine){.kind = is_details ? SMI_DETAILS : SMI_NONE};
}

static void add_gpu(SmiReader *reader, SmiTable *table, const SmiLine *gpu, size_t line) {
    bool is_cut = str_ends_with(gpu->text, "...") || str_ends_with(gpu->text, "\xE2\x80\xA6");
    if (gpu->index <= table->last_index) {
        diag_error(reader->diags, DIAG_FLEET, "%s:%zu: this table lacks its first line, which has the driver",
                   reader->file, line)
            ->help = ask_for_csv;
    } else if (!is_cut) {
        buf_printf(&reader->rows, "%s%s%s", gpu->text, *table->driver ? "@" : "", table->driver);
    } else if (!reader->has_cut_name) {
        diag_error(reader->diags, DIAG_FLEET, "%s:%zu: nvidia-smi has cut the name \"%s\" short",
                   reader->file, line, str_brief(gpu->text))
            ->help = ask_for_csv;
    }
    reader->has_cut_name = reader->has_cut_name || is_cut;
    table->last_index = gpu->index;
}

/* False for a line that is no part of a table. */
static bool add_line(SmiReader *reader, const SmiLine *read, const char *host, size_t line) {
    SmiTable *table = map_get(&reader->by_host, host);
    if (read->kind == SMI_BANNER) {
        table = ARENA_NEW(SmiTable);
        *table = (SmiTable){line, str_clone(read->text), -1};
        VEC_PUSH(&reader->tables, table);
        map_put(&reader->by_host, str_clone(host), table);
    } else if (read->kind == SMI_GPU && table) {
        add_gpu(reader, table, read, line);
    }
    return read->kind == SMI_DECORATION || (read->kind && table);
}

const char *smi_tables_as_rows(Catalogue *catalogue, const char *file, const char *text, bool is_log,
                               Diags *diags) {
    if (!strstr(text, "NVIDIA-SMI")) {
        return is_log ? "" : text;
    }
    SmiReader reader = {.file = file, .diags = diags};
    for (size_t line = 1; *text; line++) {
        Arena *scratch = scratch_begin();
        const char *start = text;
        const char *host;
        SmiLine read = read_line(catalogue, fleet_next_line(&text, &host));
        scratch_leave(scratch);
        if (!add_line(&reader, &read, host, line) && !is_log) {
            buf_add_bytes(&reader.rows, start, strcspn(start, "\r\n"));
        }
        buf_add_char(&reader.rows, '\n');
        scratch_free(scratch);
    }
    VEC_EACH (SmiTable *const, table, &reader.tables) {
        if ((*table)->last_index < 0) {
            diag_error(diags, DIAG_FLEET, "%s:%zu: this table of nvidia-smi lists no GPU", file,
                       (*table)->line)
                ->help = ask_for_csv;
        }
    }
    return buf_text(&reader.rows);
}
