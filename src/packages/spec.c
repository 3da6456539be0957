/* Reads the name of a published build, as pip, conda and docker write it. */
#include "packages/internal.h"

#include <string.h>

/* "cu128", "cuda12.8" and "cuda12_pip" name a toolkit; "cuda" and "and-cuda" name any. */
static bool read_variant(Spec *spec, const char *word) {
    const char *number = str_after(word, "cuda") ? str_after(word, "cuda") : str_after(word, "cu");
    Version version = version_leading(number ? number : "");
    if (version_known(version)) {
        spec->variant =
            version.count > 1 ? str_format("%d%d", version.part[0], version.part[1]) : version.text;
    }
    return version_known(version) || strstr(word, "cuda");
}

/* What follows the "+" of a release, or ends the address of an index. False where it is not for CUDA. */
static bool read_label(Spec *spec, const char *label) {
    for (size_t i = 0; spec->package && i < spec->package->builds.len; i++) {
        const PackageBuild *build = &spec->package->builds.at[i];
        if (!build->releases.len && build->index && str_equal_nocase(build->index, label)) {
            spec->index = label;
        }
    }
    return read_variant(spec, label) || spec->index;
}

/* "docker.io/OWNER/NAME:12.4.1-base@sha256:...". A registry or a mirror only adds to the front. */
static void read_image(Spec *spec, const Packages *packages, const char *text) {
    while (strchr(text, '/') != strrchr(text, '/')) {
        text = strchr(text, '/') + 1;
    }
    size_t name_size = strcspn(text, ":@");
    const char *tag = text + name_size + (text[name_size] == ':');
    const Package *package = packages_find(packages, str_copy(text, name_size));
    spec->package = package && is_image(package) ? package : NULL;
    spec->tag = str_copy(tag, strcspn(tag, "@"));
    StrVec words = str_split(spec->tag, "-");
    version_parse(words.len ? words.at[0] : "", &spec->release);
    VEC_EACH (const char *, word, &words) {
        read_variant(spec, *word);
        spec->is_for_cuda = spec->is_for_cuda && !str_equal(*word, "cpu");
    }
}

/* A fourth number, as in 9.17.0.29, tells builds of one release apart; a letter makes it no release. */
static Version release_in(const char *text) {
    size_t size = strcspn(text, "+=");
    return strspn(text, ".*0123456789") >= size ? version_leading(text) : (Version){0};
}

/* The number that stands in a name where the package's distribution has {major}. */
static Version toolkit_in_name(const Package *package, const char *name) {
    const char *form = normal_name(package->distribution);
    const char *blank = strstr(form, "{major}");
    const char *rest = blank ? str_after(name, str_copy(form, (size_t)(blank - form))) : NULL;
    return version_leading(rest ? rest : "");
}

bool is_distribution_of(const Package *package, const char *name) {
    return package->distribution &&
           str_equal(name, normal_name(spec_format(package->distribution, (Version){0},
                                                   toolkit_in_name(package, name), NULL)));
}

/* A package's name, or that of the distribution that holds its code, as `pip freeze` lists it. */
static void read_name(Spec *spec, const Packages *packages, const char *typed) {
    const char *name = normal_name(typed);
    spec->package = packages_find(packages, name);
    VEC_EACH (const Package, package, &packages->packages) {
        if (!spec->package && is_distribution_of(package, name)) {
            spec->package = package;
            spec->variant = toolkit_in_name(package, name).text;
        }
    }
}

/* Where an extra is what chooses a package's build, one of them must be for CUDA. */
static void read_extras(Spec *spec, const char *text) {
    StrVec extras = str_split(text, ", ");
    spec->is_for_cuda = !spec->package || !strchr(spec->package->spec, '[');
    VEC_EACH (const char *, extra, &extras) {
        spec->is_for_cuda |= read_variant(spec, *extra);
    }
}

/* "NAME[cuda12]==0.6.2", "NAME==2.2.0+cu121", "NAME-cu12==9.17.0.29", "NAME=9.17" */
static void read_requirement(Spec *spec, const Packages *packages, const char *text) {
    size_t name_size = strcspn(text, "[=<>~!@ ");
    read_name(spec, packages, str_copy(text, name_size));
    const char *rest = text + name_size + strspn(text + name_size, " ");
    if (*rest == '[') {
        size_t size = strcspn(rest, "]");
        read_extras(spec, str_copy(rest + 1, size - 1));
        rest += size + (rest[size] == ']');
    }
    rest += strspn(rest, "= ");
    spec->release = release_in(rest);
    rest += strspn(rest, "<>~!= ");
    /* What follows conda's second "=" is a build of conda's own. */
    const char *local = strpbrk(rest, "+=");
    spec->is_for_cuda = spec->is_for_cuda && (!local || (*local == '+' && read_label(spec, local + 1)));
}

