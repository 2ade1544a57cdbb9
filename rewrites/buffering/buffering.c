/* Gives two slots to the queues that data streams through, and makes room for them. */
#include "rewrites/buffering/buffering.h"

#include "checkers/facts/buffers.h"
#include "checkers/source/conditionals.h"
#include "rewrites/buffering/pace.h"
#include "rewrites/buffering/pipe_times.h"
#include "rewrites/buffering/room.h"
#include "rewrites/buffering/unused.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/style.h"

#include <inttypes.h>

struct doubling {
    const struct subject *subject;
    const struct evidence *slowest; /* NULL in a static review */
    GArray *arenas;
    GArray *rooms;     /* struct room */
    GPtrArray *paces;  /* that the knob divides */
    GPtrArray *unused; /* InitBuffer calls that go */
};

static void doubling_free(void *data)
{
    struct doubling *doubling = data;

    arenas_free(doubling->arenas);
    g_clear_pointer(&doubling->rooms, g_array_unref);
    g_ptr_array_unref(doubling->paces);
    g_ptr_array_unref(doubling->unused);
    g_free(doubling);
}

static bool pipes_take_turns(const struct evidence *evidence, const struct subject *subject)
{
    bool repeats = false;
    EACH (const struct buffer_stats, buffer, evidence->buffers)
        repeats |=
            buffer->slots == 1 && buffer->turns > 1 && (buffer->copied_in || buffer->copied_out);
    return repeats && !(evidence->core_us < 1.1 * busiest_pipe_us(subject->chip, evidence));
}

static bool is_sure(const struct room *room, int64_t divisor)
{
    return room->divisor && room->divisor <= divisor;
}

/* The constant that all the streams take their slots from, if changing it changes nothing else but
 * the depth of queues and, with `budgets`, those. One that also divides a tile must stay. */
static const struct symbol *own_constant(const GPtrArray *streams, const GPtrArray *budgets)
{
    const struct symbol *constant = syntax_uncast(ub_buffer_of(streams->pdata[0]).slots)->symbol;
    guint count = 0;

    if (!constant || LENGTH(constant->definitions) != 1 ||
        AT(constant->definitions, struct definition, 0)->kind != DEFINITION_INITIAL ||
        name_has(constant->name, "single") || name_has(constant->name, "one") ||
        name_has(constant->name, "no_") ||
        source_skips_word(constant->declaration->file->model, constant->name))
        return NULL;
    for (size_t i = 0; i < constant->uses.count; i++) {
        const struct syntax *use = constant->uses.items[i];
        const struct syntax *call = syntax_enclosing(use, SYNTAX_CALL);

        if (g_ptr_array_find((GPtrArray *)streams, call, NULL) &&
            syntax_uncast(ub_buffer_of(call).slots) == use)
            count++;
        else if (syntax_type(syntax_enclosing(use, SYNTAX_TYPE)).kind != TYPE_QUEUE &&
                 (syntax_is_kernel(use) || !budgets || !paces_count(budgets, constant)))
            return NULL;
    }
    return count == streams->len ? constant : NULL;
}

static const char *two_slots(struct patch *patch, const GPtrArray *streams)
{
    const struct syntax *first = streams->pdata[0], *last = streams->pdata[streams->len - 1];

    if (ub_buffer_of(first).slots->kind == SYNTAX_LITERAL ||
        function_of(first) != function_of(last))
        return "2";
    return patch_add_constant(patch, first, "stream buffer num", 2,
                              "One buffer is copied while the other is computed on.");
}

/* Returns the constant that it set to 2, or NULL. */
static const struct symbol *write_sure(struct patch *patch, const GPtrArray *streams,
                                       const GPtrArray *budgets)
{
    const struct symbol *constant = own_constant(streams, budgets);
    const char *slots = constant ? NULL : two_slots(patch, streams);

    if (constant)
        patch_replace(patch, constant->declaration->right, "2");
    for (guint i = 0; !constant && i < streams->len; i++)
        patch_replace(patch, ub_buffer_of(streams->pdata[i]).slots, slots);
    return constant;
}

/* Each is declared in a block of its own, so all tests can use the same names. */
static const char *local_name(struct patch *patch, GHashTable *names, const char *wanted)
{
    if (!g_hash_table_contains(names, wanted))
        g_hash_table_insert(names, (void *)wanted,
                            (void *)edit_fresh_name(patch_edits(patch), wanted));
    return g_hash_table_lookup(names, wanted);
}

static void write_test(struct patch *patch, const struct room *room, GHashTable *names)
{
    const struct source_file *file = room->place->file;
    const struct byte_test *test = &room->test;
    const char *slots = local_name(patch, names, style_variable(file, "buffer num"));

    if (slots != style_variable(file, "buffer num"))
        slots = local_name(patch, names, style_variable(file, "stream buffer num"));

    const char *limit =
        local_name(patch, names,
                   style_constant(file, test->is_length ? "max double buffer length"
                                                        : "max double buffer bytes"));
    const char *value = test->is_length
                            ? test->value
                            : local_name(patch, names, style_variable(file, "double buffer bytes"));

    patch_insert_before(
        patch, room->place,
        internf("%s\nconstexpr uint32_t %s = %" PRId64 ";\n%suint8_t %s = %s <= %s ? 2 : 1;",
                style_comment(file, "Two buffers in each queue, where UB has room for them."),
                limit, test->most,
                test->is_length ? "" : internf("uint64_t %s =%s;\n", value, test->value), slots,
                value, limit));
    for (guint i = 0; i < room->arena->streams->len; i++)
        patch_replace(patch, ub_buffer_of(room->arena->streams->pdata[i]).slots, slots);
}

