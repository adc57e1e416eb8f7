#include "base/names.h"

#include "base/error.h"

#include <limits.h>
#include <string.h>

enum {
    COMPARED_BYTES = 64,
    EDIT = 64
};

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

uint64_t sn_hash(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t word = 0;
    hash = mix(hash, size + 1);
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size--;)
        word = word << 8 | next[size];
    return mix(hash, word);
}

uint64_t sn_hash_string(uint64_t hash, const char *text) {
    return text ? sn_hash(hash, text, strlen(text)) : mix(hash, 0);
}

uint64_t sn_hash_number(uint64_t hash, double number) {
    return sn_hash(hash, &number, sizeof number);
}

/* The bucket that holds the name, or the empty one where it belongs. */
static int *bucket_of(const sn_names *set, const char *name, size_t length) {
    for (size_t i = (size_t)sn_hash(0, name, length);; i++) {
        int *bucket = &set->buckets[i & (set->bucket_count - 1)];
        const char *held = *bucket ? set->names[*bucket - 1] : NULL;
        if (!held || (strncmp(held, name, length) == 0 && !held[length]))
            return bucket;
    }
}

int sn_names_find_part(const sn_names *set, const char *text, size_t length) {
    return set->count ? *bucket_of(set, text, length) - 1 : -1;
}

int sn_names_find(const sn_names *set, const char *name) {
    return name ? sn_names_find_part(set, name, strlen(name)) : -1;
}

bool sn_names_reserve(sn_names *set, sn_arena *arena, int count) {
    size_t bucket_count = 8;
    while (bucket_count < 2 * (size_t)count)
        bucket_count *= 2;
    const char **names = SN_TAKE(arena, const char *, count);
    int *buckets = SN_TAKE(arena, int, bucket_count);
    if (names && buckets)
        *set = (sn_names){.names = names, .reserved = count, .buckets = buckets, .bucket_count = bucket_count};
    return names && buckets;
}

int sn_names_add(sn_names *set, sn_arena *arena, const char *name) {
    const int found = sn_names_find(set, name);
    if (found >= 0 || !name)
        return found;
    sn_names grown = *set;
    if (!set->reserved)
        grown.names = sn_arena_grow(arena, set->names, set->count, sizeof *set->names);
    if (2 * (size_t)set->count >= set->bucket_count) {
        grown.bucket_count = set->count ? 2 * set->bucket_count : 8;
        grown.buckets = SN_TAKE(arena, int, grown.bucket_count);
        for (int i = 0; grown.names && grown.buckets && i < set->count; i++)
            *bucket_of(&grown, set->names[i], strlen(set->names[i])) = i + 1;
    }
    if (!grown.names || !grown.buckets)
        return -1;
    grown.names[grown.count++] = name;
    *bucket_of(&grown, name, strlen(name)) = grown.count;
    *set = grown;
    return set->count - 1;
}

int sn_names_require(const sn_names *set, const char *what, const char *name, sinew_error *error) {
    if (!set) {
        sn_error_set(error, SINEW_ERROR_ARGUMENT, "cannot find a %s in NULL", what);
        return -1;
    }
    const int found = sn_names_find(set, name);
    if (found < 0)
        sn_fail_name(what, name, set->names, set->count, error);
    return found;
}

sinew_status sn_fail_name(const char *what, const char *name, const char *const *candidates, int count,
                          sinew_error *error) {
    if (!name)
        return sn_fail(error, SINEW_ERROR_NOT_FOUND, "the %s's name is NULL", what);
    const int nearest = error ? sinew_nearest_name(name, candidates, count) : -1;
    if (nearest < 0)
        return sn_fail(error, SINEW_ERROR_NOT_FOUND, "no %s named \"%.200s\": there are none", what, name);
    return sn_fail(error, SINEW_ERROR_NOT_FOUND, "no %s named \"%s\"; did you mean \"%s\"?", what,
                   sinew_show_name(name, candidates[nearest]).text, sinew_show_name(candidates[nearest], name).text);
}

static int fold_case(const char *name, char folded[COMPARED_BYTES + 1]) {
    int length = 0;
    for (; length < COMPARED_BYTES && name[length]; length++)
        folded[length] = (char)(name[length] >= 'A' && name[length] <= 'Z' ? name[length] + 'a' - 'A' : name[length]);
    folded[length] = '\0';
    return length;
}

/* An edit distance that ignores case, counts a swap as just under one edit, and favours a name that holds the other. */
int sn_name_distance(const char *a, const char *b) {
    char x[COMPARED_BYTES + 1];
    char y[COMPARED_BYTES + 1];
    const int x_length = fold_case(a, x);
    const int y_length = fold_case(b, y);
    int rows[3][COMPARED_BYTES + 1] = {{0}};
    for (int i = 0; i <= x_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3];
        row[0] = i * EDIT;
        for (int j = 1; j <= y_length; j++) {
            row[j] = row[j - 1] + EDIT;
            if (i > 0)
                row[j] = SN_MIN(SN_MIN(row[j], above[j] + EDIT), above[j - 1] + (x[i - 1] != y[j - 1]) * EDIT);
            if (i > 1 && j > 1 && x[i - 1] == y[j - 2] && x[i - 2] == y[j - 1])
                row[j] = SN_MIN(row[j], rows[(i + 1) % 3][j - 2] + EDIT - 1);
        }
    }
    const int distance = rows[x_length % 3][y_length];
    const bool contains = SN_MIN(x_length, y_length) >= 3 && (strstr(x, y) || strstr(y, x));
    return contains ? SN_MIN(distance, EDIT + distance / EDIT) : distance;
}

int sinew_nearest_name(const char *name, const char *const *candidates, int count) {
    int nearest = -1;
    int least = INT_MAX;
    for (int i = 0; name && candidates && i < count; i++) {
        const int distance = candidates[i] ? sn_name_distance(name, candidates[i]) : INT_MAX;
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}
