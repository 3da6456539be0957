#include "policy/policy.h"

#include <string.h>

static bool is_plain(const char *text) {
    for (const char *c = text; *c; c++) {
        if (!char_is_letter(*c) && !char_is_digit(*c) && !strchr("._+-", *c)) {
            return false;
        }
    }
    return *text && !str_equal(text, "-") && !str_after(text, "---");
}

static void add_flow(Buf *out, const Node *node) {
    if (node->kind == NODE_NULL || is_plain(node->text)) {
        buf_add(out, node->kind == NODE_NULL ? "~" : node->text);
        return;
    }
    if (node->kind == NODE_SCALAR) {
        json_quote(out, node->text);
        return;
    }
    buf_add(out, node->kind == NODE_MAPPING ? "{" : "[");
    VEC_EACH (const Entry, entry, &node->entries) {
        buf_add(out, entry > node->entries.at ? ", " : "");
        if (entry->key) {
            add_flow(out, entry->key);
            buf_add(out, ": ");
        }
        add_flow(out, entry->value);
    }
    buf_add(out, node->kind == NODE_MAPPING ? "}" : "]");
}

static void add_line(Buf *out, const Policy *policy, const Entry *entry) {
    if (entry->key) {
        add_flow(out, entry->key);
    }
    buf_add(out, entry->key ? ": " : "- ");
    add_flow(out, entry->value);
    if (entry->value->file == policy->file) {
        buf_printf(out, "  # project, line %d", entry->value->line);
    }
    buf_add_char(out, '\n');
}

const char *policy_as_yaml(const Policy *policy) {
    Buf out = {0};
    buf_add(&out,
            policy->file ? "# The built-in policy, overlaid with the project's " : "# The built-in policy");
    if (policy->file) {
        json_quote(&out, policy->file);
    }
    buf_add_char(&out, '\n');
    VEC_EACH (const Entry, section, &policy->tree->entries) {
        if (section->value->entries.len == 0) {
            add_line(&out, policy, section);
            continue;
        }
        buf_printf(&out, "%s:\n", section->key->text);
        VEC_EACH (const Entry, entry, &section->value->entries) {
            buf_add(&out, "  ");
            add_line(&out, policy, entry);
        }
    }
    return buf_text(&out);
}

void node_as_json(Json *json, const char *key, const Node *node) {
    if (node->kind == NODE_NULL || node->kind == NODE_SCALAR) {
        json_string(json, key, node->kind == NODE_NULL ? NULL : node->text);
        return;
    }
    (node->kind == NODE_MAPPING ? json_open_object : json_open_array)(json, key);
    VEC_EACH (const Entry, entry, &node->entries) {
        node_as_json(json, entry->key ? entry->key->text : NULL, entry->value);
    }
    (node->kind == NODE_MAPPING ? json_close_object : json_close_array)(json);
}
