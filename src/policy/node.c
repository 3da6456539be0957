#include "policy/policy.h"

const Node *node_get(const Node *mapping, const char *key) {
    VEC_EACH (const Entry, entry, &mapping->entries) {
        if (entry->key && str_equal(entry->key->text, key)) {
            return entry->value;
        }
    }
    return NULL;
}

StrVec node_texts(const Node *mapping, const char *key) {
    StrVec texts = {0};
    const Node *node = node_get(mapping, key);
    for (size_t i = 0; node && i < node->entries.len; i++) {
        VEC_PUSH(&texts, node->entries.at[i].value->text);
    }
    return texts;
}

const char *node_place(const Node *node) {
    return str_format("%s:%d:%d", node->file, node->line, node->column);
}

Diag *node_error(Diags *diags, const Node *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = str_vformat(format, arguments);
    va_end(arguments);
    return diag_error(diags, DIAG_POLICY, "%s: %s", node_place(node), message);
}

/* What makes two entries the same one: the key in a mapping, the `id` in a sequence. */
static const char *identity(const Entry *entry) {
    const Node *name = entry->key ? entry->key : node_get(entry->value, "id");
    return name ? name->text : NULL;
}

static const Node *merge(const Node *base, const Node *over, bool merges_sequence);

static void lay_entry(Node *merged, const Node *base, const Entry *entry) {
    const char *name = identity(entry);
    for (size_t i = 0; name && i < base->entries.len && i < merged->entries.len; i++) {
        Entry *old = &merged->entries.at[i];
        /* A second entry of the same id is appended, for the schema to refuse. */
        if (old->value == base->entries.at[i].value && str_equal(identity(old), name)) {
            old->value = merge(old->value, entry->value, entry->key && str_equal(name, "advisories"));
            return;
        }
    }
    VEC_PUSH(&merged->entries, *entry);
}

static const Node *merge(const Node *base, const Node *over, bool merges_sequence) {
    if (over->kind == NODE_NULL) {
        return base;
    }
    if (over->kind != base->kind || over->kind != (merges_sequence ? NODE_SEQUENCE : NODE_MAPPING)) {
        return over;
    }
    Node *merged = ARENA_NEW(Node);
    *merged = (Node){over->kind, over->line, over->column, over->file, "", {0}};
    VEC_EACH (const Entry, entry, &base->entries) {
        VEC_PUSH(&merged->entries, *entry);
    }
    VEC_EACH (const Entry, entry, &over->entries) {
        lay_entry(merged, base, entry);
    }
    return merged;
}

const Node *node_overlay(const Node *base, const Node *over) {
    return merge(base, over, false);
}
