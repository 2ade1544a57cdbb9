/* core_race: two blocks of one launch use the same GM, one writes it, and nothing orders them. */
#pragma once

#include "simulator/device/event.h"
#include "simulator/faults/page_mask.h"

/* Forgets every access: what follows is ordered after them. */
void races_clear(void);
/* Any event of a launch but an instruction or a scalar access. */
void races_follow(const struct event *event);
/* `span` is the copy's side in GM. */
void races_copy(const struct event *event, const struct span *span);

/* Addresses of one page at which one scalar call meets no other block, so that it only needs
 * recording. */
struct race_shortcut {
    const struct event *event;
    uint64_t epoch;
    uint64_t start;
    uint64_t end;
    struct page_mask *mask;
};

enum { RACE_SHORTCUTS = 1 << 14 };
extern struct race_shortcut race_shortcuts[RACE_SHORTCUTS];
extern uint64_t race_epoch;

void races_check_scalar(const struct event *event, struct race_shortcut *shortcut);

SCALAR_PATH void races_scalar(const struct event *event, const struct span *span)
{
    uint64_t page = span->address / PAGE_BYTES;
    /* The pages of one call take different places, and each call starts somewhere else. */
    struct race_shortcut *shortcut =
        &race_shortcuts[(page + page / RACE_SHORTCUTS + (uint64_t)event->number * 2731) %
                        RACE_SHORTCUTS];
    uint32_t start = (uint32_t)(span->address % PAGE_BYTES);

    if (G_LIKELY(shortcut->event == event && shortcut->epoch == race_epoch &&
                 span->address >= shortcut->start && span->address + span->bytes <= shortcut->end))
        page_mask_add(shortcut->mask, start, start + (uint32_t)span->bytes);
    else
        races_check_scalar(event, shortcut);
}
