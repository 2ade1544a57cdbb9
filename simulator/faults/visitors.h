/* Which source lines have used each page of GM in this launch, and which bytes, on which block and
 * when. Memory grows with the pages and the lines, and not with the accesses or the blocks. */
#pragma once

#include "simulator/faults/conflict.h"
#include "simulator/faults/page_mask.h"

struct share {
    struct share *next;
    struct stamp stamp;
    struct page_mask mask;
};

/* What one source line did to one page. */
struct visitor {
    struct visitor *next;
    struct actor actor;
    bool whole_blocks; /* a copy whose length may have been rounded up */
    struct share *shares;
};

struct visitors {
    struct visitor *readers;
    struct visitor *writers;
};

void visitors_clear(void);
struct visitors *visitors_at(uint64_t address);

/* Where the running block records what `actor` does to the page now. It lasts until another block
 * runs, the order changes or the cache is cleaned. */
struct page_mask *visitors_enter(struct visitors *page, const struct actor *actor,
                                 bool whole_blocks);

/* The running block's scalar stores reach GM: those to the line at `address`, or all. */
void visitors_clean_line(uint64_t address);
void visitors_clean_all(void);
void visitors_end_block(void);
