/* Memory from the host's allocator: single blocks, and arenas that free everything of one object at once. */
#ifndef SINEW_BASE_MEMORY_H
#define SINEW_BASE_MEMORY_H

#include "base/compiler.h"

#include <sinew/base.h>

enum {
    SN_CACHE_LINE = 64
};

static inline size_t sn_align(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

/* An allocator has both of its functions or neither. NULL is the default one. */
sinew_status sn_check_allocator(const sinew_allocator *allocator, sinew_error *error);

/* `count` zeroed items on a cache line's boundary, or NULL (also if the size overflows). `allocator` may be NULL. */
void *sn_allocate(const sinew_allocator *allocator, size_t count, size_t size);
/* The same without the zeroing, for large blocks that are about to be filled. */
void *sn_allocate_raw(const sinew_allocator *allocator, size_t count, size_t size);
/* `allocator` may lie inside the block. */
void sn_free(const sinew_allocator *allocator, const void *block);

/* A failed request sets `failed` for good, so that a run of requests needs one check before their results are used. */
typedef struct sn_arena {
    sinew_allocator allocator;
    struct sn_chunk *chunks;
    unsigned char *next;
    size_t left;
    size_t total; /* bytes taken from the allocator */
    bool failed;
} sn_arena;

sn_arena sn_arena_make(const sinew_allocator *allocator);
/* Zeroed and aligned to 16 bytes, or to a cache line from 256 bytes up. Not NULL for a count of 0. */
void *sn_arena_take(sn_arena *arena, size_t count, size_t size);
#define SN_TAKE(arena, type, count) ((type *)sn_arena_take(arena, (size_t)(count), sizeof(type)))
/* Gets one block for the requests to come, which would otherwise leave the ends of several unused. */
void sn_arena_expect(sn_arena *arena, size_t count, size_t size);
/* These two give NULL for NULL. */
void *sn_arena_copy(sn_arena *arena, const void *items, size_t count, size_t size);
const char *sn_arena_string(sn_arena *arena, const char *text);
/* Returns `items`, moved if need be to have room for one more. The capacity follows from the count: start from none. */
void *sn_arena_grow(sn_arena *arena, void *items, int count, size_t size);
/* `arena` may lie inside its own memory. */
void sn_arena_free(sn_arena *arena);

/* The first member of every asset, which lives in its own arena. */
typedef struct sn_asset {
    sn_atomic references;
    sn_arena arena;
} sn_asset;

/* A zeroed struct of `size` bytes that starts with an sn_asset and has one reference, or NULL. */
void *sn_asset_create(const sinew_allocator *allocator, size_t size);
void *sn_asset_retain(const void *asset);
/* Drops a reference. After a true result the caller releases what the asset holds, and calls sn_asset_free(). */
static inline bool sn_asset_drop(const void *asset) {
    return asset && sn_atomic_add(&((const sn_asset *)asset)->references, -1) == 0;
}

void sn_asset_free(const void *asset);

#endif
