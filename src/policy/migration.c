/* A policy that any release accepted opens in every later one: what a retired key said is rewritten here,
 * tree to tree, and no other file knows the key.
 *
 * `pytorch` said what an index of wheels covers, whatever the release. It becomes rows of the framework in
 * `packages`: a copy of each published row of that index, changed only in what the entry gives. An index that
 * is not published gets one row without releases, which is never offered. */
#include "policy/internal.h"

static const char retired_key[] = "pytorch";

typedef struct {
    const Node *name; /* what is made of the entry takes its place in the file */
    bool has_archs;
    RangeVec archs;
    int ptx; /* -1 where it does not say */
} IndexEntry;

static Node *node_at(const Node *place, NodeKind kind, const char *text) {
    Node *node = ARENA_NEW(Node);
    *node = (Node){kind, place->line, place->column, place->file, text, {0}};
    return node;
}

static void put(Node *mapping, const char *key, const Node *value) {
    VEC_PUSH(&mapping->entries, (Entry){node_at(mapping, NODE_SCALAR, key), value});
}

static const Node *mapping_of(const char *key, const Node *value) {
    Node *mapping = node_at(value, NODE_MAPPING, "");
    put(mapping, key, value);
    return mapping;
}

static void read_archs(Diags *diags, const Entry *entry, void *out) {
    IndexEntry *index = out;
    index->has_archs = true;
    read_number_ranges(diags, entry, &index->archs);
}

static void read_ptx(Diags *diags, const Entry *entry, void *out) {
    bool ptx = false;
    read_bool(diags, entry, &ptx);
    ((IndexEntry *)out)->ptx = ptx;
}

/* The published list with the entry's changes. Numbers that no range holds stay as they are. */
static const char *changed_list(const Policy *policy, const IndexEntry *index, const char *published) {
    StrVec before = str_split(published, " ");
    StrVec after = {0};
    size_t up_to_highest = 0;
    VEC_EACH (const Architecture, each, &policy->architectures) {
        const char *sass = str_format("%d.%d", each->number / 10, each->number % 10);
        const char *both = str_format("%s+PTX", sass);
        bool is_in_ranges = !each->tegra && !each->unlisted;
        if (index->has_archs && is_in_ranges ? ranges_hold(&index->archs, version_of_number(each->number))
                                             : str_vec_has(&before, sass) || str_vec_has(&before, both)) {
            VEC_PUSH(&after, index->ptx && str_vec_has(&before, both) ? both : sass);
            if (is_in_ranges) {
                up_to_highest = after.len;
            }
        }
    }
    if (index->ptx > 0 && up_to_highest && !str_ends_with(after.at[up_to_highest - 1], "+PTX")) {
        after.at[up_to_highest - 1] = str_format("%s+PTX", after.at[up_to_highest - 1]);
    }
    return str_join(&after, " ");
}

static Node *changed_row(const Policy *policy, const IndexEntry *index, const Node *published) {
    Node *row = node_at(index->name, NODE_MAPPING, "");
    VEC_EACH (const Entry, field, &published->entries) {
        const char *text = field->value->text;
        if (str_index(host_words, field->key->text) >= 0 &&
            (index->has_archs || !str_equal(text, "unknown"))) {
            text = changed_list(policy, index, text);
        }
        if (*text) {
            put(row, field->key->text, node_at(row, NODE_SCALAR, text));
        }
    }
    return row;
}

static bool is_index_of(const IndexEntry *index, const char *form, Version cuda) {
    return str_equal_nocase(index->name->text, spec_format(form, (Version){0}, cuda, NULL));
}

/* For an index that is not published: a build for every host, of the toolkit that its name tells. */
static const Node *blank_row(const Policy *policy, const IndexEntry *index, const char *form) {
    Node *row = node_at(index->name, NODE_MAPPING, "");
    VEC_EACH (const ToolkitEntry, toolkit, &policy->toolkits) {
        if (!row->entries.len && is_index_of(index, form, toolkit->version)) {
            put(row, "cuda", node_at(row, NODE_SCALAR, toolkit->version.text));
        }
    }
    for (int host = 0; host < HOST_COUNT; host++) {
        put(row, host_words[host], node_at(row, NODE_SCALAR, "unknown"));
    }
    return row;
}

/* The last, which is of the newest release, names the index. */
static void add_rows(const Policy *policy, const IndexEntry *index, const Node *published, const char *form,
                     Node *rows) {
    Node *last = NULL;
    VEC_EACH (const Entry, row, &published->entries) {
        if (is_index_of(index, form, version_leading(node_text(row->value, "cuda")))) {
            last = changed_row(policy, index, row->value);
            VEC_PUSH(&rows->entries, (Entry){NULL, last});
        }
    }
    if (!last) {
        last = changed_row(policy, index, blank_row(policy, index, form));
        VEC_PUSH(&rows->entries, (Entry){NULL, last});
    }
    put(last, "index", index->name);
}

/* They go before the project's own rows, under any of the package's names, so that those still hold. */
static const Node *with_rows(const Node *tree, const char *name, Node *rows) {
    const Node *packages = mapping_of(name, node_at(rows, NODE_MAPPING, ""));
    const Node *given = node_get(tree, "packages");
    if (given && given->kind == NODE_MAPPING) {
        packages = node_overlay(packages, given);
    }
    const Node *own = node_get(node_get(packages, name), "builds");
    for (size_t i = 0; own && i < own->entries.len; i++) {
        VEC_PUSH(&rows->entries, own->entries.at[i]);
    }
    packages = node_overlay(packages, mapping_of(name, mapping_of("builds", rows)));
    return node_overlay(node_without(tree, "packages"), mapping_of("packages", packages));
}

const Node *without_retired_keys(const Node *tree) {
    return node_without(tree, retired_key);
}

const Node *with_retired_keys_migrated(const Policy *policy, const Node *whole, Diags *diags) {
    static const Field fields[] = {{"archs", read_archs, 0, false}, {"ptx", read_ptx, 0, false}, {0}};
    const Node *section = node_get(whole, retired_key);
    if (!section || section->kind == NODE_NULL) {
        return policy->tree;
    }
    const Node *tables = node_of_embedded(embedded_packages, embedded_packages_size, diags);
    const char *name = node_text(node_get(tables, "framework"), "package");
    const Node *published = node_get(node_get(node_get(tables, "packages"), name), "builds");
    Node *rows = node_at(section, NODE_SEQUENCE, "");
    Node entries = rows_of(diags, section, NODE_MAPPING);
    VEC_EACH (const Entry, entry, &entries.entries) {
        IndexEntry index = {.name = entry->key, .ptx = -1};
        read_record(diags, entry->value, fields, &index);
        add_rows(policy, &index, published, node_text(node_get(tables, "indexes"), "name"), rows);
    }
    return rows->entries.len ? with_rows(policy->tree, name, rows) : policy->tree;
}
