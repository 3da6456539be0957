/* The arenas, and the hash table that lives in them. */
#include "base/base.h"

#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ASAN 1
#endif
#endif

#if defined(HAS_ASAN) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

/* A block above LARGE_BLOCK has a chunk to itself, so that growing it leaves no copy behind. */
enum { ALIGNMENT = 8, CHUNK_SIZE = 64 * 1024, LARGE_BLOCK = 16 * 1024 };

typedef struct Chunk {
    struct Chunk *previous;
    struct Chunk *next;
} Chunk;

struct Arena {
    Chunk chunks; /* the head of a ring */
    char *free_start;
    size_t free_size;
    Arena *outer;
};

static Arena lasting = {.chunks = {&lasting.chunks, &lasting.chunks}};
static Arena *current = &lasting;
static void (*report_exhaustion)(void);

void arena_on_exhaustion(void (*report)(void)) {
    report_exhaustion = report;
}

static void *reallocate(void *old, size_t size) {
    void *block = realloc(old, size);
    if (!block) {
        if (report_exhaustion) {
            report_exhaustion();
        }
        exit(2);
    }
    return block;
}

/* Makes a chunk, or resizes `old` in its own ring, and returns its payload. */
static char *resize_chunk(Chunk *old, size_t size) {
    Chunk links = old ? *old : (Chunk){&current->chunks, current->chunks.next};
    Chunk *chunk = reallocate(old, sizeof(Chunk) + size);
    *chunk = links;
    links.previous->next = chunk;
    links.next->previous = chunk;
    return (char *)(chunk + 1);
}

void arena_supply(void *memory, size_t size) {
    current->free_start = memory;
    current->free_size = size;
    ASAN_POISON_MEMORY_REGION(memory, size);
}

static void *take(size_t size) {
    if (size > LARGE_BLOCK) {
        return resize_chunk(NULL, size);
    }
    size_t padded = (size + RED_ZONE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (padded >= current->free_size) {
        arena_supply(resize_chunk(NULL, CHUNK_SIZE), CHUNK_SIZE);
    }
    char *block = current->free_start;
    current->free_start += padded;
    current->free_size -= padded;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void *arena_alloc(size_t size) {
    return memset(take(size), 0, size);
}

void *arena_grow(void *old, size_t old_size, size_t new_size) {
    if (old_size > LARGE_BLOCK) {
        return resize_chunk((Chunk *)old - 1, new_size);
    }
    void *block = take(new_size);
    return old ? memcpy(block, old, old_size) : block;
}

static void free_chunks(Arena *arena) {
    for (Chunk *chunk = arena->chunks.next; chunk != &arena->chunks;) {
        Chunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
    *arena = (Arena){.chunks = {&arena->chunks, &arena->chunks}};
}

Arena *scratch_begin(void) {
    Arena *scratch = reallocate(NULL, sizeof(Arena));
    *scratch = (Arena){.chunks = {&scratch->chunks, &scratch->chunks}, .outer = current};
    current = scratch;
    return scratch;
}

void scratch_leave(Arena *scratch) {
    if (current == scratch) {
        current = scratch->outer;
    }
}

void scratch_free(Arena *scratch) {
    scratch_leave(scratch);
    free_chunks(scratch);
    free(scratch);
}

Arena *arena_use(Arena *arena) {
    Arena *previous = current;
    current = arena ? arena : &lasting;
    return previous;
}

void arena_reset(void) {
    free_chunks(&lasting);
}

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
    while (map->slots[i].key && strcmp(map->slots[i].key, key) != 0) {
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
