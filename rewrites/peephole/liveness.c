/* Walks a course forwards from a write, and backwards from a read. */
#include "rewrites/peephole/liveness.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/syncs.h"

enum { MAX_READINGS = 16 };

/* The state of a walk. */
enum { IS_MOVED = 1, IS_FREED = 2, STATE_COUNT = 4 };

struct walk {
    GHashTable *seen;
    GArray *waiting; /* guint: a step's index and a state */
};
typedef struct walk Walk; /* for g_auto */

static void walk_clear(struct walk *walk)
{
    g_hash_table_unref(walk->seen);
    g_array_unref(walk->waiting);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

static void walk_on(struct walk *walk, const GSList *steps, guint state)
{
    for (; steps; steps = steps->next) {
        guint key = ((const struct step *)steps->data)->index * STATE_COUNT + state;

        if (g_hash_table_add(walk->seen, GUINT_TO_POINTER(key + 1)))
            g_array_append_val(walk->waiting, key);
    }
}

static struct walk walk_from(const GSList *steps)
{
    struct walk walk = {g_hash_table_new(NULL, NULL), g_array_new(false, false, sizeof(guint))};

    walk_on(&walk, steps, 0);
    return walk;
}

/* The steps come nearest first. NULL after the last. */
static const struct step *walk_step(const struct ub_map *map, const struct walk *walk, guint turn)
{
    return turn < walk->waiting->len
               ? map->course->steps->pdata[*AT(walk->waiting, guint, turn) / STATE_COUNT]
               : NULL;
}

bool is_vector_barrier(const struct syntax *call)
{
    enum pipe pipe = PIPE_COUNT;

    return barrier_pipe(call, &pipe) && pipe == PIPE_VECTOR;
}

/* May it use the place in a way that its accesses do not show? */
static bool hides_access(const struct ub_map *map, const struct step *step,
                         const struct place *place)
{
    if (step->kind == STEP_JOIN || step->kind == STEP_HIDDEN)
        return step->kind == STEP_HIDDEN;
    return !place_is_private(map, place) && !is_vector_barrier(step->node) &&
           !is_element_wise(step->node);
}

static bool fills(const struct ub_map *map, const struct step *step, const struct place *place)
{
    EACH (const struct access, access, accesses_of(map, step))
        if (access->effects & EFFECT_FILLS && place_covers(map, &access->place, place))
            return true;
    return false;
}

/* Is there a way from `writer` to `reader` on which nothing else fills what that reads? */
static bool is_exposed_to(const struct ub_map *map, struct reading reading,
                          const struct step *writer, const struct place *written)
{
    const struct place *place = &reading.access->place;
    g_auto(Walk) walk = walk_from(reading.step->previous);
    const struct step *step = NULL;

    for (guint turn = 0; (step = walk_step(map, &walk, turn)); turn++) {
        guint state = *AT(walk.waiting, guint, turn) % STATE_COUNT;

        if (step_moves(step, place) ||
            (step == writer && (state & IS_MOVED || places_may_overlap(map, written, place))))
            return true;
        if (!fills(map, step, place))
            walk_on(&walk, step->previous, state | (step_moves(step, written) ? IS_MOVED : 0));
    }
    return false;
}

static void add_reading(GArray **readings, struct reading reading)
{
    EACH (const struct reading, known, *readings)
        if (known->access == reading.access)
            return;
    APPEND(readings, &reading);
}

bool find_readings(const struct ub_map *map, const struct step *writer, const struct place *place,
                   GArray **readings)
{
    g_auto(Walk) walk = walk_from(writer->next);
    const struct step *step = NULL;
    bool is_taken_again = false;

    for (guint turn = 0; (step = walk_step(map, &walk, turn)); turn++) {
        guint state = *AT(walk.waiting, guint, turn) % STATE_COUNT;
        bool is_gone = !(state & IS_MOVED) && fills(map, step, place);

        if (hides_access(map, step, place) || LENGTH(*readings) > MAX_READINGS)
            return false;
        EACH (const struct access, access, accesses_of(map, step)) {
            if (!(state & IS_MOVED ? places_share_buffer : places_may_overlap)(map, place,
                                                                               &access->place))
                continue;
            if (access->effects & EFFECT_READS &&
                is_exposed_to(map, (struct reading){step, access}, writer, place))
                add_reading(readings, (struct reading){step, access});
            /* What a freed slot holds counts only until the queue hands out the next. */
            if (access->effects & EFFECT_FREES && !(state & IS_MOVED) && place->base &&
                access->place.base == place->base)
                state |= IS_FREED;
            if (access->effects & EFFECT_TAKES && state & IS_FREED)
                is_gone = is_taken_again = true;
        }
        if (!is_gone)
            walk_on(&walk, step->next, state | (step_moves(step, place) ? IS_MOVED : 0));
    }
    /* Unless nothing has read it: then it was meant for those who take the slot later. */
    return *readings || !is_taken_again;
}

static bool has_effect_on(const struct ub_map *map, const struct step *step,
                          const struct place *place, unsigned effects)
{
    EACH (const struct access, access, accesses_of(map, step))
        if (access->effects & effects && places_may_overlap(map, place, &access->place))
            return true;
    return false;
}

bool step_may_write(const struct ub_map *map, const struct step *step, const struct place *place)
{
    return hides_access(map, step, place) || has_effect_on(map, step, place, EFFECT_WRITES);
}

/* Flags, wider barriers and whatever else takes no tensor may tell another pipe to go ahead. So may
 * any queue, for memory that has no queue of its own. */
static bool may_release(const struct ub_map *map, const struct step *step,
                        const struct place *place)
{
    bool is_slot = place->base && !place->base->symbol;

    EACH (const struct access, access, is_slot ? NULL : accesses_of(map, step))
        if (access->effects & (EFFECT_FREES | EFFECT_HANDS_OVER))
            return true;
    return has_effect_on(map, step, place, EFFECT_FREES | EFFECT_HANDS_OVER) ||
           (step->kind == STEP_CALL && step->node->parent->kind == SYNTAX_STATEMENT &&
            !accesses_of(map, step) && !is_vector_barrier(step->node));
}

bool is_kept_between(const struct ub_map *map, const struct step *from, const struct step *to,
                     struct keeping keeping)
{
    g_auto(Walk) walk = walk_from(to->previous);
    const struct place *place = keeping.place;
    const struct step *step = NULL;

    for (guint turn = 0; (step = walk_step(map, &walk, turn)); turn++) {
        if (step == from)
            continue;
        if (!step->previous || step_changes(step, keeping.amount) ||
            (place && (step_moves(step, place) || step_may_write(map, step, place) ||
                       (keeping.is_read_later && may_release(map, step, place)))))
            return false;
        walk_on(&walk, step->previous, 0);
    }
    return to->previous;
}
