/* The viewer's own small allocations. With no memory for those, it says so and exits. */
#ifndef SINEW_VIEW_MEMORY_H
#define SINEW_VIEW_MEMORY_H

#include <stddef.h>

/* As realloc, for `count` items. */
void *view_resize(void *block, int count, size_t size);
/* NULL stays NULL. */
char *view_copy_text(const char *text);

#endif
