/** @file
 * Updating many animators at once, on the host's threads or on a small pool of our own.
 */
#ifndef SINEW_CROWD_H
#define SINEW_CROWD_H

#include <sinew/animator.h>

SINEW_BEGIN

/** A parallel-for. */
typedef struct sinew_parallel {
    /** Calls `task(context, i)` once for every `i` from 0 to `count - 1`, on any threads, and waits for them all. */
    void (*run)(void *user, int count, void (*task)(void *context, int index), void *context);
    void *user;
} sinew_parallel;

/**
 * Updates each of `count` different animators, faster than one by one. `parallel` may be NULL to stay on this thread.
 * The results do not depend on the threads. Read the events afterwards, as after any update.
 */
SINEW_API sinew_status sinew_crowd_update(sinew_animator *const *animators, int count, double dt,
                                          const sinew_parallel *parallel, sinew_error *error);
/** The same without computing poses; see sinew_animator_advance(). */
SINEW_API sinew_status sinew_crowd_advance(sinew_animator *const *animators, int count, double dt,
                                           const sinew_parallel *parallel, sinew_error *error);

/** Worker threads for a host that has none. */
typedef struct sinew_pool sinew_pool;

/** Starts a pool of 1 to 256 threads, the calling one included. `allocator` may be NULL. */
SINEW_API sinew_status sinew_pool_create(int threads, const sinew_allocator *allocator, sinew_pool **pool,
                                         sinew_error *error);
/** Stops the threads. */
SINEW_API void sinew_pool_destroy(sinew_pool *pool);
/** The pool as a parallel-for, to be run by one thread at a time. */
SINEW_API const sinew_parallel *sinew_pool_parallel(sinew_pool *pool);

SINEW_END

#endif
