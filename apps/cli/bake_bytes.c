#include "cli/bake.h"

#include <stdlib.h>
#include <string.h>

void bake_append(bake_bytes *bytes, const void *data, size_t size) {
    if (bytes->status == SINEW_OK && size > BAKE_MAX_BYTES - bytes->size)
        bytes->status = SINEW_ERROR_LIMIT;
    if (bytes->status != SINEW_OK || size == 0)
        return;
    if (bytes->size + size > bytes->capacity) {
        const size_t capacity = bytes->size + bytes->size / 2 + size;
        unsigned char *grown = realloc(bytes->data, capacity);
        if (!grown) {
            bytes->status = SINEW_ERROR_MEMORY;
            return;
        }
        bytes->data = grown;
        bytes->capacity = capacity;
    }
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

void bake_align(bake_bytes *bytes) {
    bake_append(bytes, "\0\0\0", (4 - bytes->size % 4) % 4);
}

int bake_check(const bake_bytes *bytes) {
    if (bytes->status == SINEW_ERROR_LIMIT)
        return cli_fail("the baked file would be larger than the limit of 1 GiB");
    return bytes->status == SINEW_OK ? CLI_OK : cli_fail("out of memory");
}
