/* Bytes to a tree: YAML by libyaml's events, and the packed form of the built-in files. libyaml bounds
 * neither depth nor aliases, so that is done here. */
#include "policy/internal.h"

#include <string.h>
#include <yaml.h>

enum { YAML_DEPTH_LIMIT = 32 };

typedef struct {
    const Node *node;
    size_t weight;
    int height;
} Anchor;

typedef struct {
    yaml_parser_t yaml;
    yaml_event_t event;
    const char *file;
    const char *text;
    size_t size;
    Diags *diags;
    Map anchors;
    size_t weight;       /* nodes and bytes of text so far, with aliases written out */
    size_t alias_weight; /* the part of that which aliases stand for */
    int deepest;         /* within the node being read, with aliases written out */
} Parser;

static Node place_of(const Parser *parser, yaml_mark_t mark) {
    return (Node){
        .file = parser->file, .line = (int)mark.line + 1, .column = (int)mark.column + 1, .text = ""};
}

/* libyaml gives only an offset for bytes that it cannot decode. */
static yaml_mark_t mark_of_offset(const Parser *parser, size_t offset) {
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < offset && i < parser->size; i++) {
        mark.column++;
        if (parser->text[i] == '\n') {
            mark.line++;
            mark.column = 0;
        }
    }
    return mark;
}

static bool line_has(const Parser *parser, size_t wanted, const char *bytes) {
    for (size_t i = 0, line = 0; i + strlen(bytes) <= parser->size && line <= wanted; i++) {
        if (line == wanted && memcmp(parser->text + i, bytes, strlen(bytes)) == 0) {
            return true;
        }
        line += parser->text[i] == '\n';
    }
    return false;
}

static void report_yaml_error(const Parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    const char *problem = yaml->problem ? yaml->problem : "out of memory";
    if (yaml->error == YAML_READER_ERROR) {
        Node place = place_of(parser, mark_of_offset(parser, yaml->problem_offset));
        node_error(parser->diags, &place, "this is not UTF-8 text: %s", problem)->help =
            "save the file as UTF-8";
        return;
    }
    Node place = place_of(parser, yaml->problem_mark);
    size_t line = yaml->problem_mark.line;
    if (strstr(problem, " tab ") ||
        (strstr(problem, "cannot start any token") && line_has(parser, line, "\t"))) {
        Diag *diag = node_error(parser->diags, &place, "YAML does not allow a tab here");
        diag->note = problem;
        diag->help = "indent with spaces";
        return;
    }
    Diag *diag = node_error(parser->diags, &place, "invalid YAML: %s", problem);
    if (line_has(parser, line, "\xC2\xA0") || (line > 0 && line_has(parser, line - 1, "\xC2\xA0"))) {
        diag->help = "there is a no-break space here or on the line before; type a plain space";
    }
    if (yaml->context) {
        diag->note = str_format("%s that starts on line %d", yaml->context, (int)yaml->context_mark.line + 1);
    }
}

static bool advance(Parser *parser) {
    yaml_event_delete(&parser->event);
    if (!yaml_parser_parse(&parser->yaml, &parser->event)) {
        report_yaml_error(parser);
        return false;
    }
    return true;
}

static bool reach_depth(Parser *parser, const Node *place, int depth) {
    if (depth > parser->deepest) {
        parser->deepest = depth;
    }
    if (depth > YAML_DEPTH_LIMIT) {
        node_error(parser->diags, place, "nested deeper than the limit of %d levels", YAML_DEPTH_LIMIT);
    }
    return depth <= YAML_DEPTH_LIMIT;
}

static const Node *read_alias(Parser *parser, int depth) {
    Node place = place_of(parser, parser->event.start_mark);
    const char *name = (const char *)parser->event.data.alias.anchor;
    const Anchor *anchor = map_get(&parser->anchors, name);
    if (!anchor) {
        node_error(parser->diags, &place, "the alias *%s follows no finished anchor of that name",
                   str_brief(name));
        return NULL;
    }
    parser->weight += anchor->weight;
    parser->alias_weight += anchor->weight;
    if (parser->alias_weight > YAML_SIZE_LIMIT) {
        node_error(parser->diags, &place, "aliases expand past the limit of 1 MiB");
        return NULL;
    }
    return reach_depth(parser, &place, depth + anchor->height) ? anchor->node : NULL;
}

static bool read_scalar(Parser *parser, Node *node) {
    size_t size = parser->event.data.scalar.length;
    node->text = str_copy((const char *)parser->event.data.scalar.value, size);
    bool is_plain = parser->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    node->kind = is_plain && (size == 0 || str_equal(node->text, "~")) ? NODE_NULL : NODE_SCALAR;
    parser->weight += size;
    if (strlen(node->text) != size) {
        node_error(parser->diags, node, "a value cannot hold a NUL character");
        return false;
    }
    return true;
}

static const Node *read_node(Parser *parser, int depth);

static bool read_sequence(Parser *parser, Node *node, int depth) {
    node->kind = NODE_SEQUENCE;
    while (advance(parser)) {
        if (parser->event.type == YAML_SEQUENCE_END_EVENT) {
            return true;
        }
        const Node *element = read_node(parser, depth);
        if (!element) {
            return false;
        }
        VEC_PUSH(&node->entries, (Entry){NULL, element});
    }
    return false;
}

