#include "cli/support/temporary.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct cli_temporary {
    cli_temporary *next, *previous;
    char name[];
};

/*
 * A signal may land on any thread, such as a graphics driver's, and `timeout` sends two. So whoever holds `busy` has
 * the list to itself, and a signal that finds it held is left in `pending` for the holder.
 */
static cli_temporary *temporaries;
static atomic_flag busy = ATOMIC_FLAG_INIT;
static atomic_int pending;

static void end_by_signal(int number) {
    pending = number;
    if (atomic_flag_test_and_set(&busy))
        return;
    for (const cli_temporary *file = temporaries; file; file = file->next)
        unlink(file->name);
    signal(number, SIG_DFL);
    raise(number);
}

static void hold_list(void) {
    while (atomic_flag_test_and_set(&busy))
        continue; /* another thread is ending the program */
}

static void release_list(void) {
    atomic_flag_clear(&busy);
    if (pending)
        end_by_signal(pending);
}

static void catch_signals(void) {
#ifndef _WIN32
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGXCPU, SIGXFSZ};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
            continue;
        /* Past a limit on file sizes, let the write fail, which gives a message. */
        action.sa_handler = signals[i] == SIGXFSZ ? SIG_IGN : end_by_signal;
        action.sa_flags = SA_RESTART;
        sigaction(signals[i], &action, NULL);
    }
#endif
}

cli_temporary *cli_temporary_create(const char *path, FILE **file) {
    const size_t capacity = strlen(path) + 32;
    cli_temporary *made = calloc(1, sizeof *made + capacity);
    if (!made)
        return NULL;
    catch_signals();
    hold_list();
    int attempt = 0;
    do {
        snprintf(made->name, capacity, "%s.%d.tmp", path, attempt);
        *file = fopen(made->name, "wbx");
    } while (!*file && errno == EEXIST && ++attempt < 1000);
    const int cause = errno;
    if (*file) {
        made->next = temporaries;
        if (made->next)
            made->next->previous = made;
        temporaries = made;
    } else {
        free(made);
        made = NULL;
    }
    release_list();
    errno = cause;
    return made;
}

const char *cli_temporary_name(const cli_temporary *temporary) {
    return temporary->name;
}

void cli_temporary_forget(cli_temporary *temporary) {
    if (!temporary)
        return;
    hold_list();
    if (temporary->next)
        temporary->next->previous = temporary->previous;
    *(temporary->previous ? &temporary->previous->next : &temporaries) = temporary->next;
    release_list();
    free(temporary);
}
