#include "orchestrator/progress.h"

#include "base/display.h"
#include "base/redact.h"

#include <stdio.h>

enum { TICK_MICROSECONDS = 100 * 1000 };

static struct {
    GMutex lock;
    GCond stopped;
    GThread *ticker; /* only on a terminal */
    enum verbosity verbosity;
    enum language language;
    gint64 started;
    const char *step;
    size_t done;
    size_t total;
} progress;

static void erase_line(void)
{
    if (progress.ticker)
        fputs("\r\033[K", stderr);
}

static void draw_line(void)
{
    gint64 elapsed = g_get_monotonic_time() - progress.started;

    if (!progress.ticker || !progress.step)
        return;
    g_autoptr(GString) line = g_string_new("");

    g_string_printf(line, "%c %.0fs  %s", "|/-\\"[elapsed / TICK_MICROSECONDS % 4],
                    (double)elapsed / 1e6, progress.step);
    if (progress.total)
        g_string_append_printf(line, " (%zu/%zu)", progress.done, progress.total);
    g_autofree char *shown = redact_text(line->str);
    g_autofree char *clean = display_clean(shown);
    g_auto(GStrv) rows = display_wrap(clean, display_columns(stderr) - 1);

    fprintf(stderr, "\r%s\033[K", rows[0]);
}

static void *tick(void *unused)
{
    g_mutex_lock(&progress.lock);
    while (progress.ticker) {
        draw_line();
        g_cond_wait_until(&progress.stopped, &progress.lock,
                          g_get_monotonic_time() + TICK_MICROSECONDS);
    }
    g_mutex_unlock(&progress.lock);
    return unused;
}

void progress_start(enum verbosity verbosity, enum language language)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&progress.lock);

    progress.verbosity = verbosity;
    progress.language = language;
    progress.started = g_get_monotonic_time();
    if (verbosity > VERBOSITY_QUIET && !progress.ticker && display_is_terminal(stderr))
        progress.ticker = g_thread_try_new("progress", tick, NULL, NULL);
}

void progress_stop(void)
{
    g_mutex_lock(&progress.lock);
    erase_line();
    GThread *ticker = g_steal_pointer(&progress.ticker);

    g_cond_signal(&progress.stopped);
    g_mutex_unlock(&progress.lock);
    if (ticker)
        g_thread_join(ticker);
}

static void print_line(struct text text, enum verbosity needs)
{
    if (progress.verbosity < needs)
        return;
    g_autofree char *shown = redact_text(text.in[progress.language]);
    g_autofree char *clean = display_clean(shown);
    g_auto(GStrv) rows = display_wrap(clean, display_columns(stderr));

    erase_line();
    for (char **row = rows; *row; row++)
        fprintf(stderr, "%s\n", *row);
    draw_line();
}

void progress_step(struct text text)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&progress.lock);

    progress.step = text.in[progress.language];
    progress.total = 0;
    print_line(text, progress.ticker ? VERBOSITY_VERBOSE : VERBOSITY_NORMAL);
}

void progress_rest(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&progress.lock);

    progress.step = NULL;
    erase_line();
}

void progress_count(size_t done, size_t total)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&progress.lock);

    progress.done = done;
    progress.total = total;
}

void progress_note(struct text text)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&progress.lock);

    print_line(text, VERBOSITY_NORMAL);
}

void progress_detail(struct text text)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&progress.lock);

    print_line(text, VERBOSITY_VERBOSE);
}