static struct text hypothesis_of(const struct doubling *doubling, struct blank queues)
{
    const struct evidence *slowest = doubling->slowest;

    if (!slowest)
        return SAY("rewrite.buffering.read", queues);
    return SAY("rewrite.buffering.observed", queues,
               WITH("busy", "%.0f",
                    100 * busiest_pipe_us(doubling->subject->chip, slowest) / slowest->core_us));
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    static const struct text space = {{" ", ""}};
    const struct doubling *doubling = idea->data;
    int64_t divisor = idea->knob_count ? values[0] : 1;
    g_autoptr(Patch) patch = patch_new(doubling->subject->source);
    g_autoptr(GPtrArray) sure = g_ptr_array_new();
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) names = NULL;

    EACH (const struct room, room, doubling->rooms) {
        if (is_sure(room, divisor))
            g_ptr_array_extend(sure, room->arena->streams, NULL, NULL);
        else if (room->test.value)
            write_test(patch, room, locals);
        else
            continue;
        for (guint i = 0; i < room->arena->streams->len; i++)
            strings_add_once(&names, ub_buffer_of(room->arena->streams->pdata[i]).symbol->name);
    }
    if (!names)
        return false;

    struct blank queues = WITH("queues", "%s", strings_join(names, ", "));
    const struct symbol *constant =
        sure->len ? write_sure(patch, sure, divisor == 2 ? doubling->paces : NULL) : NULL;
    struct text change = SAY(g_hash_table_size(locals) ? "rewrite.buffering.change_tested"
                                                       : "rewrite.buffering.change",
                             queues);

    if (divisor > 1) {
        paces_divide(patch, doubling->paces, divisor, constant);
        change = text_join(change, space,
                           SAY("rewrite.buffering.shorter", WITH("divisor", "%" PRId64, divisor)));
    }
    if (doubling->unused->len)
        change = text_join(change, space,
                           SAY("rewrite.unused.change",
                               WITH("buffers", "%s", give_back(patch, doubling->unused))));
    *plan = (struct plan){text_lookup("rewrite.buffering.title"), hypothesis_of(doubling, queues),
                          change, text_lookup("rewrite.buffering.risk")};
    return patch_finish(patch, changes);
}

/* Did some case leave room for the second slots, with its tiles as they are? */
static bool had_room(const struct doubling *doubling, const struct room *room)
{
    for (size_t i = 0; i < doubling->subject->evidence_count; i++) {
        const struct evidence *evidence = &doubling->subject->evidence[i];
        int64_t bytes = evidence->ub_peak_bytes;
        bool has_turned = false;

        for (guint j = 0; j < room->arena->calls->len; j++) {
            const struct syntax *call = room->arena->calls->pdata[j];
            const struct buffer_stats *stats = buffer_stats_of(evidence, call);

            if (stats && g_ptr_array_find(room->arena->streams, call, NULL)) {
                bytes += stats->slot_bytes;
                has_turned |= stats->turns > 1;
            } else if (stats && g_ptr_array_find(doubling->unused, call, NULL)) {
                bytes -= stats->slots * stats->slot_bytes;
            }
        }
        if (has_turned && bytes <= room->limit)
            return true;
    }
    return !doubling->subject->evidence_count;
}

/* Would any queue get a second slot? */
static bool is_of_use(const struct doubling *doubling, int64_t divisor)
{
    for (guint i = 0; i < doubling->paces->len; i++)
        if (divisor > 1 && !pace_can_divide(doubling->paces->pdata[i], divisor))
            return false;
    EACH (const struct room, room, doubling->rooms)
        if (is_sure(room, divisor) ||
            (room->test.value && (divisor > 1 || had_room(doubling, room))))
            return true;
    return false;
}

static void add_divisor_knob(struct idea *idea, const struct doubling *doubling)
{
    int64_t least = 2;

    EACH (const struct room, room, doubling->rooms)
        least = MAX(least, room->divisor);

    /* Tiles that have shown to leave room are best left as they are. */
    int64_t divisors[] = {doubling->slowest ? 1 : least, least, 2 * least, 1};

    for (size_t i = 0; i < G_N_ELEMENTS(divisors); i++)
        divisors[i] = is_of_use(doubling, divisors[i]) ? divisors[i] : 0;
    idea_add_knob(idea, "tile divisor", divisors, G_N_ELEMENTS(divisors));
    idea->knobs[0].reshapes = true;
}

void buffering_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    const struct evidence *slowest = hopeful_case(subject, pipes_take_turns);
    GArray *arenas = slowest || !subject->evidence_count ? arenas_of(subject) : NULL;

    (void)review;
    if (!arenas)
        return;

    struct doubling *doubling = g_new(struct doubling, 1);
    struct idea idea = {.id = "double-buffer",
                        .rule = "5.2",
                        .render = render,
                        .data = doubling,
                        .free_data = doubling_free};
    g_autoptr(GPtrArray) doubled = g_ptr_array_new();

    *doubling =
        (struct doubling){subject, slowest, arenas, NULL, g_ptr_array_new(), g_ptr_array_new()};
    EACH (const struct arena, arena, arenas)
        g_ptr_array_extend(doubled, arena->streams, NULL, NULL);
    EACH (const struct arena, arena, arenas) {
        struct room room =
            room_of(arena, doubled, subject->chip, doubling->paces, doubling->unused);

        APPEND(&doubling->rooms, &room);
    }
    if (doubling->paces->len)
        add_divisor_knob(&idea, doubling);
    if (doubling->paces->len || is_of_use(doubling, 1))
        idea_offer(ideas, &idea);
    else
        idea_clear(&idea);
}
