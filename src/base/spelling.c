#include "base/base.h"

#include <string.h>

enum { LONGEST_WORD = 63 };

static size_t lesser(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return a == b || (char_is_letter(a) && (a ^ b) == ('a' ^ 'A'));
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size) {
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_size; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] =
                lesser(lesser(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
                row[j] = lesser(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_size % 3][b_size];
}

Spelling spelling_start(const char *typed) {
    size_t allowed = lesser((strlen(typed) + 1) / 3, 3);
    return (Spelling){.typed = typed, .distance = allowed + 1};
}

void spelling_offer(Spelling *spelling, const char *candidate) {
    size_t typed_size = strlen(spelling->typed);
    size_t size = strlen(candidate);
    size_t fewest_edits = typed_size > size ? typed_size - size : size - typed_size;
    if (typed_size > LONGEST_WORD || size > LONGEST_WORD || fewest_edits >= spelling->distance) {
        return;
    }
    size_t distance = edit_distance(spelling->typed, typed_size, candidate, size);
    if (distance < spelling->distance) {
        spelling->distance = distance;
        spelling->best = candidate;
    }
}
