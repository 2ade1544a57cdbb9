/* Sets a move's effect against each case's evidence. The evidence holds no shapes, so the effect is
 * probed at many scales, and a case takes the one that best explains its buffers and cores. */
#include "rewrites/knobs/promise.h"

#include "rewrites/knobs/by_size.h"

#include <math.h>

enum { SMALLEST_SCALE_LOG2 = 4, SCALE_COUNT = 12 }; /* scales grow fourfold */
enum { MAX_REPEAT = 255, WIDEST_UNIT = 512 /* the line of GM, in bytes */ };
#define BLIND_GAIN 0.02

/* Generous, so that only what is hopeless is dropped: as if no copy hid any of another's. */
static double copy_overhead_us(const struct chip *chip)
{
    return chip_cycles_us(chip, MODEL_CALL_CYCLES) + chip_cycles_us(chip, MODEL_COPY_LEAST_CYCLES) +
           chip_cycles_us(chip, MODEL_COPY_LATENCY_CYCLES);
}

static double vector_overhead_us(const struct chip *chip)
{
    return chip_cycles_us(chip, MODEL_VECTOR_LATENCY_CYCLES) +
           chip_cycles_us(chip, MODEL_COUNTER_MODE_CYCLES);
}

/* The entry of one of an effect's lists for the call at a place, or `otherwise`. */
static double entry_at(const struct tiling *tiling, const GArray *list, enum size_kind kind,
                       struct location at, double otherwise)
{
    for (guint i = 0; i < LENGTH(tiling->sizes); i++) {
        const struct size *size = AT(tiling->sizes, struct size, i);

        if (size->kind == kind && g_strcmp0(size->call->file->path, at.file) == 0 &&
            size->call->line <= at.line && at.line <= size->call->last_line)
            return *AT(list, double, i);
    }
    return otherwise;
}

static bool is_felt(const struct effect *effect)
{
    EACH (double, amount, effect->amounts)
        if (*amount != 1)
            return true;
    EACH (double, calls, effect->calls)
        if (*calls != 1)
            return true;
    return effect->cores_after != effect->cores_before;
}

/* How badly the scale explains the case. */
static double misfit(const struct tiling *tiling, const struct effect *effect,
                     const struct evidence *evidence)
{
    double sum = fabs(log2(effect->cores_before / MAX(evidence->block_dim, 1)));

    EACH (struct buffer_stats, buffer, evidence->buffers) {
        double bytes = entry_at(tiling, effect->before, SIZE_BUFFER, buffer->at, 0);

        if (bytes > 0 && buffer->slot_bytes > 0)
            sum += fabs(log2(bytes / (double)buffer->slot_bytes)) / evidence->buffers->len;
    }
    return sum;
}

static const struct effect *effect_for(const struct tiling *tiling, const struct effect *effects,
                                       size_t count, const struct evidence *evidence)
{
    const struct effect *best = NULL;

    for (const struct effect *effect = effects; effect < effects + count; effect++) {
        bool explains_cores = fabs(log2(effect->cores_before / MAX(evidence->block_dim, 1))) <= 1;
        bool acts =
            effect->cores_after == effect->cores_before ? effect->tile != 1 : explains_cores;

        if (acts && (!best || misfit(tiling, effect, evidence) < misfit(tiling, best, evidence)))
            best = effect;
    }
    return best;
}

static bool overflows(const struct tiling *tiling, const struct effect *effect,
                      const struct evidence *evidence)
{
    double bytes = (double)evidence->ub_peak_bytes;
    double growth = 0; /* how much more the roomiest buffer that is copied can then hold */
    bool is_copied = false;

    EACH (struct buffer_stats, buffer, evidence->buffers) {
        double ratio = entry_at(tiling, effect->amounts, SIZE_BUFFER, buffer->at, 1);

        bytes += (ratio - 1) * buffer->slots * (double)buffer->slot_bytes;
        if (buffer->copied_in || buffer->copied_out) {
            is_copied = true;
            growth = fmax(growth, ratio * (double)buffer->slot_bytes /
                                      (double)MAX(buffer->touched_bytes, 1));
        }
    }
    EACH (struct site_stats, site, evidence->sites) {
        bool is_per_tile = site->calls > evidence->cores_busy;

        if (is_per_tile && (double)site->max_repeat * effect->tile > MAX_REPEAT &&
            site->max_repeat > 1)
            return true;
    }
    return bytes > (double)tiling->subject->chip->ub_bytes ||
           (is_copied && growth * 1.01 < effect->tile);
}

