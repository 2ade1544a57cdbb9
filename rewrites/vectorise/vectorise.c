/* Offers one idea for each kernel class, with all of its loops. The stages:
 *
 *     axes.c and what reader.h lists         a loop becomes actions on graphs of formulas (nest.h)
 *     legality.c                             whether its lanes may go in step
 *     cost.c, choose.c                       which loops of a nest become the lanes
 *     room.c                                 where the tiles fit
 *     writer.c, calls.c, moves.c             vector calls and their temporaries
 *     form.c, edits.c, tile_class.c          the edits */
#include "rewrites/vectorise/vectorise.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "rewrites/support/chips.h"
#include "rewrites/support/offer.h"
#include "rewrites/vectorise/form.h"

#include <inttypes.h>

enum { SHORTEST_TILE = 1024, LONGEST_TILE = 4096 };

struct vectorising {
    const struct subject *subject;
    GPtrArray *forms;
};

static void vectorising_free(void *data)
{
    struct vectorising *vectorising = data;

    g_ptr_array_unref(vectorising->forms);
    g_free(vectorising);
}

static struct plan make_plan(const struct subject *subject, const struct form *form, int64_t length)
{
    g_autoptr(GArray) places = NULL;
    double share = 0;

    EACH (const struct piece, piece, form->pieces) {
        strings_add(&places, internf("%d", piece->loop->line));
        share += loop_share(subject, piece->loop) +
                 (piece->unrolled ? loop_share(subject, piece->unrolled) : 0);
    }
    struct blank loops = WITH("loops", "%s:%s", form->room.owner->declaration->file->path,
                              strings_join(places, ", "));
    struct text change =
        parts_need_room(form->parts)
            ? SAY("rewrite.vectorise.change", loops, WITH("length", "%" PRId64, length),
                  WITH("ub", "%s", text_bytes((double)form_bytes(form, length))))
            : SAY("rewrite.vectorise.change_in_place", loops);

    if (form->least_length)
        change = SAY("rewrite.vectorise.change_short", WITH_TEXT("change", change),
                     WITH("least", "%" PRId64, form->least_length));
    if (form->parts & PART(PART_READY))
        change = SAY("rewrite.vectorise.change_full", WITH_TEXT("change", change));
    return (struct plan){
        .title = text_lookup("rewrite.vectorise.title"),
        .hypothesis = subject->evidence_count ? SAY("rewrite.vectorise.observed", loops,
                                                    WITH("share", "%.0f", 100 * MIN(share, 1)))
                                              : SAY("rewrite.vectorise.read", loops),
        .change = change,
        .risk = text_lookup(form->reorders_sums ? "rewrite.vectorise.risk_sums"
                                                : "rewrite.vectorise.risk"),
    };
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct vectorising *vectorising = idea->data;
    const struct form *form = vectorising->forms->pdata[values[0] - 1];

    *plan = make_plan(vectorising->subject, form, values[1]);
    return form_write(form, values[1], changes);
}

static bool fits(const struct form *form, int64_t length)
{
    GArray *changes = NULL;
    bool is_written = form_write(form, length, &changes);

    file_changes_free(&changes);
    return is_written;
}

static void add_form(GPtrArray *forms, struct form *form)
{
    bool is_wanted = form && fits(form, SHORTEST_TILE);

    for (guint i = 0; is_wanted && i < forms->len; i++)
        is_wanted = !forms_equal(forms->pdata[i], form);
    if (is_wanted)
        g_ptr_array_add(forms, form);
    else
        form_free(form);
}

/* The best guess; the same, but short loops stay scalar; and one without blocks, for long rows. */
static GPtrArray *forms_of(const struct subject *subject, const struct tile_room *room)
{
    GPtrArray *forms = g_ptr_array_new_with_free_func((GDestroyNotify)form_free);
    g_autoptr(GHashTable) guesses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct kernel kernel = {subject->source, subject, .guesses = guesses,
                            .names = tile_names_for(room->owner)};
    bool has_blocks = true;

    memories_read(&kernel.memories, subject->source);
    for (int with_blocks = 1; with_blocks >= 0 && has_blocks && kernel.names.object;
         with_blocks--) {
        /* The kernel's own copies, and other cores, are ordered only against the old accesses. */
        kernel.scalar_only =
            kernel.memories.written &
            (kernel_has_call(subject->source, CORE_WAITS) ? ANY_MEMORY : kernel.memories.copied);
        g_autoptr(GPtrArray) nests = choose_nests(&kernel, room, with_blocks);

        add_form(forms, form_new(&kernel, room, nests, false));
        if (with_blocks)
            add_form(forms, form_new(&kernel, room, nests, true));
        has_blocks = false;
        for (guint i = 0; i < nests->len; i++)
            has_blocks |= ((struct nest *)nests->pdata[i])->layout.inner_depth > 0;
    }
    memories_clear(&kernel.memories);
    return forms;
}

static void add_knobs(struct idea *idea, const GPtrArray *forms)
{
    const struct form *first = forms->pdata[0];
    const int64_t numbers[] = {1, 2, 3};
    int64_t length = fits(first, USUAL_TILE_LENGTH) ? USUAL_TILE_LENGTH : SHORTEST_TILE;
    int64_t lengths[] = {
        length, parts_need_room(first->parts) && fits(first, LONGEST_TILE) ? LONGEST_TILE : 0,
        parts_need_room(first->parts) && first->room.other_bytes ? SHORTEST_TILE : 0};

    idea_add_knob(idea, "form", numbers, forms->len);
    idea->knobs[0].reshapes = true;
    idea_add_knob(idea, "tile length", lengths, G_N_ELEMENTS(lengths));
}

static bool reaches_gm(const struct form *form)
{
    EACH (const struct piece, piece, form->pieces)
        if (loop_accesses_gm(piece->loop))
            return true;
    return false;
}

void vectorise_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    struct syntax_list classes = source_nodes(subject->source, SYNTAX_CLASS);
    g_autoptr(GArray) accesses = looped_accesses(subject->source);
    g_autoptr(GPtrArray) owners = g_ptr_array_new();

    (void)review;
    if (!chips_have_padded_copy(subject->source))
        return;
    /* What an earlier round has left scalar is meant to be. */
    for (size_t i = 0; i < classes.count; i++)
        if (g_strcmp0(classes.items[i]->name, TILE_CLASS_NAME) == 0)
            return;
    EACH (const struct looped_access, looped, accesses) {
        const struct symbol *owner = function_of(looped->loop)->symbol->owner;
        struct tile_room room;

        if (!owner || owner->kind != SYMBOL_CLASS || g_ptr_array_find(owners, owner, NULL))
            continue;
        g_ptr_array_add(owners, (void *)owner);
        g_autoptr(GPtrArray) forms = tile_room_of(&room, owner, subject->source, subject->chip)
                                         ? forms_of(subject, &room)
                                         : NULL;

        if (!forms || !forms->len)
            continue;
        struct vectorising vectorising = {subject, g_ptr_array_ref(forms)};
        struct idea idea = {
            .id = internf("vectorise:%s", owner->name),
            .rule = reaches_gm(forms->pdata[0]) ? "2.5" : "3.6",
            .second_rule = reaches_gm(forms->pdata[0]) ? "3.6" : NULL,
            .render = render,
            .data = g_memdup2(&vectorising, sizeof vectorising),
            .free_data = vectorising_free,
        };

        add_knobs(&idea, forms);
        idea_offer(ideas, &idea);
    }
}
