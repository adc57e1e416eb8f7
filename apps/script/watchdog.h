/* Abandons work that has stopped showing signs of life. It owns SIGVTALRM, and does nothing on Windows. */
#ifndef SINEW_APPS_SCRIPT_WATCHDOG_H
#define SINEW_APPS_SCRIPT_WATCHDOG_H

#include <signal.h>
#include <stdbool.h>

typedef struct watchdog {
    int patience;                       /* in seconds of processor time */
    volatile sig_atomic_t idle_seconds; /* the work sets this to 0 to show that it lives */
} watchdog;

/* Calls `work`. If it idles for longer than the patience, jumps out of it from wherever it is, and returns false. */
bool watchdog_run(watchdog *self, void (*work)(void *context), void *context);

#endif
