/*
 * The built-in parallel-for. Each thread draws indices from a share of its own, so that an animator stays in one core's
 * cache from frame to frame, and then from the others' shares. The caller works too, and waits only for workers that
 * joined in, so a run never stalls on a thread that is slow to wake.
 */
#include <sinew/crowd.h>

#include "animator/threads.h"
#include "base/error.h"
#include "base/memory.h"

enum {
    MOST_THREADS = 256,
    SPINS = 1 << 16 /* tens of microseconds: about what sleeping and waking would cost */
};

typedef struct job {
    void (*task)(void *context, int index);
    void *context;
    int count;
} job;

typedef struct share {
    sn_atomic drawn;
    char apart[SN_CACHE_LINE - sizeof(sn_atomic)];
} share;

struct sinew_pool {
    sinew_parallel parallel;
    sinew_allocator allocator;
#ifndef SN_NO_THREADS
    sn_mutex mutex; /* held to change any field below but `named` and `shares` */
    sn_signal posted, left;
    bool has_mutex, has_posted, has_left;
    bool stopping;
    const job *open; /* NULL once every index has been drawn */
    sn_atomic posts, working, named;
    int worker_count;
    sn_thread workers[MOST_THREADS - 1];
    share shares[MOST_THREADS]; /* the caller's is the first */
#endif
};

static void run_here(void *user, int count, void (*task)(void *context, int index), void *context) {
    (void)user;
    for (int i = 0; i < count; i++)
        task(context, i);
}

#ifdef SN_NO_THREADS

static bool start_workers(sinew_pool *pool, int count) {
    (void)pool;
    (void)count;
    return true;
}

static void stop_workers(sinew_pool *pool) {
    (void)pool;
}

#else

static void draw_tasks(sinew_pool *pool, const job *work, int own) {
    const int64_t threads = pool->worker_count + 1;
    for (int i = 0; i < threads; i++) {
        const int64_t owner = (own + i) % threads;
        const int64_t before = work->count * owner / threads - 1;
        const int64_t end = work->count * (owner + 1) / threads;
        for (int64_t index; (index = before + sn_atomic_add(&pool->shares[owner].drawn, 1)) < end;)
            work->task(work->context, (int)index);
    }
}

static sn_thread_result SN_THREAD_CALL serve(void *user) {
    sinew_pool *pool = user;
    const int own = sn_atomic_add(&pool->named, 1);
    for (int32_t seen = 0;;) {
        for (int spin = 0; spin < SPINS && sn_atomic_load(&pool->posts) == seen;)
            spin++;
        sn_mutex_lock(&pool->mutex);
        while (sn_atomic_load(&pool->posts) == seen)
            sn_signal_wait(&pool->posted, &pool->mutex);
        seen = sn_atomic_load(&pool->posts);
        const job *work = pool->open;
        if (work) {
            sn_atomic_add(&pool->working, 1);
            sn_mutex_unlock(&pool->mutex);
            draw_tasks(pool, work, own);
            sn_mutex_lock(&pool->mutex);
            pool->open = NULL;
            if (sn_atomic_add(&pool->working, -1) == 0)
                sn_signal_raise(&pool->left);
        }
        const bool stopping = pool->stopping;
        sn_mutex_unlock(&pool->mutex);
        if (stopping)
            return 0;
    }
}

/* NULL stops the workers. */
static void post(sinew_pool *pool, const job *work) {
    sn_mutex_lock(&pool->mutex);
    pool->open = work;
    pool->stopping = !work;
    for (int i = 0; i <= pool->worker_count; i++)
        sn_atomic_store(&pool->shares[i].drawn, 0);
    sn_atomic_add(&pool->posts, 1);
    sn_mutex_unlock(&pool->mutex);
    sn_signal_raise(&pool->posted);
}

static void run_shared(void *user, int count, void (*task)(void *context, int index), void *context) {
    if (count < 2) {
        run_here(user, count, task, context);
        return;
    }
    sinew_pool *pool = user;
    const job work = {task, context, count};
    post(pool, &work);
    draw_tasks(pool, &work, 0);
    for (int spin = 0; spin < SPINS && sn_atomic_load(&pool->working) > 0;)
        spin++;
    sn_mutex_lock(&pool->mutex);
    pool->open = NULL;
    while (sn_atomic_load(&pool->working) > 0)
        sn_signal_wait(&pool->left, &pool->mutex);
    sn_mutex_unlock(&pool->mutex);
}

static bool start_workers(sinew_pool *pool, int count) {
    pool->parallel.run = run_shared;
    pool->has_mutex = sn_mutex_create(&pool->mutex);
    pool->has_posted = sn_signal_create(&pool->posted);
    pool->has_left = sn_signal_create(&pool->left);
    if (!pool->has_mutex || !pool->has_posted || !pool->has_left)
        return false;
    while (pool->worker_count < count && sn_thread_start(&pool->workers[pool->worker_count], serve, pool))
        pool->worker_count++;
    return pool->worker_count == count;
}

static void stop_workers(sinew_pool *pool) {
    if (pool->worker_count)
        post(pool, NULL);
    for (int i = 0; i < pool->worker_count; i++)
        sn_thread_join(pool->workers[i]);
    if (pool->has_left)
        sn_signal_destroy(&pool->left);
    if (pool->has_posted)
        sn_signal_destroy(&pool->posted);
    if (pool->has_mutex)
        sn_mutex_destroy(&pool->mutex);
}

#endif

sinew_status sinew_pool_create(int threads, const sinew_allocator *allocator, sinew_pool **pool, sinew_error *error) {
    if (!pool)
        return sn_fail_null(error, "pool");
    if (threads < 1 || threads > MOST_THREADS)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a pool has 1 to %d threads, not %d", MOST_THREADS, threads);
    SN_TRY(sn_check_allocator(allocator, error));
    sinew_pool *made = sn_allocate(allocator, 1, sizeof *made);
    if (!made)
        return sn_fail_memory(error);
    made->parallel = (sinew_parallel){run_here, made};
    if (allocator)
        made->allocator = *allocator;
    if (threads > 1 && !start_workers(made, threads - 1)) {
        sinew_pool_destroy(made);
        return sn_fail(error, SINEW_ERROR_LIMIT, "the system refused to start a pool of %d threads", threads);
    }
    *pool = made;
    return SINEW_OK;
}

void sinew_pool_destroy(sinew_pool *pool) {
    if (!pool)
        return;
    stop_workers(pool);
    sn_free(&pool->allocator, pool);
}

const sinew_parallel *sinew_pool_parallel(sinew_pool *pool) {
    return pool ? &pool->parallel : NULL;
}
