/* Help lines, drawn from fixes. */
#include "verdict/verdict.h"

static const char *toolkit_phrase(const Fix *fix) {
    if (!fix->installed) {
        return str_format("build with CUDA %s", fix->cuda.text);
    }
    return version_compare(fix->installed_cuda, fix->cuda) == 0
               ? str_format("build with CUDA %s (installed as %s)", fix->cuda.text, fix->installed)
               : str_format("build with CUDA %s (or with %s, installed as %s)", fix->cuda.text,
                            fix->installed_cuda.text, fix->installed);
}

static const char *driver_phrase(const Fix *fix) {
    return fix->is_downgrade ? str_format("go back to driver %s", fix->driver.text)
                             : str_format("update the driver to %s%s", fix->driver.text,
                                          fix->newer_drivers_do ? " or newer" : "");
}

static const char *fix_prose(const Fix *fix, ListPhrase *phrase, const void *subject) {
    StrVec steps = {0};
    if (fix->package) {
        VEC_PUSH(&steps, str_format("use %s", fix->package));
    }
    if (fix->list) {
        VEC_PUSH(&steps, phrase ? phrase(subject, fix) : str_format("use \"%s\"", fix->list));
    }
    if (version_known(fix->cuda)) {
        VEC_PUSH(&steps, toolkit_phrase(fix));
    }
    if (version_known(fix->driver)) {
        VEC_PUSH(&steps, driver_phrase(fix));
    }
    const char *prose = str_join(&steps, " and ");
    return fix->loss ? str_format("%s, giving up %s", prose, fix->loss) : prose;
}

const char *fixes_prose(const FixVec *fixes, ListPhrase *phrase, const void *subject) {
    StrVec ways = {0};
    VEC_EACH (const Fix, fix, fixes) {
        VEC_PUSH(&ways, fix_prose(fix, phrase, subject));
    }
    return ways.len ? str_join(&ways, ", or ") : NULL;
}

void add_help(const Diags *diags, const char *help) {
    VEC_EACH (Diag *const, diag, &diags->kept) {
        (*diag)->help = (*diag)->level == LEVEL_ERROR && !(*diag)->help ? help : (*diag)->help;
    }
}
