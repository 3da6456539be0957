#include "arch/internal.h"
#include "builtin.h"
#include "check.h"

/* The list that results, or the code of the first error. */
static const char *resolved(const Request *request, const char *text) {
    Diags diags = {0};
    SourceVec list = list_of("", text);
    Resolution resolution = resolve_list(request, &list, &diags);
    return resolution.valid ? text_of(&resolution.codes) : diags_first_error(&diags)->code;
}

static CodeVec codes_of(const Request *request, const char *text) {
    SourceVec list = list_of("", text);
    return resolve_list(request, &list, &(Diags){0}).codes;
}

static void the_toolkit_is_an_argument(const Settings *context) {
    Request older = request_for(context, cuda(context, "12.4"));
    Request newer = request_for(context, cuda(context, "13.0"));
    CHECK_TEXT(resolved(&older, "89.."), "89-real;90");
    CHECK_TEXT(resolved(&newer, "103.."), "103-real;120-real;121");
    CHECK_TEXT(resolved(&older, "120"), "too-new");
    CHECK_TEXT(resolved(&newer, "70"), "removed");
    CHECK_TEXT(resolved(&newer, "100 100f"), "family-clash");
    CHECK_TEXT(resolved(&older, "89.."), "89-real;90");
}

static void the_steps_come_in_their_order(const Settings *context) {
    Request request = request_for(context, cuda(context, "13.0"));
    request.unsupported = UNSUPPORTED_NEAREST;
    CHECK_TEXT(resolved(&request, "70 80-real 86-real"), "75;80-real;86-real");
    request.choices.only = list_of("", "80..");
    CHECK_TEXT(resolved(&request, "70 80-real 86-real"), "80-real;86-real");
    request.choices.minimal = true;
    CHECK_TEXT(resolved(&request, "70 80-real 86-real"), "80-real");
    request.ptx = PTX_HIGHEST;
    CHECK_TEXT(resolved(&request, "70 80-real 86-real"), "80");
    CHECK_TEXT(resolved(&request, "75"), "empty");
}

static void coverage_names_what_is_lost(const Settings *context) {
    Request request = request_for(context, cuda(context, "13.0"));
    CodeVec before = codes_of(&request, "100f-real 120");
    CodeVec after = codes_of(&request, "100a-real 120-real");
    IntVec lost = gpus_lost(context->policy, &before, &after);
    CHECK_TEXT(gpus_prose(context->policy, &lost), "B300 (10.3), Vera Rubin (10.7) and future GPUs");
    Target written = {100, SUFFIX_A};
    CHECK_TEXT(target_name(specific_target_for(request.toolkit, written, 103)), "103a");
    CHECK_TEXT(target_name(specific_target_for(request.toolkit, written, 107)), "103f");
    CHECK(specific_target_for(request.toolkit, written, 120).number == 0);
    CHECK(plain_code_for(cuda(context, "12.4"), &(Filter){0}, CODE_PTX, 120, NULL).target.number == 90);
    CHECK(plain_code_for(cuda(context, "12.4"), &(Filter){0}, CODE_SASS, 120, NULL).target.number == 0);
}

int main(void) {
    Settings context = builtin_settings();
    the_toolkit_is_an_argument(&context);
    the_steps_come_in_their_order(&context);
    coverage_names_what_is_lost(&context);
    return check_status();
}
