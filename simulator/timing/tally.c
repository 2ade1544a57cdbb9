#include "simulator/timing/tally.h"

#include "simulator/observe/spans.h"
#include "simulator/timing/arithmetic.h"
#include "simulator/timing/playback.h"
#include "simulator/timing/sites.h"

#include <string.h>

struct tally tallies[TALLIES];

static struct tally *in_use[TALLIES];
static int tallies_in_use;

static void add_scalar(int site, enum model_constant cycles, double times)
{
    struct step step = {.kind = STEP_SCALAR, .site = site};

    step.scalar.times = times;
    step.scalar.cycles = cycles;
    playback_add(&step);
}

void tallies_empty(void)
{
    for (int i = 0; i < tallies_in_use; i++) {
        struct tally *tally = in_use[i];
        const struct step_traffic *traffic = &tally->traffic;

        sites_count_elements(tally->site, tally->event, tally->calls, tally->bytes);
        if (tally->calls)
            add_scalar(tally->site, tally->call_cycles, (double)tally->calls);
        arithmetic_add_steps(tally->site, tally->arithmetic, 1);
        for (int j = 0; j < tally->charge_count; j++)
            add_scalar(tally->site, tally->charges[j].cycles, (double)tally->charges[j].times);
        if (traffic->missed || traffic->hit || traffic->written)
            playback_add(
                &(struct step){.kind = STEP_TRAFFIC, .site = tally->site, .traffic = *traffic});
        tally->event = NULL;
    }
    tallies_in_use = 0;
}

void tally_begin(struct tally *tally, const struct event *event, enum model_constant call_cycles)
{
    const struct span *span = &event->spans[0];

    if (tally->event)
        tallies_empty();
    in_use[tallies_in_use++] = tally;
    tally->event = event;
    tally->bytes = span->bytes;
    tally->calls = 0;
    memset(tally->arithmetic, 0, sizeof tally->arithmetic);
    tally->call_cycles = call_cycles;
    tally->site = sites_find(event, span->space == SPACE_GM ? SITE_SCALAR_GM : SITE_SCALAR_UB);
    tally->clear = (struct window){0};
    tally->traffic = (struct step_traffic){0};
    tally->charge_count = 0;
}

void step_add(const struct step *step)
{
    if (tallies_in_use)
        tallies_empty();
    playback_add(step);
}

void step_add_scalar(int site, enum model_constant cycles, double times)
{
    tallies_empty();
    add_scalar(site, cycles, times);
}

void step_add_store(const struct span *span, enum pipe pipe)
{
    if (!span || span_bytes(span) <= CHIP_CACHE_LINE_BYTES)
        step_add(&(struct step){
            .kind = STEP_STORED,
            .pipe = (uint8_t)pipe,
            .site = NO_SITE,
            .range = {span ? span->address : 0, span ? span_end(span) : UINT64_MAX}});
}
