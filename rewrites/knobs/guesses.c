#include "rewrites/knobs/guesses.h"

#include "checkers/facts/ascendc.h"
#include "rewrites/support/footprint.h"
#include "rewrites/support/offer.h"

enum { MANY_TURNS = 8 };
/* A least length for a core that is far below this is tried as if it were this. */
enum { USUAL_LEAST_LENGTH = 1024 };
/* A tile that grows by less gains nothing. */
#define LEAST_GROWTH 1.2

static bool is_any_case(const struct evidence *evidence, const struct subject *subject)
{
    (void)evidence;
    (void)subject;
    return true;
}

/* The largest lengths that UB has room for, in the fullest and in the emptiest of the cases that
 * copy through a buffer of the constant's length. Both are 0 if there is no such case. */
struct room {
    int64_t least, most;
    bool is_cramped; /* such a case takes many turns, and has room for twice the length */
};

static struct room room_for(const struct subject *subject, const struct constant *constant)
{
    struct room room = {0};

    for (size_t i = 0; i < subject->evidence_count; i++)
        EACH (const struct buffer_stats, buffer, subject->evidence[i].buffers) {
            if (!(buffer->copied_in || buffer->copied_out) ||
                buffer->slot_bytes < constant->value || buffer->slot_bytes % constant->value ||
                buffer->slot_bytes / constant->value > (int64_t)sizeof(int64_t))
                continue;
            int64_t length = constant->value * (subject->chip->ub_bytes - UB_RESERVED_BYTES) /
                             MAX(subject->evidence[i].ub_peak_bytes, buffer->slot_bytes);

            room.least = room.least ? MIN(room.least, length) : length;
            room.most = MAX(room.most, length);
            room.is_cramped |= buffer->turns >= MANY_TURNS && length >= 2 * constant->value;
        }
    return room;
}

/* How likely it is to be a tile or a threshold: by its name, and by the buffers that the cases had.
 */
static int likeness(const struct subject *subject, const struct constant *constant)
{
    static const char *const words[] = {"tile",  "chunk", "loop",  "core", "factor",
                                        "split", "limit", "thres", "elem", "len"};
    bool is_named_so = false, sizes_a_buffer = room_for(subject, constant).most > 0;

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        is_named_so |= name_has(constant->name, words[i]);
    /* A repeat, a line and their kin are of this size too. */
    if (constant->value <= CHIP_GM_LINE_BYTES &&
        (constant->divides || name_has(constant->name, "byte") ||
         name_has(constant->name, "repeat")))
        return 2 * (is_named_so && sizes_a_buffer);
    return 2 * sizes_a_buffer + (is_named_so || constant->value > CHIP_GM_LINE_BYTES);
}

static bool outgrows_room(const struct tiling *tiling, const struct move *move)
{
    struct effect effect;

    effect_measure(&effect, tiling, move, 1);
    bool outgrows = effect_outgrows_room(&effect, tiling);

    effect_clear(&effect);
    return outgrows;
}

static void add_guess(GArray **options, const struct tiling *tiling,
                      const struct constant *constant, int64_t value)
{
    struct option option = {
        {{constant}, .count = 1},
        {.benefit = BENEFIT_UNSEEN, .tile = (double)value / (double)constant->value}};

    if (move_aim(&option.move, value, tiling->subject->chip) &&
        !move_narrows_shapes(&option.move, tiling) &&
        !(tiling->other_bytes && outgrows_room(tiling, &option.move)))
        APPEND(options, &option);
}

/* A tile doubles for as long as UB has room, and then fills it. One that fills it already stays,
 * unless it is a threshold too. Anything else gets its neighbours. */
