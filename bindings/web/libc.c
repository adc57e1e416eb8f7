/*
 * Replaces the C library's copying, which goes byte by byte, and parts that would only add to the download, such as the
 * file system: the package always gives a reader.
 */
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* With -mbulk-memory, each of these is one instruction. */
void *memcpy(void *to, const void *from, size_t size) {
    return __builtin_memcpy(to, from, size);
}

void *memset(void *to, int byte, size_t size) {
    return __builtin_memset(to, byte, size);
}

/* The library's own is large for the sake of long texts, and sinew searches only names. */
char *strstr(const char *text, const char *part) {
    for (const size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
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
