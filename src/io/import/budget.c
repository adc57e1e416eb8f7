/* The limits on memory and keys, which are checked against estimates before anything is built. */
#include "io/import/front.h"

enum {
    BYTES_A_TRACK = 128,     /* the clip's builder splits a curve into one for each float, at most */
    BYTES_A_MERGED_KEY = 64, /* its room for merging timelines, by the longest */
    BYTES_A_FLOAT = 8        /* a clip's own copy, and the builder's while it works */
};

bool sn_import_fail_limit(sn_import *import, const void *where, const char *what, sn_limit limit) {
    return sn_import_ok(import) &&
           sn_import_adopt(import, where, sn_fail_past_limit(what, &import->files.limits, limit, &import->failure));
}

bool sn_import_spend(sn_import *import, const void *where, uint64_t count, size_t size) {
    if (!sn_import_ok(import))
        return false;
    const size_t limit = SN_MIN(import->files.limits.memory_bytes, SIZE_MAX / 2);
    if ((double)import->bytes_spent + (double)count * (double)size > (double)limit)
        return sn_import_fail_limit(import, where, "what the model needs", SN_LIMIT_MEMORY);
    import->bytes_spent += count * size;
    return true;
}

bool sn_import_spend_curve(sn_import *import, const void *where, uint64_t key_count, int width,
                           sinew_interpolation interpolation) {
    if (key_count > import->files.limits.keys - import->keys_spent)
        return sn_import_fail_limit(import, where, "the number of keys", SN_LIMIT_KEYS);
    import->keys_spent += key_count;
    const uint64_t longer_by = key_count - SN_MIN(key_count, import->longest_curve);
    import->longest_curve += longer_by;
    const uint64_t floats_a_key = 1 + (uint64_t)width * (interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 : 1);
    return sn_import_spend(import, where, longer_by, BYTES_A_MERGED_KEY) &&
           sn_import_spend(import, where, (uint64_t)width, BYTES_A_TRACK) &&
           sn_import_spend(import, where, key_count * floats_a_key, BYTES_A_FLOAT);
}

void *sn_import_take(sn_import *import, sn_arena *arena, const void *where, uint64_t count, size_t size) {
    if (!sn_import_spend(import, where, count, size))
        return NULL;
    void *items = sn_arena_take(arena, (size_t)count, size);
    if (!items)
        sn_import_stop(import, SINEW_ERROR_MEMORY, NULL, "out of memory");
    return items;
}

void *sn_import_grow(sn_import *import, const void *where, void *items, int count, size_t size) {
    /* An array that doubles has taken up to four times its size, with the copies that it left behind. */
    void *grown = sn_import_spend(import, where, 4, size) ? sn_arena_grow(&import->arena, items, count, size) : NULL;
    return sn_import_check_arena(import) ? grown : items;
}

bool sn_import_check_arena(sn_import *import) {
    if (import->arena.failed)
        sn_import_stop(import, SINEW_ERROR_MEMORY, NULL, "out of memory");
    return sn_import_ok(import);
}
