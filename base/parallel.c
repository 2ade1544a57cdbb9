#include "base/parallel.h"

struct work {
    parallel_task task;
    void *context;
    size_t count;
    GMutex lock; /* over the three below */
    size_t next;
    size_t failed_index; /* `count` while none has failed */
    GError *error;
};

static bool take_index(struct work *work, size_t *index)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&work->lock);

    *index = work->next++;
    return *index < work->count && work->failed_index == work->count;
}

static void *worker(void *data)
{
    struct work *work = data;

    for (size_t index = 0; take_index(work, &index);) {
        g_autoptr(GError) error = NULL;

        if (work->task(work->context, index, &error))
            continue;
        g_mutex_lock(&work->lock);
        if (index < work->failed_index) {
            g_clear_error(&work->error);
            work->error = g_steal_pointer(&error);
            work->failed_index = index;
        }
        g_mutex_unlock(&work->lock);
    }
    return NULL;
}

bool parallel_for(size_t count, int jobs, parallel_task task, void *context, GError **err)
{
    struct work work = {.task = task, .context = context, .count = count, .failed_index = count};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();

    g_mutex_init(&work.lock);
    for (size_t i = 1; i < MIN(count, (size_t)MAX(jobs, 1)); i++) {
        GThread *thread = g_thread_try_new("optim", worker, &work, NULL);

        if (thread)
            g_ptr_array_add(threads, thread);
    }
    worker(&work);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
    g_mutex_clear(&work.lock);
    if (work.error)
        g_propagate_error(err, work.error);
    return work.failed_index == count;
}

struct side_task {
    bool (*run)(void *context, GError **err);
    void *context;
    GThread *thread; /* NULL if it has not been started */
    GError *error;
};

static void *run_side_task(void *data)
{
    struct side_task *task = data;

    task->run(task->context, &task->error);
    return NULL;
}

struct side_task *side_task_start(bool (*run)(void *context, GError **err), void *context, int jobs)
{
    struct side_task *task = g_new(struct side_task, 1);

    *task = (struct side_task){.run = run, .context = context};
    if (jobs > 1)
        task->thread = g_thread_try_new("optim", run_side_task, task, NULL);
    return task;
}

bool side_task_finish(struct side_task *task, bool has_succeeded, GError **err)
{
    if (task->thread)
        g_thread_join(task->thread);
    else if (has_succeeded)
        run_side_task(task);
    bool done = has_succeeded && !task->error;

    if (has_succeeded && task->error)
        g_propagate_error(err, g_steal_pointer(&task->error));
    g_clear_error(&task->error);
    g_free(task);
    return done;
}
