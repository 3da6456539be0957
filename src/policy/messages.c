#include "policy/policy.h"

#include "policy/embedded.h"

static const char *text_of(const Node *mapping, const char *key) {
    const Node *node = node_get(mapping, key);
    return node ? node->text : "";
}

const Messages *messages_load(void) {
    Diags ignored = {0}; /* the file is our own, and the tests ask for every entry of it */
    const Node *tree = node_of_embedded(embedded_messages, embedded_messages_size, &ignored);
    Messages *messages = ARENA_NEW(Messages);
    messages->code_patterns = node_texts(tree, "codes");
    messages->instructions = node_get(tree, "instructions");
    const Node *rows = node_get(tree, "messages");
    VEC_EACH (const Entry, entry, &rows->entries) {
        const Node *row = entry->value;
        VEC_PUSH(&messages->messages,
                 (Message){text_of(row, "id"), text_of(row, "code"), text_of(row, "cause"),
                           *text_of(row, "symptom"), node_texts(row, "patterns"), node_texts(row, "details"),
                           node_texts(row, "next")});
    }
    return messages;
}
