#include "cli/cli.h"

void table_row(Table *table, const char *const *cells, size_t count) {
    VEC_PUSH(&table->rows, (StrVec){0});
    for (size_t i = 0; i < count; i++) {
        table_cell(table, cells[i]);
    }
}

void table_cell(Table *table, const char *text) {
    VEC_PUSH(VEC_LAST(&table->rows), printable(text ? text : ""));
}

static IntVec column_widths(const Table *table) {
    IntVec widths = {0};
    VEC_EACH (const StrVec, row, &table->rows) {
        for (size_t i = 0; i < row->len; i++) {
            int width = (int)display_width(row->at[i]);
            if (i == widths.len) {
                VEC_PUSH(&widths, width);
            }
            widths.at[i] = width > widths.at[i] ? width : widths.at[i];
        }
    }
    return widths;
}

void table_draw(const Table *table, const char *indent, Buf *out) {
    IntVec widths = column_widths(table);
    VEC_EACH (const StrVec, row, &table->rows) {
        buf_add(out, indent);
        int owed = 0; /* spaces are written only before text, so that no line ends in them */
        for (size_t i = 0; i < row->len && i < widths.len; i++) {
            int padding = widths.at[i] - (int)display_width(row->at[i]);
            int before = i < 32 && table->right_aligned >> i & 1 ? padding : 0;
            owed += before;
            if (*row->at[i]) {
                buf_printf(out, "%*s%s", owed, "", row->at[i]);
                owed = 0;
            }
            owed += padding - before + 2;
        }
        buf_add_char(out, '\n');
    }
}
