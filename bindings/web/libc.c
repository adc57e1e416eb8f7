/*
 * Replaces two parts of the C library that would be a tenth of the download: reading numbers, which JavaScript does
 * just as exactly, and the file system, which is never used because the package always gives a reader. It also
 * replaces the small C library's copying, which goes byte by byte.
 */
#define _XOPEN_SOURCE 700

#include <emscripten.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* clang-format off */
EM_JS(double, read_decimal, (const char *text), { return parseFloat(UTF8ToString(text)); })
/* clang-format on */

/* Enough for the JSON reader, which passes a whole decimal number and nothing else. */
double strtod(const char *text, char **end) {
    if (end)
        *end = strchr(text, '\0');
    return read_decimal(text);
}

/* With -mbulk-memory, each of these is one instruction. */
void *memcpy(void *to, const void *from, size_t size) {
    return __builtin_memcpy(to, from, size);
}

void *memset(void *to, int byte, size_t size) {
    return __builtin_memset(to, byte, size);
}

int stat(const char *path, struct stat *status) {
    (void)path, (void)status;
    errno = ENOSYS;
    return -1;
}

FILE *fopen(const char *path, const char *mode) {
    (void)path, (void)mode;
    errno = ENOSYS;
    return NULL;
}

char *realpath(const char *path, char *resolved) {
    (void)path, (void)resolved;
    errno = ENOSYS;
    return NULL;
}

char *strerror(int number) {
    static char message[] = "there is no file system";
    (void)number;
    return message;
}
