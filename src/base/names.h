/* Looking names up, and suggesting the nearest when there is no such name. */
#ifndef SINEW_BASE_NAMES_H
#define SINEW_BASE_NAMES_H

#include "base/memory.h"

/* Numbers distinct names from 0 in the order added. It borrows the strings. All zero is an empty set. */
typedef struct sn_names {
    const char **names;
    int count;
    int reserved; /* see sn_names_reserve() */
    int *buckets; /* a name's number plus 1, or 0 */
    size_t bucket_count;
} sn_names;

/* Gives an empty set room for the most names that it will ever have, so that it leaves no smaller copies behind. */
bool sn_names_reserve(sn_names *set, sn_arena *arena, int count);
/* The name's number, which is `count` before the call if it is new; -1 without memory, with the set unchanged. */
int sn_names_add(sn_names *set, sn_arena *arena, const char *name);
int sn_names_find(const sn_names *set, const char *name);
/* The same for the first `length` bytes of a text. */
int sn_names_find_part(const sn_names *set, const char *text, size_t length);
/* As sn_names_find(), with an error such as `no clip named "Wlak"; did you mean "Walk"?` for -1. `set` may be NULL. */
int sn_names_require(const sn_names *set, const char *what, const char *name, sinew_error *error);

/* Leaves that error for any list of names, and returns SINEW_ERROR_NOT_FOUND. */
sinew_status sn_fail_name(const char *what, const char *name, const char *const *candidates, int count,
                          sinew_error *error);

/* Lower is more alike. Only the first 64 bytes count, which bounds the cost. */
int sn_name_distance(const char *a, const char *b);

/* Folds data into a 64-bit hash that is the same on every little-endian machine. Snapshots store it: never change it.
 */
uint64_t sn_hash(uint64_t hash, const void *bytes, size_t size);
uint64_t sn_hash_string(uint64_t hash, const char *text);
uint64_t sn_hash_number(uint64_t hash, double number);

#endif