/* What an option's address says of the variant, or null. A further index counts where it is one for a single
 * variant, because pip takes "2.9.0+cu126" from there for newer than "2.9.0". */
static const char *index_label(const Packages *packages, const Package *package, const char *option,
                               const char *address) {
    static const char *const further[] = {"-f", "--find-links", "--extra-index-url", NULL};
    if (str_equal(option, "--index-url") || str_equal(option, "-i")) {
        StrVec parts = str_split(address, "/");
        return parts.len ? *VEC_LAST(&parts) : "";
    }
    const char *folder = strstr(address, packages->index_folder);
    if (!folder || str_index(further, option) < 0 || !package || !package->install ||
        !strstr(package->install, packages->index_folder)) {
        return NULL;
    }
    const char *label = folder + strlen(packages->index_folder);
    VEC_EACH (const char *, start, &packages->index_starts) {
        if (str_after(label, *start)) {
            return str_copy(label, strcspn(label, "/"));
        }
    }
    return NULL;
}

/* Of several variants, pip takes the last in the alphabet. */
static void read_indexes(Spec *spec, const Packages *packages, const char *options) {
    StrVec words = str_split(options, " =");
    const char *chosen = NULL;
    for (size_t i = 1; i < words.len; i++) {
        const char *label = index_label(packages, spec->package, words.at[i - 1], words.at[i]);
        if (label && (!chosen || strcmp(label, chosen) > 0)) {
            chosen = label;
        }
    }
    if (chosen && !spec->variant && !spec->index) {
        spec->is_for_cuda &= read_label(spec, chosen);
    }
}

/* Lines of requirements.txt, without their comments, conditions and quotes. */
static StrVec requirement_words(const char *text) {
    StrVec words = {0};
    StrVec lines = str_split(str_lower(text), "\r\n");
    VEC_EACH (const char *, typed, &lines) {
        const char *line = str_copy(*typed, strcspn(*typed, "#"));
        size_t size = strcspn(line, ";");
        const char *options = strstr(line + size, " -");
        line = str_format("%s%s", str_copy(line, size), options ? options : "");
        StrVec own = str_split(without_characters(line, "\"'\\"), " \t");
        str_vec_append(&words, &own);
    }
    return words;
}

/* After an option, or in a Dockerfile's line, a bare word is something else. */
static bool starts_package(const Spec *spec, const char *before, const char *word) {
    bool needs_version = spec->tag || (*before == '-' && !strchr(before, '='));
    return char_is_letter(*word) && !strchr("[,@", before[strlen(before) - 1]) &&
           (!needs_version || strstr(word, "==") || (spec->tag && strchr(word, ':')));
}

Spec spec_parse(const Packages *packages, const char *text) {
    Spec spec = {.text = str_trim(text), .is_for_cuda = true};
    StrVec words = requirement_words(spec.text);
    const char *line = str_join(&words, " ");
    const char *options = strstr(line, " -") ? strstr(line, " -") : line + strlen(line);
    const char *name = str_copy(line, (size_t)(options - line));
    (strcspn(name, "/:") < strcspn(name, "=") ? read_image : read_requirement)(&spec, packages, name);
    read_indexes(&spec, packages, options);
    for (size_t i = 1; i < words.len; i++) {
        spec.is_several = spec.is_several || starts_package(&spec, words.at[i - 1], words.at[i]);
    }
    return spec;
}

/* Slurm's "gres/gpu:a100" only looks like an image. */
bool is_spec(const Packages *packages, const char *text) {
    Spec spec = spec_parse(packages, text);
    bool is_one_word = !strchr(spec.text, ' ');
    return (spec.package && (is_one_word || version_known(spec.release))) ||
           (is_one_word &&
            (strstr(text, "==") || (spec.tag && *spec.tag && strchr(text, '/') && !strstr(text, "gpu:"))));
}

bool spec_allows_toolkit(const Spec *spec, Version cuda) {
    return !spec->variant || !version_known(cuda) ||
           str_equal(spec->variant, str_format("%d", cuda.part[0])) ||
           str_equal(spec->variant, str_format("%d%d", cuda.part[0], cuda.part[1]));
}

bool spec_names_row(const Spec *spec, const PackageBuild *build) {
    if (!build->releases.len) {
        return spec->index && build->index && str_equal_nocase(build->index, spec->index);
    }
    return ranges_hold(&build->releases, spec->release) && spec_allows_toolkit(spec, build->cuda) &&
           (spec->variant || !spec->index);
}
