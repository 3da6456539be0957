#include "base/base.h"

typedef struct MapSlot {
    const char *key;
    void *value;
} MapSlot;

static MapSlot *find_slot(const Map *map, const char *key) {
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (const char *c = key; *c; c++) {
        hash = (hash ^ (unsigned char)*c) * 16777619U;
    }
    size_t i = hash % map->cap;
    while (map->slots[i].key && !str_equal(map->slots[i].key, key)) {
        i = (i + 1) % map->cap;
    }
    return &map->slots[i];
}

static void grow(Map *map) {
    Map old = *map;
    map->cap = old.cap * 2 + 15;
    map->slots = arena_alloc(map->cap * sizeof(MapSlot));
    for (size_t i = 0; i < old.cap; i++) {
        if (old.slots[i].key) {
            *find_slot(map, old.slots[i].key) = old.slots[i];
        }
    }
}

void *map_get(const Map *map, const char *key) {
    return map->cap ? find_slot(map, key)->value : NULL;
}

bool map_put(Map *map, const char *key, void *value) {
    if (map->len * 3 >= map->cap * 2) {
        grow(map);
    }
    MapSlot *slot = find_slot(map, key);
    bool is_new = !slot->key;
    map->len += is_new;
    *slot = (MapSlot){key, value};
    return is_new;
}
