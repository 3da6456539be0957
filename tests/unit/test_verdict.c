#include "builtin.h"
#include "check.h"

static const struct {
    const char *cuda;
    const char *list;
    int gpu;
    const char *driver;
    const char *expected; /* the image that runs, or the reason */
} rows[] = {
    {"13.0", "75-virtual 80-real 86-real", 89, "580", "sm_86"},
    {"13.0", "75-virtual 80 86-real", 90, "580", "compute_80"},
    {"13.0", "90a", 100, "580", "no-kernel-image"},
    {"13.0", "100f-real", 103, "", "sm_100f"},
    {"13.2", "80", 90, "580", "ptx-too-new"},
    {"13.2", "80", 80, "580", "sm_80"},
    {"13.0", "80", 80, "575", "driver-too-old"},
    {"12.4", "90", 120, "550", "driver-too-old"},
    {"12.9", "70", 70, "590", "driver-too-new"},
    {"12.9", "80-real", 87, "", "no-kernel-image"},
    {"13.0", "80-real", 87, "", "sm_80"},
    {"13.0", "87-real", 89, "", "no-kernel-image"},
    {"10.2", "53", 53, "", "sm_53"},
    {"11.0", "53", 53, "", "jetpack"},
    {"12.4", "50", 72, "", "jetpack"},
    {"12.9", "101-real", 110, "", "sm_101"},
};

int main(void) {
    Settings settings = builtin_settings();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Request request = request_for(&settings, cuda(&settings, rows[i].cuda));
        SourceVec list = list_of("", rows[i].list);
        Resolution resolution = resolve_list(&request, &list, &(Diags){0});
        ImageVec images = images_of_codes(&resolution.codes);
        Machine machine = {.gpu = {"", rows[i].gpu}, .driver = driver_of(rows[i].driver)};
        Verdict verdict =
            verdict_of(gpu_code_of(settings.rules, PLATFORM_LINUX, request.toolkit, images), &machine);
        CHECK_TEXT(verdict.runs == RUNS_NO ? verdict_code(&verdict)
                                           : code_name(verdict.image.kind, verdict.image.target),
                   rows[i].expected);
        CHECK(verdict.is_unpromised == (rows[i].gpu == 87 && verdict.runs == RUNS_SASS));
    }
    return check_status();
}
