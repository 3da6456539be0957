#include "verdict/verdict.h"

static CodeVec codes_of(const BuildQuestion *question, const Toolkit *toolkit, const SourceVec *list) {
    Request request = question->request;
    request.toolkit = toolkit;
    request.choices = (Choices){0};
    return codes_of_list(&request, list);
}

static bool is_made_from(const Code *code, const Code *base) {
    return code->kind == base->kind && code->target.number == base->target.number &&
           (base->target.suffix == SUFFIX_NONE || base->target.suffix == code->target.suffix);
}

static bool all_have_partner(const CodeVec *codes, const CodeVec *others, bool others_are_base) {
    VEC_EACH (const Code, code, codes) {
        bool found = false;
        VEC_EACH (const Code, other, others) {
            found = found || (others_are_base ? is_made_from(code, other) : is_made_from(other, code));
        }
        if (!found) {
            return false;
        }
    }
    return true;
}

bool list_promotes(const BuildQuestion *question, const Toolkit *toolkit, const SourceVec *base) {
    CodeVec own = codes_of(question, toolkit, &question->list);
    CodeVec given = codes_of(question, toolkit, base);
    return own.len && all_have_partner(&own, &given, true) && all_have_partner(&given, &own, false);
}
