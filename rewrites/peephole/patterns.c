/* The ways to do without a vector call, given who reads its result. */
#include "rewrites/peephole/savings.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/spare_passes.h"
#include "rewrites/peephole/liveness.h"
#include "rewrites/support/algebra.h"

#include <math.h>

/* A call at one of its steps. */
struct site {
    const struct ub_map *map;
    const struct step *step;
    const struct syntax *call;
    const struct place *result;
    const GArray *readings;     /* of the result, all in the same frame */
    const struct reading *only; /* if there is one, which reads all of the result */
};

static size_t operand_of(const struct reading *reading)
{
    size_t index = 0;

    while (syntax_argument(reading->step->node, index) != reading->access->operand)
        index++;
    return index;
}

static const struct place *place_at(const struct ub_map *map, const struct step *step,
                                    size_t argument)
{
    const struct access *access = access_of(map, step, argument);

    return access && access->place.base && access->place.offset ? &access->place : NULL;
}

static bool are_same(const struct ub_map *map, const struct place *a, const struct place *b)
{
    return a && b && a->element == b->element && place_covers(map, a, b) && place_covers(map, b, a);
}

static bool are_apart(const struct ub_map *map, const struct place *a, const struct place *b)
{
    return a && b && !places_may_overlap(map, a, b);
}

/* May one call read `source` and write `result`? */
static bool go_together(const struct ub_map *map, const struct syntax *call,
                        const struct place *result, const struct place *source)
{
    return are_apart(map, result, source) ||
           (is_element_wise(call) && are_same(map, result, source));
}

/* Could `reader` itself work out that argument of the site's call? */
static bool is_at_hand(const struct site *site, size_t argument, const struct step *reader)
{
    const struct syntax *node = syntax_argument(site->call, argument);
    struct keeping keeping = {place_at(site->map, site->step, argument), .is_read_later = true};

    if (!access_of(site->map, site->step, argument))
        keeping.amount = amount_of(site->map->course, (struct expression){node, site->step->frame});
    if (!keeping.place && !keeping.amount)
        return next_call(site->call) == reader->node;
    return names_reach(node, reader->node) &&
           is_kept_between(site->map, site->step, reader, keeping);
}

static bool is_scalar_type(const struct place *place, const char *names)
{
    const struct variable *type = place->element;

    return type && !type->frame && !type->object && name_is_in(type->what, names);
}

/* Adding 0 turns -0 into 0, which a quotient or a look at the bits could tell. */
static bool may_tell_zeros_apart(const struct ub_map *map, const struct step *step)
{
    const struct place *result = place_at(map, step, 0);
    g_autoptr(GArray) readings = NULL;

    if (!result)
        return true;
    if (!is_api_call(step->node, "Adds") || is_scalar_type(result, "int16_t int32_t int") ||
        !map->may_see_sign_of_zero)
        return false;
    bool only_leaves = find_readings(map, step, result, &readings);

    EACH (const struct reading, reading, readings)
        only_leaves &= name_is_in(reading->step->node->name, "EnQue DataCopyPad");
    return !only_leaves;
}

/* From one place in UB to another. */
static bool is_move(const struct ub_map *map, const struct step *step)
{
    const struct access *to = access_of(map, step, 0);
    const struct place *from = place_at(map, step, 1);

    if (!to || !from || !(to->effects & EFFECT_FILLS))
        return false;
    if (is_api_call(step->node, "DataCopy"))
        return place_is_private(map, &to->place) && place_is_private(map, from);
    return is_moving_call(step->node) && !may_tell_zeros_apart(map, step);
}

static bool drop_fill(const struct site *site, struct saving *saving)
{
    if (!is_api_call(site->call, "Duplicate"))
        return false;
    EACH (const struct reading, reading, site->readings) {
        const struct syntax *reader = reading->step->node;
        size_t operand = operand_of(reading);
        const char *name = scalar_form_of(reader, operand);
        struct new_call call = call_like(reader, name);

        if (!name || !is_at_hand(site, 1, reading->step))
            return false;
        if (operand == 1)
            call.arguments[1] = call.arguments[operand = 2];
        call.arguments[operand] =
            (is_api_call(reader, "Sub") ? negated_scalar_of : scalar_of)(site->call, 1);
        if (is_api_call(reader, "Select")) {
            const struct syntax *mode = syntax_argument(reader, 4);

            call.arguments[4].text =
                internf("%.*sVSEL_TENSOR_SCALAR_MODE",
                        (int)(mode->end - mode->start - strlen(mode->name)), syntax_text(mode));
        }
        APPEND(&saving->calls, &call);
    }
    saving->kind = SAVING_FILL;
    return true;
}

