/* The first byte picks the toolkit and modes. Then come, each ended by a form feed: the arguments, one a
 * line; the content of every options file; the prepended flags; the appended flags; an override; a default.
 */
#include <string.h>

#include "front_end/internal.h"
#include "fuzz.h"

enum { ARGUMENTS, OPTIONS_FILE, PREPEND, APPEND, OVERRIDE, DEFAULT, PART_COUNT };

static const char *parts[PART_COUNT];

static bool read_file(const char *path, size_t limit, Buf *content) {
    (void)limit;
    buf_add(content, parts[OPTIONS_FILE]);
    return *path != '!';
}

static SourceVec list_if_set(const char *text) {
    return *text ? list_of("", text) : (SourceVec){0};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    Request request = fuzz_request(fuzz_builtin_rules(), data[0]);
    request.native_fallback = list_of("", "80-virtual");
    const char *text = str_copy((const char *)data + 1, size - 1);
    for (int i = 0; i < PART_COUNT; i++) {
        size_t length = strcspn(text, "\f");
        parts[i] = str_copy(text, length);
        text += length + (text[length] != '\0');
    }
    CommandInput input = {str_split(parts[ARGUMENTS], "\n"),
                          parts[PREPEND],
                          parts[APPEND],
                          read_file,
                          {.is_windows = size % 2}};
    Settings settings = {.override = list_if_set(parts[OVERRIDE]),
                         .default_list = list_if_set(parts[DEFAULT])};
    Diags diags = {0};
    Command command = command_scan(&input, &diags);
    if (command.unseen) {
        return 0;
    }
    command.is_launched = true;
    rewrite_needs_gpus(&request, &settings, &command);
    Invocation invocation = rewrite_command(&request, &settings, &command, &diags);
    /* Nothing is changed in silence. */
    if (!diags.kept.len && !rewrite_list_for(&settings, &command)) {
        REQUIRE(str_equal(str_join(&invocation.arguments, "\n"), str_join(&input.arguments, "\n")));
        REQUIRE(invocation.emptied_variables.len == 0);
    }
    return 0;
}
