/* The resolver's steps, private to arch/. Each works on the codes of the items. */
#ifndef NVCC_ARCH_ARCH_STEPS_H
#define NVCC_ARCH_ARCH_STEPS_H

#include "arch/arch.h"

/* expand.c: the items of a list, with those of its profiles and of the native fallback in their places. */
ItemVec flatten_list(const Request *request, const SourceVec *list, Diags *diags);

/* unsupported.c: deals with the targets that the toolkit lacks. */
void handle_unsupported(const Request *request, const ItemVec *items, Diags *diags);

/* combinations.c */
void check_pairs(const Request *request, Item *item, Diags *diags);
void remove_clashes(const ItemVec *items, Diags *diags);

/* override.c: puts the build's own a and f code in place of plain SASS. */
void keep_specific_codes(const Request *request, const ItemVec *items, Diags *diags);

/* sources.c: the options that cut a list, as they were typed; and --supports and --needs. */
const char *choices_prose(const Choices *choices);
CodeVec fit_to_sources(const Request *request, const CodeVec *codes, Diags *diags);
bool sources_build_as(const Request *request, Target target);
/* combinations.c: --from. */
CodeVec build_from_one(const Request *request, const CodeVec *codes, Diags *diags);

/* item_codes.c */
typedef bool CodeTest(const void *context, const Code *code);

/* Takes the codes that fail `passes` out of an item, and returns them. */
CodeVec take_failing(Item *item, CodeTest *passes, const void *context);
/* Gives each code to its item, in place of all that the items had. */
void scatter_codes(const ItemVec *items, const CodeVec *codes);

#endif
