/* Files and the clock: the part of the program that depends on the operating system. */
#include "cli/cli.h"
#include "cli/support/inputs.h"
#include "cli/support/temporary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#ifdef _WIN32
#include <windows.h>

static char *resolve_links(const char *path) {
    return _strdup(path);
}

static bool is_standard_output(const struct stat *file) {
    (void)file;
    return false;
}

static bool replace(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) != 0;
}

double cli_seconds(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

int cli_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

bool cli_errors_on_terminal(void) {
    return false;
}

#else
#include <unistd.h>

/* Unlike realpath(), this also follows a link to a file that is not there yet. */
static char *resolve_links(const char *path) {
    char *resolved = strdup(path);
    for (int hops = 0; resolved && hops < 40; hops++) {
        char target[4096];
        const ssize_t length = readlink(resolved, target, sizeof target);
        if (length <= 0)
            return resolved;
        const char *slash = strrchr(resolved, '/');
        const int folder = slash && target[0] != '/' ? (int)(slash + 1 - resolved) : 0;
        const size_t size = (size_t)folder + (size_t)length + 1;
        char *next = malloc(size);
        if (next)
            snprintf(next, size, "%.*s%.*s", folder, resolved, (int)length, target);
        free(resolved);
        resolved = next;
    }
    const int cause = resolved ? ELOOP : ENOMEM;
    free(resolved);
    errno = cause;
    return NULL;
}

static bool is_standard_output(const struct stat *file) {
    struct stat out;
    return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file->st_dev && out.st_ino == file->st_ino;
}

static bool replace(const char *from, const char *to) {
    struct stat earlier;
    if (stat(to, &earlier) == 0)
        chmod(from, earlier.st_mode & 0777);
    return rename(from, to) == 0;
}

double cli_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int cli_core_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int)count : 1;
}

bool cli_errors_on_terminal(void) {
    return isatty(STDERR_FILENO);
}

#endif

static void forget(cli_output *output) {
    cli_temporary_forget(output->temporary);
    free(output->path);
    *output = (cli_output){0};
}

void cli_output_discard(cli_output *output) {
    if (output->file)
        fclose(output->file);
    if (output->temporary)
        remove(cli_temporary_name(output->temporary));
    forget(output);
}

static sinew_status fail_output(cli_output *output, const char *path, sinew_error *error) {
    take_set_error(error, SINEW_ERROR_FILE, "cannot write %s: %s", path, errno ? strerror(errno) : "a write failed");
    cli_output_discard(output);
    return SINEW_ERROR_FILE;
}

static sinew_status open_output(const char *path, cli_output *output, sinew_error *error) {
    *output = (cli_output){0};
    TAKE_TRY(cli_refuse_input(path, error));
    struct stat earlier;
    /* Whoever reads a device, a pipe or standard output would not see a file that took its place. */
    const bool special =
        stat(path, &earlier) == 0 && ((earlier.st_mode & S_IFMT) != S_IFREG || is_standard_output(&earlier));
    output->path = resolve_links(path);
    FILE *file = NULL;
    if (output->path && (special || !*path))
        file = fopen(path, "wb");
    else if (output->path)
        output->temporary = cli_temporary_create(output->path, &file);
    output->file = file;
    return output->file ? SINEW_OK : fail_output(output, path, error);
}

static sinew_status close_output(cli_output *output, sinew_error *error) {
    if (!output->file)
        return SINEW_OK;
    bool written = !ferror(output->file);
    written &= fclose(output->file) == 0;
    output->file = NULL;
    return written ? SINEW_OK : fail_output(output, output->path, error);
}

static sinew_status commit_output(cli_output *output, sinew_error *error) {
    TAKE_TRY(close_output(output, error));
    if (output->temporary && !replace(cli_temporary_name(output->temporary), output->path))
        return fail_output(output, output->path, error);
    forget(output);
    return SINEW_OK;
}

int cli_output_open(const char *path, cli_output *output) {
    sinew_error error;
    return cli_check(open_output(path, output, &error), &error);
}

int cli_output_close(cli_output *output) {
    sinew_error error;
    return cli_check(close_output(output, &error), &error);
}

int cli_output_commit(cli_output *output) {
    sinew_error error;
    return cli_check(commit_output(output, &error), &error);
}

sinew_status cli_save_file(const char *path, const void *bytes, size_t size, sinew_error *error) {
    cli_output output;
    TAKE_TRY(open_output(path, &output, error));
    fwrite(bytes, 1, size, output.file);
    return commit_output(&output, error);
}

int cli_write_file(const char *path, const void *bytes, size_t size) {
    sinew_error error;
    return cli_check(cli_save_file(path, bytes, size, &error), &error);
}

int cli_flush(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return CLI_OK;
    return cli_fail("cannot write to standard output: %s", errno ? strerror(errno) : "a write failed");
}
