/* A node is its kind in a byte; its line and number of entries in two bytes each; then its text
 * with a NUL, and the entries. No YAML text starts with the byte of a kind. */
#include "policy/policy.h"

#include <string.h>

static const char file_name[] = "built-in";

void node_pack(const Node *node, Buf *out) {
    const char head[] = {(char)node->kind, (char)(node->line >> 8), (char)node->line,
                         (char)(node->entries.len >> 8), (char)node->entries.len};
    buf_add_bytes(out, head, sizeof head);
    buf_add_bytes(out, node->text, strlen(node->text) + 1);
    VEC_EACH (const Entry, entry, &node->entries) {
        if (entry->key) {
            node_pack(entry->key, out);
        }
        node_pack(entry->value, out);
    }
}

static const Node *unpack(const unsigned char **at) {
    const unsigned char *head = *at;
    size_t count = (size_t)head[3] << 8 | head[4];
    Node *node = ARENA_NEW(Node);
    *node = (Node){(NodeKind)head[0],
                   head[1] << 8 | head[2],
                   1,
                   file_name,
                   (const char *)head + 5,
                   {count ? arena_alloc(count * sizeof(Entry)) : NULL, count, count}};
    *at += 5 + strlen(node->text) + 1;
    VEC_EACH (Entry, entry, &node->entries) {
        entry->key = node->kind == NODE_MAPPING ? unpack(at) : NULL;
        entry->value = unpack(at);
    }
    return node;
}

const Node *node_of_embedded(const unsigned char *bytes, size_t size, Diags *diags) {
    return bytes[0] == NODE_MAPPING ? unpack(&bytes)
                                    : node_parse(file_name, (const char *)bytes, size, diags);
}
