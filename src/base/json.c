#include "base/base.h"

#include <stdio.h>

/* YAML refuses or folds some characters that JSON would take bare. */
static bool needs_escape(uint32_t c) {
    return c < 0x20 || c == '"' || c == '\\' || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029 ||
           c == 0xFEFF || (c >= UTF8_INVALID && c <= 0xFFFF);
}

static const char *escape_of(uint32_t c) {
    switch (c) {
    case '"':
        return "\\\"";
    case '\\':
        return "\\\\";
    case '\n':
        return "\\n";
    default:
        return str_format("\\u%04x", (unsigned)c);
    }
}

void json_quote(Buf *buf, const char *text) {
    buf_add_char(buf, '"');
    const char *unwritten = text;
    while (*text) {
        uint32_t c;
        size_t size = utf8_decode(text, &c);
        if (needs_escape(c)) {
            buf_add_bytes(buf, unwritten, (size_t)(text - unwritten));
            buf_add(buf, escape_of(c));
            unwritten = text + size;
        }
        text += size;
    }
    buf_add(buf, unwritten);
    buf_add_char(buf, '"');
}

static void add_value(Json *json, const char *key, const char *literal) {
    if (json->needs_comma) {
        buf_add(&json->text, ", ");
    }
    if (key) {
        json_quote(&json->text, key);
        buf_add(&json->text, ": ");
    }
    buf_add(&json->text, literal);
    json->needs_comma = *literal != '{' && *literal != '[';
}

static void close_with(Json *json, char bracket) {
    buf_add_char(&json->text, bracket);
    json->needs_comma = true;
}

void json_open_object(Json *json, const char *key) {
    add_value(json, key, "{");
}

void json_close_object(Json *json) {
    close_with(json, '}');
}

void json_open_array(Json *json, const char *key) {
    add_value(json, key, "[");
}

void json_close_array(Json *json) {
    close_with(json, ']');
}

void json_string(Json *json, const char *key, const char *value) {
    add_value(json, key, value ? "" : "null");
    if (value) {
        json_quote(&json->text, value);
    }
}

void json_strings(Json *json, const char *key, const StrVec *values) {
    json_open_array(json, key);
    VEC_EACH (const char *, value, values) {
        json_string(json, NULL, *value);
    }
    json_close_array(json);
}

void json_number(Json *json, const char *key, uint64_t value) {
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%llu", (unsigned long long)value);
    add_value(json, key, digits);
}

void json_bool(Json *json, const char *key, bool value) {
    add_value(json, key, value ? "true" : "false");
}