/* By its type, or by a call that takes nothing else and is compiled whenever this one is. */
static bool is_float(const struct site *site)
{
    unsigned dtypes = type_dtypes(syntax_type(syntax_argument(site->call, 0)));

    if (dtypes && !(dtypes & (1U << OPTIM_INT16 | 1U << OPTIM_INT32)))
        return true;
    for (const struct syntax *block = site->call;
         (block = syntax_enclosing(block, SYNTAX_BLOCK));) {
        for (size_t i = 0; i < block->children.count; i++) {
            const struct syntax *call = block->children.items[i]->left;
            const GPtrArray *steps = is_api_call(call, "Abs Div Exp Ln Reciprocal Rsqrt Sqrt")
                                         ? course_steps_of(site->map->course, call)
                                         : NULL;

            for (guint j = 0; steps && j < steps->len; j++) {
                const struct place *place = place_at(site->map, steps->pdata[j], 0);

                if (place && place->element == site->result->element)
                    return true;
            }
        }
    }
    return false;
}

static bool drop_product(const struct site *site, struct saving *saving)
{
    if (!site->only || !is_api_call(site->call, "Muls"))
        return false;
    const struct step *sum = site->only->step;
    size_t operand = operand_of(site->only);

    if (!is_addend(sum->node, operand) || !is_at_hand(site, 1, sum))
        return false;
    const struct place *result = place_at(site->map, sum, 0);
    const struct place *factor = place_at(site->map, site->step, 1);
    bool is_difference = is_api_call(sum->node, "Sub");
    struct new_call call = call_like(sum->node, "Axpy");

    if (literal_number(syntax_argument(site->call, 2)) == -1 &&
        go_together(site->map, sum->node, result, factor)) {
        call = call_like(sum->node, is_difference ? "Add" : "Sub");
        call.arguments[1] = argument_at(sum->node, 3 - operand);
        call.arguments[2] = argument_at(site->call, 1);
    } else if (are_same(site->map, result, place_at(site->map, sum, 3 - operand)) &&
               are_apart(site->map, result, factor) && is_at_hand(site, 2, sum) && is_float(site)) {
        call.arguments[1] = argument_at(site->call, 1);
        call.arguments[2] = (is_difference ? negated_scalar_of : scalar_of)(site->call, 2);
    } else {
        return false;
    }
    APPEND(&saving->calls, &call);
    saving->kind = SAVING_PRODUCT;
    return true;
}

/* Scaling by a power of two is exact, unless it leaves the range that the other factor would have
 * brought it back to. In half, the product of two such factors is itself often out of range. */
static bool scale_alike(const struct site *site, double a, double b)
{
    int exponent = 0;

    return is_scalar_type(site->result, "float") && (fabs(a) >= 1) == (fabs(b) >= 1) &&
           (fabs(frexp(a, &exponent)) == 0.5 || fabs(frexp(b, &exponent)) == 0.5) &&
           isnormal((float)(a * b));
}

static bool join_factors(const struct site *site, struct saving *saving)
{
    if (!site->only || !is_api_call(site->call, "Muls") ||
        !is_api_call(site->only->step->node, "Muls"))
        return false;
    const struct step *step = site->only->step;
    const struct syntax *first = syntax_argument(site->call, 2);
    const struct syntax *second = syntax_argument(step->node, 2);
    struct new_call call = call_like(step->node, NULL);

    if (!is_at_hand(site, 1, step) || !is_at_hand(site, 2, step) ||
        !go_together(site->map, step->node, place_at(site->map, step, 0),
                     place_at(site->map, site->step, 1)))
        return false;
    call.arguments[1] = argument_at(site->call, 1);
    if (literal_number(first) == -1)
        call.arguments[2] = negated_scalar_of(step->node, 2);
    else if (literal_number(second) == -1)
        call.arguments[2] = negated_scalar_of(site->call, 2);
    else if (scale_alike(site, literal_number(first), literal_number(second)) &&
             name_is_in(syntax_type(first).name, "float") &&
             name_is_in(syntax_type(second).name, "float"))
        call.arguments[2] = (struct argument){
            internf("%s * %s", syntax_operand_text(first), syntax_operand_text(second)),
            {first, second}};
    else
        return false;
    APPEND(&saving->calls, &call);
    saving->kind = SAVING_FACTORS;
    return true;
}