/* YAML's "<<": the keys of one mapping, or of several, that `node` does not have itself. */
static bool inherit(Parser *parser, Node *node, Map *keys, const Node *from) {
    if (from->kind != NODE_MAPPING && from->kind != NODE_SEQUENCE) {
        node_error(parser->diags, from, "<< takes a mapping, or a sequence of mappings");
        return false;
    }
    VEC_EACH (const Entry, entry, &from->entries) {
        if (!entry->key && !inherit(parser, node, keys, entry->value)) {
            return false;
        }
        if (entry->key && map_put(keys, entry->key->text, NULL)) {
            VEC_PUSH(&node->entries, *entry);
        }
    }
    return true;
}

static const Node *read_key(Parser *parser, Map *keys, int depth) {
    const Node *key = read_node(parser, depth);
    if (!key) {
        return NULL;
    }
    const Node *first = map_get(keys, key->text);
    if (key->kind != NODE_SCALAR) {
        node_error(parser->diags, key, "a key must be text");
    } else if (first) {
        node_error(parser->diags, key, "repeated key \"%s\"; it is also on line %d", str_brief(key->text),
                   first->line);
    } else {
        map_put(keys, key->text, (void *)key);
        return key;
    }
    return NULL;
}

static bool read_mapping(Parser *parser, Node *node, int depth) {
    node->kind = NODE_MAPPING;
    Map keys = {0};
    const Node *inherited = NULL;
    while (advance(parser)) {
        if (parser->event.type == YAML_MAPPING_END_EVENT) {
            return !inherited || inherit(parser, node, &keys, inherited);
        }
        const Node *key = read_key(parser, &keys, depth);
        const Node *value = key && advance(parser) ? read_node(parser, depth) : NULL;
        if (!value) {
            return false;
        }
        if (str_equal(key->text, "<<")) {
            inherited = value;
        } else {
            VEC_PUSH(&node->entries, (Entry){key, value});
        }
    }
    return false;
}

static const char *anchor_of(const yaml_event_t *event) {
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return (const char *)event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT:
        return (const char *)event->data.sequence_start.anchor;
    default:
        return (const char *)event->data.mapping_start.anchor;
    }
}

static bool read_content(Parser *parser, Node *node, int depth) {
    if (parser->event.type == YAML_SCALAR_EVENT) {
        return read_scalar(parser, node);
    }
    if (!reach_depth(parser, node, depth + 1)) {
        return false;
    }
    return parser->event.type == YAML_SEQUENCE_START_EVENT ? read_sequence(parser, node, depth + 1)
                                                           : read_mapping(parser, node, depth + 1);
}

/* Reads the node that starts with the current event, inside `depth` collections. */
static const Node *read_node(Parser *parser, int depth) {
    if (parser->event.type == YAML_ALIAS_EVENT) {
        return read_alias(parser, depth);
    }
    Node *node = ARENA_NEW(Node);
    *node = place_of(parser, parser->event.start_mark);
    const char *anchor_name = str_clone(anchor_of(&parser->event));
    size_t weight_before = parser->weight++;
    int deepest_before = parser->deepest;
    parser->deepest = depth;
    if (!read_content(parser, node, depth)) {
        return NULL;
    }
    if (anchor_name) {
        Anchor *anchor = ARENA_NEW(Anchor);
        *anchor = (Anchor){node, parser->weight - weight_before, parser->deepest - depth};
        map_put(&parser->anchors, anchor_name, anchor);
    }
    reach_depth(parser, node, deepest_before);
    return node;
}

static const Node *read_stream(Parser *parser) {
    static const Node nothing = {.kind = NODE_NULL, .text = ""};
    const Node *root = &nothing;
    while (advance(parser)) {
        if (parser->event.type == YAML_STREAM_END_EVENT) {
            return root;
        }
        if (parser->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        const Node *document = advance(parser) ? read_node(parser, 0) : NULL;
        if (!document) {
            return NULL;
        }
        if (document->kind != NODE_NULL && root->kind != NODE_NULL) {
            node_error(parser->diags, document, "a second YAML document; a policy is one");
            return NULL;
        }
        if (document->kind != NODE_NULL) {
            root = document;
        }
    }
    return NULL;
}

const Node *node_parse(const char *file, const char *text, size_t size, Diags *diags) {
    if (size > YAML_SIZE_LIMIT) {
        diag_error(diags, DIAG_POLICY, "%s is larger than the limit of 1 MiB", file);
        return NULL;
    }
    Parser parser = {.file = file, .text = text, .size = size, .diags = diags};
    if (!yaml_parser_initialize(&parser.yaml)) {
        report_yaml_error(&parser);
        return NULL;
    }
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, size);
    const Node *root = read_stream(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    return root;
}

static const char built_in_name[] = "built-in";

/* A node is its kind in a byte; its line and number of entries in two bytes each; then its text with a NUL,
 * and the entries. No YAML text starts with the byte of a kind. */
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
                   built_in_name,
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
                                    : node_parse(built_in_name, (const char *)bytes, size, diags);
}