/* The overhead of the copies that one core no longer makes, and of as large a share of its vector
 * calls; negative if it makes more. */
static double saved_on_copies_us(const struct tiling *tiling, const struct effect *effect,
                                 const struct evidence *evidence)
{
    const struct chip *chip = tiling->subject->chip;
    double saved = 0, copies = 0, vector_calls = 0;

    EACH (struct site_stats, site, evidence->sites) {
        double before = (double)site->calls / MAX(evidence->cores_busy, 1);
        double ratio = entry_at(tiling, effect->calls, SIZE_COPY, site->at, 1);

        vector_calls += site->kind == SITE_VECTOR ? before : 0;
        if (site->kind != SITE_COPY_IN && site->kind != SITE_COPY_OUT)
            continue;
        copies += before;
        saved += before - fmax(fmin(before, 1), before * fmax(ratio, fmin(1, 1 / effect->tile)));
    }
    return saved *
           (copy_overhead_us(chip) + vector_calls / fmax(copies, 1) * vector_overhead_us(chip));
}

/* Where queues have several slots, the pipes overlap but for about one turn. */
static double saved_on_overlap_us(const struct effect *effect, const struct evidence *evidence)
{
    double busiest = 0;
    double all = 0;
    double turns = 0;

    for (enum pipe pipe = PIPE_VECTOR; pipe < PIPE_COUNT; pipe++) {
        busiest = fmax(busiest, evidence->pipe_us[pipe]);
        all += evidence->pipe_us[pipe];
    }
    EACH (struct buffer_stats, buffer, evidence->buffers)
        if (buffer->slots > 1)
            turns = fmax(turns, (double)buffer->turns);
    return turns > 0 ? (all - busiest) * (1 / turns - 1 / fmax(1, turns / effect->tile)) : 0;
}

/* It nears the limit and never passes it, so more saving still ranks higher. A loss is left whole.
 */
static double saving_within(double saved_us, double limit_us)
{
    return saved_us > 0 ? saved_us * limit_us / hypot(saved_us, limit_us) : saved_us;
}

static double gain_in(const struct tiling *tiling, const struct effect *effect,
                      const struct evidence *evidence, enum benefit *benefit)
{
    double limit = tiling->subject->chip->vector_cores;
    double cores = fmin(effect->cores_after, limit) / fmin(effect->cores_before, limit);
    double headroom_us = fmax(0, evidence->time_us - evidence->launch_us - evidence->memory_us);
    double saved_us = evidence->core_us * (1 - 1 / cores);

    if (effect->tile != 1)
        saved_us +=
            saving_within(saved_on_copies_us(tiling, effect, evidence), evidence->core_us * 0.9) +
            saved_on_overlap_us(effect, evidence);
    saved_us = saving_within(saved_us, headroom_us);
    saved_us += cores < 1 ? evidence->launch_us * (1 - cores) / 2 : 0;
    if (cores > 1 || (cores < 1 && effect->tile <= 1))
        *benefit = cores > 1 ? BENEFIT_MORE_CORES : BENEFIT_FEWER_CORES;
    else
        *benefit = effect->tile > 1 ? BENEFIT_FEWER_COPIES : BENEFIT_OVERLAP;
    return isfinite(saved_us / evidence->time_us) ? saved_us / evidence->time_us : 0;
}

/* A value that suits only some cases is still worth a try if a rule on the size can keep it from
 * the others. */
static void weigh(struct promise *promise, const struct tiling *tiling, const struct move *move,
                  const struct effect *effects, size_t count)
{
    const struct subject *subject = tiling->subject;
    double best_gain = -INFINITY;
    double without_losses = 0;
    bool is_alternative = move->count == 1 && move->constants[0]->is_alternative;
    size_t weighed = 0, overflowing = 0;

    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct evidence *evidence = &subject->evidence[i];
        const struct effect *effect = effect_for(tiling, effects, count, evidence);
        enum benefit benefit;

        if (!effect)
            continue;
        double gain = gain_in(tiling, effect, evidence, &benefit);
        bool is_too_large = overflows(tiling, effect, evidence);

        overflowing += is_too_large;
        weighed++;
        /* Such a case may use another value. Screening tells. */
        if (is_too_large && is_alternative)
            gain = 0;
        promise->gain += gain / (double)subject->evidence_count;
        without_losses += fmax(gain, 0) / (double)subject->evidence_count;
        if (gain > best_gain) {
            best_gain = gain;
            promise->benefit = benefit;
            promise->evidence = evidence;
            promise->tile = effect->tile;
        }
    }
    promise->is_broken |= overflowing > 0 && (!is_alternative || overflowing == weighed);
    if (move->count == 1 && constant_takes_rule(move->constants[0]))
        promise->gain = fmax(promise->gain, without_losses / 2);
}

