#ifndef _WIN32
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
#endif

#include "io/system.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LONGEST_PATH = 4096
};

static sinew_status fail_errno(sinew_error *error) {
    return sn_fail(error, SINEW_ERROR_FILE, "%s", strerror(errno));
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define SEPARATORS "/\\:"

typedef wchar_t path_char;
typedef struct _stat64 file_status;

static bool widen(const char *path, wchar_t wide[LONGEST_PATH]) {
    const bool done = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, LONGEST_PATH) > 0;
    errno = done ? 0 : GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
    return done;
}

static bool get_status(const char *path, file_status *status) {
    wchar_t wide[LONGEST_PATH];
    return widen(path, wide) && _wstat64(wide, status) == 0;
}

static FILE *open_stream(const char *path) {
    wchar_t wide[LONGEST_PATH];
    return widen(path, wide) ? _wfopen(wide, L"rb") : NULL;
}

static bool follow_links(const char *path, path_char real[LONGEST_PATH]) {
    if (!widen(path, real))
        return false;
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE handle = CreateFileW(real, 0, sharing, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    errno = ENOENT;
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    const DWORD length = GetFinalPathNameByHandleW(handle, real, LONGEST_PATH, VOLUME_NAME_NT);
    CloseHandle(handle);
    errno = ENAMETOOLONG;
    return length > 0 && length < LONGEST_PATH;
}

#else

#include <limits.h>
#include <stdlib.h>

#define SEPARATORS "/"

#ifdef PATH_MAX
_Static_assert(PATH_MAX <= LONGEST_PATH, "realpath writes up to PATH_MAX bytes");
#endif

typedef char path_char;
typedef struct stat file_status;

static bool get_status(const char *path, file_status *status) {
    return stat(path, status) == 0;
}

static FILE *open_stream(const char *path) {
    return fopen(path, "rb");
}

static bool follow_links(const char *path, path_char real[LONGEST_PATH]) {
    return realpath(path, real) != NULL;
}

#endif

static bool is_separator(path_char c) {
    return c > 0 && c <= '\\' && strchr(SEPARATORS, c);
}

sinew_status sn_system_open(const char *path, FILE **stream, uint64_t *size, sinew_error *error) {
    file_status status;
    if (!get_status(path, &status))
        return fail_errno(error);
    if ((status.st_mode & S_IFMT) != S_IFREG)
        return sn_fail(error, SINEW_ERROR_FILE, "it is %s, not a regular file",
                       (status.st_mode & S_IFMT) == S_IFDIR ? "a folder" : "a pipe or a device");
    *size = (uint64_t)status.st_size;
    *stream = open_stream(path);
    return *stream ? SINEW_OK : fail_errno(error);
}

sinew_status sn_system_contains(const char *folder, const char *path, bool *inside, sinew_error *error) {
    path_char outer[LONGEST_PATH];
    path_char inner[LONGEST_PATH];
    if (!follow_links(*folder ? folder : ".", outer) || !follow_links(path, inner))
        return fail_errno(error);
    size_t same = 0;
    while (outer[same] && outer[same] == inner[same])
        same++;
    *inside = same && !outer[same] && (!inner[same] || is_separator(inner[same]) || is_separator(outer[same - 1]));
    return SINEW_OK;
}

size_t sn_system_folder_length(const char *path) {
    size_t length = strlen(path);
    while (length && !is_separator((path_char)path[length - 1]))
        length--;
    return length;
}
