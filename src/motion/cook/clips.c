/* Compressing all the clips, on the host's threads. */
#include "motion/cook/cooker.h"

#include <stdlib.h>

enum {
    PROGRESS_STEPS = 1 << 20,
    LARGEST_SHARE = 4 /* one in so many of all the work, for a clip that one thread compresses */
};

typedef struct task {
    struct batch *batch;
    sn_cook_job *job;
    size_t cost;
    int32_t steps, steps_done; /* its share of the progress */
    sinew_status status;
    sinew_error *error; /* after a failure, unless there was no memory for it */
} task;

typedef struct batch {
    const sn_cooker *cooker;
    task *tasks;     /* the longest first, so that no thread starts a long one as the others finish */
    sn_atomic next;  /* task. A parallel-for may hand out its indices in any order */
    sn_atomic done;  /* steps */
    sn_atomic users; /* threads that want to report */
} batch;

static int compare_tasks(const void *left, const void *right) {
    const task *a = left;
    const task *b = right;
    return (a->cost != b->cost ? a->cost > b->cost : a->job < b->job) ? -1 : 1;
}

/* While one thread reports, the others pass their turn. */
static void advance(batch *all, int32_t steps) {
    const sinew_cook_options *options = &all->cooker->options;
    sn_atomic_add(&all->done, steps);
    if (sn_atomic_add(&all->users, 1) == 1 && options->progress)
        options->progress(options->user, sn_atomic_load(&all->done) / (double)PROGRESS_STEPS);
    sn_atomic_add(&all->users, -1);
}

static void hear_progress(void *user, double done) {
    task *own = user;
    const int32_t steps = (int32_t)(done * own->steps) - own->steps_done;
    if (steps <= 0)
        return;
    own->steps_done += steps;
    advance(own->batch, steps);
}

/* Compressing twice would add the errors up, so that is done only when a bound is asked for. */
static bool stays_as_it_is(const sinew_clip *clip, const sinew_compress_options *asked) {
    return sinew_clip_compressed_curves(clip, NULL) && asked->error == 0 && asked->shell == 0 && !asked->shells &&
           asked->value_error == 0 && !asked->additive && !asked->smallest && !asked->quickest;
}

static void keep(sn_cook_job *job) {
    job->compressed = sinew_clip_retain(job->source);
    job->report->node = job->report->value = -1;
}

static void compress(task *own, const sinew_parallel *parallel) {
    const sn_cooker *cooker = own->batch->cooker;
    sn_cook_job *job = own->job;
    sinew_compress_options options = cooker->compression;
    options.additive |= job->additive;
    options.parallel = parallel;
    options.progress = hear_progress;
    options.user = own;
    sinew_error error;
    if (cooker->options.floats || stays_as_it_is(job->source, &cooker->compression))
        keep(job);
    else
        own->status = sinew_clip_compress(job->source, &options, &job->compressed, job->report, &error);
    if (own->status == SINEW_OK &&
        (cooker->options.floats || !sinew_clip_compressed_curves(job->compressed, &job->report->bytes)))
        own->status = sinew_curves_read(job->compressed, &job->floats, &error);
    own->error = own->status != SINEW_OK ? sn_allocate(&cooker->scratch.allocator, 1, sizeof error) : NULL;
    if (own->error)
        *own->error = error;
    hear_progress(own, 1);
}

static void run_task(void *context, int index) {
    (void)index;
    batch *all = context;
    compress(&all->tasks[sn_atomic_add(&all->next, 1) - 1], NULL);
}

/* A clip that would keep one thread busy long after the others gets them all to itself. */
static void run_tasks(batch *all, double total) {
    const sinew_parallel *parallel = all->cooker->options.parallel;
    const int count = all->cooker->job_count;
    for (; all->next < count && (!parallel || (double)all->tasks[all->next].cost > total / LARGEST_SHARE); all->next++)
        compress(&all->tasks[all->next], parallel);
    if (parallel && all->next < count)
        parallel->run(parallel->user, count - all->next, run_task, all);
}

/* The earliest clip's failure, whichever came first in time. */
static sinew_status find_failure(const batch *all, sinew_error *error) {
    const task *first = NULL;
    for (const task *each = all->tasks; each < all->tasks + all->cooker->job_count; each++)
        if (each->status != SINEW_OK && (!first || each->job < first->job))
            first = each;
    if (!first)
        return SINEW_OK;
    if (!first->error)
        return sn_fail_memory(error);
    if (error)
        *error = *first->error;
    return first->status;
}

sinew_status sn_cook_compress(sn_cooker *cooker, sinew_error *error) {
    const int count = cooker->job_count;
    batch all = {.cooker = cooker, .tasks = SN_TAKE(&cooker->scratch, task, count)};
    if (!all.tasks)
        return sn_fail_memory(error);
    double total = 0;
    for (int i = 0; i < count; i++) {
        all.tasks[i] =
            (task){.batch = &all, .job = &cooker->jobs[i], .cost = sinew_clip_memory(cooker->jobs[i].source)};
        total += (double)all.tasks[i].cost;
    }
    for (int i = 0; i < count; i++)
        all.tasks[i].steps = (int32_t)((double)all.tasks[i].cost / total * (PROGRESS_STEPS - 1));
    qsort(all.tasks, (size_t)count, sizeof *all.tasks, compare_tasks);
    run_tasks(&all, total);
    const sinew_status status = find_failure(&all, error);
    for (int i = 0; i < count; i++)
        sn_free(&cooker->scratch.allocator, all.tasks[i].error);
    return status;
}