/* Without evidence, twice and half the tile are worth a look, in that order. A tile that is
 * cut from the size of UB is taken to fill it already. */
static void guess(struct promise *promise, const struct tiling *tiling, const struct move *move,
                  const struct effect *largest)
{
    if (tiling->asks_ub_size &&
        (move->values[0] > move->constants[0]->value) != (largest->tile > 1))
        return;
    promise->benefit = BENEFIT_UNKNOWN;
    promise->tile = largest->tile;
    if (fabs(fabs(log2(largest->tile)) - 1) < 0.25)
        promise->gain = BLIND_GAIN * (largest->tile > 1 ? 2 : 1);
}

bool could_be_ub_size(const struct chip *chip, double bytes)
{
    return bytes > (double)chip->ub_bytes * 2 / 3;
}

bool move_aim(struct move *move, int64_t value, const struct chip *chip)
{
    for (size_t i = 0; i < move->count; i++) {
        int64_t product = move->constants[i]->value * value;

        move->values[i] = product / move->constants[0]->value;
        bool is_ub_size = could_be_ub_size(chip, (double)move->values[i]) &&
                          move->values[i] <= chip->ub_bytes * 3;

        if (product % move->constants[0]->value ||
            move->values[i] < (move->constants[i]->name ? 1 : 2) ||
            move->values[i] > INT32_MAX / 2 || is_ub_size ||
            !constant_can_hold(move->constants[i], move->values[i]))
            return false;
    }
    return true;
}

/* Would one buffer get a fixed size that only some chips have room for? */
static bool sets_ub_size(const struct tiling *tiling, const struct effect *effect)
{
    for (guint i = 0; i < LENGTH(tiling->sizes); i++) {
        const struct size *size = AT(tiling->sizes, struct size, i);
        double ratio = *AT(effect->amounts, double, i);

        if (size->kind == SIZE_BUFFER && ratio > 1 &&
            could_be_ub_size(tiling->subject->chip, ratio * *AT(effect->before, double, i)) &&
            flow_constant(size->amount, &(int64_t){0}))
            return true;
    }
    return false;
}

/* Would it write a core count that no platform query holds down? */
static bool sets_core_count(const struct tiling *tiling, const struct move *move,
                            const struct effect *largest)
{
    if (largest->cores_after == largest->cores_before)
        return false;
    bool grows_with_it = (largest->cores_after > largest->cores_before) ==
                         (move->values[0] > move->constants[0]->value);

    return tiling->asks_core_count ? largest->cores_after > tiling->subject->chip->vector_cores
                                   : grows_with_it;
}

struct promise promise_of(const struct tiling *tiling, const struct move *move)
{
    const struct subject *subject = tiling->subject;
    struct effect effects[SCALE_COUNT]; /* the largest scale first */
    struct promise promise = {.tile = 1};
    size_t count = SCALE_COUNT;

    for (int i = 0; i < SCALE_COUNT; i++) {
        effect_measure(&effects[i], tiling, move,
                       exp2(SMALLEST_SCALE_LOG2 + 2 * (SCALE_COUNT - 1 - i)));
        promise.is_felt |= is_felt(&effects[i]);
        promise.is_seen |=
            effects[i].tile != 1 || effects[i].cores_after != effects[i].cores_before;
    }
    /* A unit of alignment acts on short lengths only, where it merely rounds. */
    for (size_t i = 0; i < move->count; i++)
        if (move->constants[i]->divides && fabs(log2(effects[0].tile)) < 0.05 &&
            effects[0].cores_after == effects[0].cores_before &&
            (!tiling->asks_core_count || move->constants[i]->value <= WIDEST_UNIT))
            count = 0;
    promise.is_broken =
        tiling->prober->steps_left <= 0 || sets_core_count(tiling, move, &effects[0]) ||
        sets_ub_size(tiling, &effects[0]) || effect_outgrows_room(&effects[0], tiling);
    if (subject->evidence_count && subject->evidence[0].sites)
        weigh(&promise, tiling, move, effects, count);
    else
        guess(&promise, tiling, move, &effects[0]);
    for (size_t i = 0; i < SCALE_COUNT; i++)
        effect_clear(&effects[i]);
    return promise;
}