static GArray *guesses_for(const struct tiling *tiling, const struct constant *constant)
{
    static const double factors[] = {2, 0.5, 4, 0.25};
    struct room room = room_for(tiling->subject, constant);
    int64_t old = constant->value,
            filling = room.least / constant_grain(constant) * constant_grain(constant);
    GArray *options = NULL;

    if (room.most < 2 * old && (double)filling < LEAST_GROWTH * (double)old) {
        for (size_t i = 0; i < G_N_ELEMENTS(factors) && (!room.most || constant->is_compared); i++)
            add_guess(&options, tiling, constant, (int64_t)((double)old * factors[i]));
        return options;
    }
    for (int64_t value = old; value <= room.most && value < old << MAX_DOUBLINGS; value *= 2) {
        if ((double)filling >= LEAST_GROWTH * (double)value && filling < 2 * value)
            add_guess(&options, tiling, constant, filling);
        if (2 * value <= room.most)
            add_guess(&options, tiling, constant, 2 * value);
    }
    add_guess(&options, tiling, constant, old / 2);
    return options;
}

/* The estimate may take one dtype's tile for that of all, and so see no room where a case has some.
 */
static bool is_misjudged(const GPtrArray *families, const struct subject *subject,
                         const struct constant *constant)
{
    for (guint i = 0; i < families->len; i++) {
        const struct move *move = &AT((GArray *)families->pdata[i], struct option, 0)->move;

        if (move->constants[0] == constant || move->constants[1] == constant)
            return false;
    }
    return room_for(subject, constant).is_cramped;
}

void guesses_add(GPtrArray *families, const struct tiling *tiling, const GArray *constants,
                 GPtrArray *seen)
{
    const struct subject *subject = tiling->subject;

    for (int wanted = 3; wanted > 0 && hopeful_case(subject, is_any_case); wanted--)
        EACH (const struct constant, constant, constants) {
            if (!constant_may_be_length(constant) || likeness(subject, constant) != wanted ||
                (g_ptr_array_find(seen, constant, NULL) &&
                 !is_misjudged(families, subject, constant)))
                continue;
            GArray *options = guesses_for(tiling, constant);

            if (options)
                g_ptr_array_add(families, options);
        }
}

/* Is the work divided by it to bound the cores, and does it leave the buffers of a long input
 * alone? */
static bool is_least_work(const struct tiling *tiling, const struct constant *constant)
{
    const struct move twice = {{constant}, {2 * constant->value}, 1};
    struct effect effect;
    bool takes_fewer = false;

    /* A unit of alignment bounds the cores too. */
    if (!tiling->asks_core_count || !constant_may_be_length(constant) ||
        (constant->value <= CHIP_GM_LINE_BYTES && !name_has(constant->name, "core")))
        return false;
    for (int parts = 2; parts <= CHIP_CORE_LIMIT && !takes_fewer; parts *= 2) {
        effect_measure(&effect, tiling, &twice, parts * (double)constant->value);
        takes_fewer = effect.cores_after < effect.cores_before;
        effect_clear(&effect);
    }
    effect_measure(&effect, tiling, &twice, INT32_MAX);
    takes_fewer &= effect.cores_after == effect.cores_before && effect.tile == 1;
    effect_clear(&effect);
    return takes_fewer;
}

static const struct evidence *case_that_wants(const struct subject *subject, enum benefit benefit)
{
    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct evidence *evidence = &subject->evidence[i];

        if (benefit == BENEFIT_MORE_CORES
                ? evidence->cores_busy < subject->chip->vector_cores
                : evidence->block_dim > 1 && evidence->core_us < evidence->launch_us)
            return evidence;
    }
    return NULL;
}

GArray *guesses_for_least_work(const struct tiling *tiling, const struct constant *constant)
{
    static const double factors[] = {2, 4, 0.5, 8, 0.25, 16};
    GArray *options = NULL;

    if (!tiling->subject->evidence_count || !is_least_work(tiling, constant))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        double value = factors[i] * (double)constant->value *
                       (double)MAX(USUAL_LEAST_LENGTH / constant->value, 1);
        enum benefit benefit =
            value > (double)constant->value ? BENEFIT_FEWER_CORES : BENEFIT_MORE_CORES;
        struct option option = {
            {{constant}, .count = 1},
            {.benefit = benefit, .evidence = case_that_wants(tiling->subject, benefit), .tile = 1}};

        if (option.promise.evidence && (int64_t)value != constant->value &&
            move_aim(&option.move, (int64_t)value, tiling->subject->chip) &&
            !move_narrows_shapes(&option.move, tiling))
            APPEND(&options, &option);
    }
    return options;
}
