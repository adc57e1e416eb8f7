#include "view/memory.h"

#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

void *view_resize(void *block, int count, size_t size) {
    void *resized = realloc(block, (size_t)(count > 0 ? count : 1) * size);
    if (!resized)
        exit(cli_fail("out of memory"));
    return resized;
}

char *view_copy_text(const char *text) {
    if (!text)
        return NULL;
    const size_t size = strlen(text) + 1;
    return memcpy(view_resize(NULL, 1, size), text, size);
}
