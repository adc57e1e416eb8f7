#define _XOPEN_SOURCE 700

#include "script/watchdog.h"

#ifdef _WIN32

bool watchdog_run(watchdog *self, void (*work)(void *context), void *context) {
    (void)self;
    work(context);
    return true;
}

#else

#include <setjmp.h>
#include <stddef.h>
#include <sys/time.h>

/* By thread, since the signal may go to one of the graphics driver's. */
static _Thread_local watchdog *volatile watching;
static _Thread_local sigjmp_buf way_out;

static void tick(int signal_number) {
    (void)signal_number;
    if (watching && ++watching->idle_seconds > watching->patience)
        siglongjmp(way_out, 1);
}

static void watch(watchdog *self) {
    const struct timeval period = {self != NULL, 0};
    watching = self;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

bool watchdog_run(watchdog *self, void (*work)(void *context), void *context) {
    /* Not deferring leaves the signal unblocked after a jump out of its handler. */
    struct sigaction action = {.sa_handler = tick, .sa_flags = SA_RESTART | SA_NODEFER};
    sigemptyset(&action.sa_mask);
    sigaction(SIGVTALRM, &action, NULL);
    if (sigsetjmp(way_out, 0)) {
        watch(NULL);
        return false;
    }
    self->idle_seconds = 0;
    watch(self);
    work(context);
    watch(NULL);
    return true;
}

#endif
