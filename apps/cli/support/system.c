/* Files and the clock: the part of the program that depends on the operating system. */
#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#ifdef _WIN32
#include <windows.h>

static char *resolve_links(const char *path) {
    return _strdup(path);
}

static bool replace(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) != 0;
}

static void remove_on_signal(const char *path, bool wanted) {
    (void)path;
    (void)wanted;
}

double cli_seconds(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

#else
#include <unistd.h>

enum {
    MAX_WATCHED = 8
};

static const char *volatile watched[MAX_WATCHED];

static char *resolve_links(const char *path) {
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : strdup(path);
}

static bool replace(const char *from, const char *to) {
    struct stat earlier;
    if (stat(to, &earlier) == 0)
        chmod(from, earlier.st_mode & 0777);
    return rename(from, to) == 0;
}

static void remove_watched(int signal_number) {
    for (int i = 0; i < MAX_WATCHED; i++)
        if (watched[i])
            unlink(watched[i]);
    raise(signal_number);
}

/* So that an interrupted run leaves no temporary file. */
static void remove_on_signal(const char *path, bool wanted) {
    for (int i = 0; i < MAX_WATCHED; i++) {
        if (watched[i] == (wanted ? NULL : path)) {
            watched[i] = wanted ? path : NULL;
            break;
        }
    }
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
    for (size_t i = 0; wanted && i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
            continue;
        /* Past a limit on file sizes, let the write fail, which gives a message. */
        action.sa_handler = signals[i] == SIGXFSZ ? SIG_IGN : remove_watched;
        action.sa_flags = (int)SA_RESETHAND;
        sigaction(signals[i], &action, NULL);
    }
}

double cli_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif

static void open_temporary(cli_output *output) {
    const size_t capacity = strlen(output->path) + 32;
    char *name = malloc(capacity);
    for (int attempt = 0; name && attempt < 1000; attempt++) {
        snprintf(name, capacity, "%s.%d.tmp", output->path, attempt);
        output->file = fopen(name, "wbx");
        if (output->file) {
            output->temporary = name;
            remove_on_signal(name, true);
            return;
        }
        if (errno != EEXIST)
            break;
    }
    const int cause = errno;
    free(name);
    errno = cause;
}

static int fail_output(cli_output *output, const char *path) {
    cli_fail("cannot write %s: %s", path, errno ? strerror(errno) : "a write failed");
    cli_output_discard(output);
    return CLI_FAILED;
}

int cli_output_open(const char *path, cli_output *output) {
    struct stat earlier;
    /* A device or a pipe has nothing to lose, and must not be replaced by a file. */
    const bool special = stat(path, &earlier) == 0 && (earlier.st_mode & S_IFMT) != S_IFREG;
    *output = (cli_output){.path = resolve_links(path)};
    if (output->path && (special || !*path))
        output->file = fopen(path, "wb");
    else if (output->path)
        open_temporary(output);
    return output->file ? CLI_OK : fail_output(output, path);
}

static void forget(cli_output *output) {
    if (output->temporary)
        remove_on_signal(output->temporary, false);
    free(output->temporary);
    free(output->path);
    *output = (cli_output){0};
}

int cli_output_commit(cli_output *output) {
    bool written = !ferror(output->file);
    written &= fclose(output->file) == 0;
    output->file = NULL;
    if (!written || (output->temporary && !replace(output->temporary, output->path)))
        return fail_output(output, output->path);
    forget(output);
    return CLI_OK;
}

void cli_output_discard(cli_output *output) {
    if (output->file)
        fclose(output->file);
    if (output->temporary)
        remove(output->temporary);
    forget(output);
}

int cli_write_file(const char *path, const void *bytes, size_t size) {
    cli_output output;
    CLI_TRY(cli_output_open(path, &output));
    fwrite(bytes, 1, size, output.file);
    return cli_output_commit(&output);
}

int cli_flush(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return CLI_OK;
    return cli_fail("cannot write to standard output: %s", errno ? strerror(errno) : "a write failed");
}
