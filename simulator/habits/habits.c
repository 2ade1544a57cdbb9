#include "simulator/habits/habits.h"

#include "simulator/habits/watchers.h"

#include <string.h>

static const struct watcher *const watchers[] = {
    &gm_watcher, &contents_watcher, &banks_watcher, &holding_watcher, &barriers_watcher, NULL};

bool habits_are_sought;
static GArray *habits;

void habits_begin(const struct chip *chip)
{
    habits_are_sought = true;
    for (const struct watcher *const *watcher = watchers; *watcher; watcher++)
        if ((*watcher)->begin)
            (*watcher)->begin(chip);
}

void habits_observe(const struct event *event, const struct step *step)
{
    for (const struct watcher *const *watcher = watchers; *watcher; watcher++)
        (*watcher)->observe(event, step);
}

void habits_touch(const struct span *element)
{
    for (const struct watcher *const *watcher = watchers; *watcher; watcher++)
        if ((*watcher)->touch)
            (*watcher)->touch(element);
}

struct location habits_place(struct optim_site site)
{
    return (struct location){intern(site.file), site.line};
}

void habits_note(struct habit habit)
{
    EACH (struct habit, known, habits) {
        if (known->kind == habit.kind && is_same_place(known->at, habit.at) &&
            is_same_place(known->other, habit.other) && known->from == habit.from &&
            known->to == habit.to) {
            known->calls += habit.calls;
            known->bytes += habit.bytes;
            return;
        }
    }
    APPEND(&habits, &habit);
}

static int compare_habits(const void *left, const void *right)
{
    const struct habit *a = left, *b = right;
    int order =
        a->kind != b->kind ? (int)a->kind - (int)b->kind : g_strcmp0(a->at.file, b->at.file);

    return order ? order : a->at.line - b->at.line;
}

GArray *habits_end(void)
{
    for (const struct watcher *const *watcher = watchers; *watcher; watcher++)
        if ((*watcher)->end)
            (*watcher)->end();
    habits_are_sought = false;
    if (habits)
        g_array_sort(habits, compare_habits);
    return g_steal_pointer(&habits);
}