/* The readers of a copy read the original. */
static bool read_original(const struct site *site, struct saving *saving)
{
    if (!is_move(site->map, site->step))
        return false;
    const struct place *original = place_at(site->map, site->step, 1);
    struct new_call *last = NULL;

    EACH (const struct reading, reading, site->readings) {
        const struct step *reader = reading->step;
        const struct access *result = access_of(site->map, reader, 0);
        struct new_call call = call_like(reader->node, NULL);

        if (!result || result == reading->access || is_api_call(reader->node, "DataCopy") ||
            name_has(reader->node->name, "Reduce") || !is_at_hand(site, 1, reader) ||
            !go_together(site->map, reader->node, &result->place, original))
            return false;
        /* Both operands of a square are readings. */
        if (!last || last->old != reader->node)
            last = APPEND(&saving->calls, &call);
        last->arguments[operand_of(reading)] = argument_at(site->call, 1);
    }
    saving->kind = SAVING_MOVE;
    return true;
}

/* A result that is only moved is written where it is wanted. */
static bool write_in_place(const struct site *site, struct saving *saving)
{
    if (!site->only || is_api_call(site->call, "DataCopy") || !is_move(site->map, site->only->step))
        return false;
    const struct step *move = site->only->step;
    const struct place *wanted = place_at(site->map, move, 0);
    struct new_call call = call_like(site->call, NULL);

    for (size_t i = 1; i < call.count; i++) {
        const struct access *source = access_of(site->map, site->step, i);

        if (!wanted || !is_at_hand(site, i, move) ||
            (source && !go_together(site->map, site->call, wanted, &source->place)))
            return false;
    }
    call.arguments[0] = argument_at(move->node, 0);
    if (next_call(site->call) == move->node &&
        is_kept_between(site->map, site->step, move,
                        (struct keeping){wanted, .is_read_later = true}))
        saving->spare = move->node;
    else
        call.old = move->node;
    APPEND(&saving->calls, &call);
    saving->kind = SAVING_MOVE;
    return true;
}

/* Does it read only what the site wrote, with a count and as the same type? */
static bool reads_result(const struct site *site, const struct reading *reading)
{
    const struct syntax *reader = reading->step->node;
    const struct place *place = &reading->access->place;

    return reading->step->frame == site->step->frame && reading->step != site->step &&
           !reader->receiver && is_plain_statement(reader) &&
           place->element == site->result->element &&
           places_start_alike(site->map, site->result, place) &&
           place_covers(site->map, site->result, place) &&
           is_kept_between(site->map, site->step, reading->step,
                           (struct keeping){.place = site->result});
}

static bool has_twice(const GArray *calls)
{
    EACH (const struct new_call, call, calls)
        for (const struct new_call *other = call + 1; other != array_end(calls); other++)
            if (other->old == call->old)
                return true;
    return false;
}

static bool can_be_written(const struct saving *saving)
{
    EACH (const struct new_call, call, saving->calls)
        if (!call_text(call))
            return false;
    return !has_twice(saving->calls) && saving->spare->parent->parent->children.count > 1;
}

bool saving_at(const struct ub_map *map, const struct step *step, struct saving *saving)
{
    static bool (*const ways[])(const struct site *, struct saving *) = {
        drop_fill, read_original, drop_product, join_factors, write_in_place};
    g_autoptr(GArray) readings = NULL;
    struct site site = {map, step, step->node, .result = place_at(map, step, 0)};

    *saving = (struct saving){SAVING_IDENTITY, .spare = step->node};
    if (!site.result || !site.result->element || !(access_of(map, step, 0)->effects & EFFECT_FILLS))
        return false;
    if (is_move(map, step) && are_same(map, site.result, place_at(map, step, 1)))
        return !map->sets_mask && can_be_written(saving);
    if (!find_readings(map, step, site.result, &readings))
        return false;
    saving->kind = SAVING_UNREAD;
    if (!readings)
        return !map->sets_mask && !is_api_call(site.call, "DataCopy") && can_be_written(saving);
    site.readings = readings;
    EACH (const struct reading, reading, readings) {
        if (!reads_result(&site, reading))
            return false;
        if (readings->len == 1 && place_covers(map, &reading->access->place, site.result))
            site.only = reading;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        if (ways[i](&site, saving) && can_be_written(saving))
            return true;
        g_clear_pointer(&saving->calls, g_array_unref);
        saving->spare = step->node;
    }
    return false;
}
