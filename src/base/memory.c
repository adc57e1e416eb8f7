#include "base/memory.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer, an arena's pieces lie apart with forbidden bytes between them. */
#ifdef SN_ASAN
#include <sanitizer/asan_interface.h>
#define GAP 16
#define FORBID ASAN_POISON_MEMORY_REGION
#define ALLOW ASAN_UNPOISON_MEMORY_REGION
#else
#define GAP 0
#define FORBID(start, size) ((void)0)
#define ALLOW(start, size) ((void)0)
#endif

/* Lies just before each aligned block. */
typedef struct block_header {
    void *start;
    size_t size;
} block_header;

/* Lies at the end of its block, whose start is aligned. */
typedef struct sn_chunk {
    struct sn_chunk *next;
    unsigned char *start;
} sn_chunk;

enum {
    SMALLEST_CHUNK = 512,
    LARGEST_CHUNK = 64 * 1024
};

sinew_status sn_check_allocator(const sinew_allocator *allocator, sinew_error *error) {
    if (allocator && !allocator->allocate != !allocator->release)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "an allocator needs both allocate and release, or neither");
    return SINEW_OK;
}

static bool overflows(size_t count, size_t size) {
    return size && count > SIZE_MAX / 4 / size;
}

void *sn_allocate_raw(const sinew_allocator *allocator, size_t count, size_t size) {
    if (overflows(count, size))
        return NULL;
    block_header header = {.size = count * size + sizeof header + SN_CACHE_LINE - 1};
    header.start =
        allocator && allocator->allocate ? allocator->allocate(allocator->user, header.size) : malloc(header.size);
    if (!header.start)
        return NULL;
    unsigned char *block = (unsigned char *)header.start + sizeof header;
    block += (0 - (uintptr_t)block) % SN_CACHE_LINE;
    memcpy(block - sizeof header, &header, sizeof header);
    FORBID(block + count * size, header.size - (size_t)(block - (unsigned char *)header.start) - count * size);
    return block;
}

void *sn_allocate(const sinew_allocator *allocator, size_t count, size_t size) {
    void *block = sn_allocate_raw(allocator, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void sn_free(const sinew_allocator *allocator, const void *block) {
    if (!block)
        return;
    block_header header;
    memcpy(&header, (const unsigned char *)block - sizeof header, sizeof header);
    ALLOW(header.start, header.size);
    if (allocator && allocator->release)
        allocator->release(allocator->user, header.start, header.size);
    else
        free(header.start);
}

sn_arena sn_arena_make(const sinew_allocator *allocator) {
    return allocator ? (sn_arena){.allocator = *allocator} : (sn_arena){0};
}

static unsigned char *add_chunk(sn_arena *arena, size_t bytes) {
    unsigned char *start = sn_allocate_raw(&arena->allocator, 1, bytes + sizeof(sn_chunk));
    if (!start) {
        arena->failed = true;
        return NULL;
    }
    sn_chunk *chunk = (void *)(start + bytes);
    *chunk = (sn_chunk){arena->chunks, start};
    arena->chunks = chunk;
    arena->total += sizeof(block_header) + SN_CACHE_LINE - 1 + bytes + sizeof *chunk;
    FORBID(start, bytes);
    return start;
}

void sn_arena_expect(sn_arena *arena, size_t count, size_t size) {
    arena->failed |= overflows(count, size);
    const size_t bytes = sn_align(count * size, 16);
    unsigned char *chunk = !arena->failed && bytes > arena->left ? add_chunk(arena, bytes) : NULL;
    if (chunk) {
        arena->next = chunk;
        arena->left = bytes;
    }
}

static void *take_forbidden(sn_arena *arena, size_t count, size_t size) {
    if (overflows(count, size))
        arena->failed = true;
    if (arena->failed)
        return NULL;
    const size_t bytes = sn_align(SN_MAX(count * size, 1), 16) + GAP;
    size_t padding = bytes >= 256 ? (0 - (uintptr_t)arena->next) % SN_CACHE_LINE : 0;
    if (bytes + padding > arena->left) {
        const size_t usual = SN_MAX(SMALLEST_CHUNK, SN_MIN(sn_align(arena->total / 8, 16), LARGEST_CHUNK));
        if (bytes > usual / 2)
            return add_chunk(arena, bytes);
        unsigned char *chunk = add_chunk(arena, usual);
        if (!chunk)
            return NULL;
        arena->next = chunk;
        arena->left = usual;
        padding = 0;
    }
    unsigned char *block = arena->next + padding;
    arena->next = block + bytes;
    arena->left -= bytes + padding;
    return block;
}

static void *take_raw(sn_arena *arena, size_t count, size_t size) {
    void *block = take_forbidden(arena, count, size);
    if (block)
        ALLOW(block, count * size);
    return block;
}

void *sn_arena_take(sn_arena *arena, size_t count, size_t size) {
    void *block = take_raw(arena, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *sn_arena_copy(sn_arena *arena, const void *items, size_t count, size_t size) {
    void *block = items ? take_raw(arena, count, size) : NULL;
    return block ? memcpy(block, items, count * size) : NULL;
}

const char *sn_arena_string(sn_arena *arena, const char *text) {
    return text ? sn_arena_copy(arena, text, strlen(text) + 1, 1) : NULL;
}

void *sn_arena_grow(sn_arena *arena, void *items, int count, size_t size) {
    if (count & (count - 1))
        return items;
    void *larger = sn_arena_take(arena, count ? 2 * (size_t)count : 1, size);
    return larger && count ? memcpy(larger, items, (size_t)count * size) : larger;
}

void sn_arena_free(sn_arena *arena) {
    const sn_arena old = *arena;
    *arena = sn_arena_make(&old.allocator);
    for (sn_chunk *chunk = old.chunks; chunk;) {
        sn_chunk *next = chunk->next;
        sn_free(&old.allocator, chunk->start);
        chunk = next;
    }
}

void *sn_asset_create(const sinew_allocator *allocator, size_t size) {
    sn_arena arena = sn_arena_make(allocator);
    sn_asset *asset = sn_arena_take(&arena, 1, size);
    if (asset)
        *asset = (sn_asset){.references = 1, .arena = arena};
    return asset;
}

void *sn_asset_retain(const void *asset) {
    if (asset)
        sn_atomic_add(&((const sn_asset *)asset)->references, 1);
    return (void *)asset;
}

void sn_asset_free(const void *asset) {
    sn_arena_free(&((sn_asset *)asset)->arena);
}
