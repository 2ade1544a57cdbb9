#include "checkers/stages/buffers/streams.h"

#include "checkers/facts/cube.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/values.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/facts/workload.h"
#include "checkers/source/flow.h"
#include "checkers/stages/checks.h"

enum { MAX_NESTING = 4 };

/* What a loop gives the pipes to do. */
struct work {
    struct loop_turn turn;
    int bulk_calls;
    bool is_tile_loop, is_elementwise, computes, reads_back;
};

struct survey {
    GArray *copies;
    GHashTable *works; /* by loop: many copies share one */
    int most_calls;    /* of any loop over tiles */
};

static void work_free(void *work)
{
    turn_clear(&((struct work *)work)->turn);
    g_free(work);
}

bool is_computation(const struct syntax *call)
{
    return is_bulk_call(call) && !is_api_call(call, "DataCopy DataCopyPad Duplicate");
}

static bool computes_in_loops(const struct source_model *source)
{
    g_autoptr(GPtrArray) calls = kernel_calls(source, NULL);

    for (guint i = 0; i < calls->len; i++)
        if (is_computation(calls->pdata[i]) && syntax_repeating_loop(calls->pdata[i]))
            return true;
    return false;
}

static void measure(struct work *work, const GArray *copies)
{
    bool loads = false, stores = false;
    struct element_access access;

    EACH (const struct gm_copy, copy, copies)
        if (turn_contains(&work->turn, copy->call))
            *(copy->is_load ? &loads : &stores) = true;
    for (guint i = 0; loads && i < work->turn.calls->len; i++) {
        const struct syntax *call = work->turn.calls->pdata[i];

        if (element_access_of(call, &access)) {
            work->reads_back = work->reads_back || (!access.is_global && !access.is_write);
        } else if (is_bulk_call(call)) {
            work->bulk_calls++;
            work->computes = work->computes || is_computation(call);
        }
    }
    work->is_tile_loop = loads && (work->computes || stores) && loop_may_repeat(work->turn.loop);
    work->is_elementwise = work->is_tile_loop && has_element_loop(work->turn.loop);
}

static const struct work *work_of(struct survey *survey, const struct syntax *loop)
{
    struct work *work = g_hash_table_lookup(survey->works, loop);

    if (work)
        return work;
    work = g_memdup2(&(struct work){.turn = turn_of(loop)}, sizeof *work);
    g_hash_table_insert(survey->works, (void *)loop, work);
    measure(work, survey->copies);
    return work;
}

static bool keeps_place(const struct loop_turn *turn, const struct gm_copy *copy,
                        const GArray *copies)
{
    EACH (const struct gm_copy, other, copies)
        if (other->is_load == copy->is_load && turn_contains(turn, other->call) &&
            syntax_base_symbol(other->global) == syntax_base_symbol(copy->global) &&
            !syntax_equal(other->local, copy->local))
            return false;
    return !turn_changes(turn, copy->local);
}

/* Passes over the inner loops that only gather a tile's rows, or scatter them. */
static bool find_loop(struct tile_stream *stream, struct survey *survey)
{
    const struct syntax *loop = syntax_repeating_loop(stream->copy.call);

    for (int depth = 0; loop && depth < MAX_NESTING; depth++, loop = syntax_repeating_loop(loop)) {
        const struct work *work = work_of(survey, loop);

        if (!work->is_tile_loop)
            continue;
        survey->most_calls = MAX(survey->most_calls, work->bulk_calls);
        if (work->is_elementwise || !turn_changes(&work->turn, stream->copy.global))
            return false;
        stream->loop = loop;
        stream->bulk_calls = work->bulk_calls;
        stream->computes = work->computes;
        stream->reads_back = work->reads_back;
        stream->keeps_place = keeps_place(&work->turn, &stream->copy, survey->copies);
        return true;
    }
    return false;
}

static bool derives_from(const struct symbol *derived, const struct symbol *base, int depth)
{
    if (!derived || derived == base || derived->kind != SYMBOL_CLASS || depth > MAX_NESTING)
        return derived == base;
    for (size_t i = 0; i < derived->declaration->arguments.count; i++)
        if (derives_from(derived->declaration->arguments.items[i]->symbol, base, depth + 1))
            return true;
    return false;
}

static const struct symbol *class_of(const struct syntax *node)
{
    const struct syntax *function = function_of(node);

    return function && function->symbol ? function->symbol->owner : NULL;
}

/* Two classes that inherit one queue each set it up for themselves. */
static bool is_set_up_by_sibling(const struct tile_stream *stream, const struct syntax *init)
{
    const struct symbol *user = class_of(stream->loop), *maker = class_of(init);

    return user && maker && derives_from(user, stream->buffer->owner, 0) &&
           derives_from(maker, stream->buffer->owner, 0) && !derives_from(user, maker, 0) &&
           !derives_from(maker, user, 0);
}

/* Where each mode of a kernel sets the queue up, the size tells which is the loop's. */
static bool is_sized_for(const struct tile_stream *stream, const struct syntax *init)
{
    EACH_NODE (node, ub_buffer_of(init).bytes)
        if (node->kind == SYNTAX_NAME && node->symbol && !node->symbol->type.is_const &&
            flow_from_symbol(gm_copy_length(&stream->copy), node->symbol))
            return true;
    return false;
}

static void find_buffer(struct tile_stream *stream, const GArray *buffers)
{
    stream->buffer = tensor_buffer(stream->copy.local);
    EACH (const struct ub_buffer, buffer, buffers) {
        int64_t slots = 0;

        if (!buffer->symbol || buffer->symbol != stream->buffer)
            continue;
        if (!flow_constant(buffer->slots, &slots) || (stream->init && slots != stream->slots))
            slots = 0;
        stream->slots = slots;
        if (!stream->init || is_set_up_by_sibling(stream, stream->init) ||
            (function_of(stream->init) == function_of(buffer->call) &&
             !is_sized_for(stream, stream->init) && is_sized_for(stream, buffer->call)))
            stream->init = buffer->call;
    }
}

bool copy_moves_a_tile(const struct gm_copy *copy)
{
    const struct syntax *length = syntax_argument(flow_origin(syntax_argument(copy->call, 2)), 1);
    int64_t bytes = gm_copy_fixed_bytes(copy);

    if (bytes)
        return bytes >= LEAST_TILE_BYTES;
    return !gm_copy_is_one_burst(copy) || !syntax_is(syntax_uncast(length), SYNTAX_SIZEOF, NULL);
}

/* A tile that is put together from rows of a block or two. A last tile may differ. */
static bool gathers_short_rows(const struct tile_stream *stream)
{
    const struct syntax *count = origin_of(stream->copy.count);
    int64_t bytes = gm_copy_most_bytes(&stream->copy);

    if (syntax_is(count, SYNTAX_CONDITIONAL, NULL)) {
        double usual = fmax(constant_of(count->left), constant_of(count->right));

        if (usual < LEAST_TILE_BYTES)
            bytes = (int64_t)usual * tensor_smallest_element(stream->copy.global);
    }
    return bytes > 0 && bytes < LEAST_TILE_BYTES &&
           syntax_repeating_loop(stream->copy.call) != stream->loop;
}

static bool holds_indices(const struct syntax *tensor)
{
    const unsigned wide =
        1U << OPTIM_INT32 | 1U << OPTIM_UINT32 | 1U << OPTIM_INT64 | 1U << OPTIM_UINT64;
    unsigned dtypes = type_dtypes(syntax_type(tensor));

    return dtypes && !(dtypes & ~wide);
}

/* The loop moves only indices, in a kernel that moves its data elsewhere. */
static bool prepares_indices(const struct work *work, const GArray *copies)
{
    bool has_data = false;

    EACH (const struct gm_copy, copy, copies) {
        if (holds_indices(copy->global))
            continue;
        if (turn_contains(&work->turn, copy->call))
            return false;
        has_data = true;
    }
    return has_data;
}

/* A scalar loop over data, unlike a look-up among indices, outweighs the tiles beside it. */
static bool works_on_elements(const struct syntax *loop)
{
    g_autoptr(GArray) accesses = loop_accesses(loop);

    EACH (const struct element_access, access, accesses)
        if (syntax_type(syntax_type(access->tensor).element).kind == TYPE_FLOAT &&
            element_loop_around(access->node))
            return true;
    return false;
}

static void mark_side_loops(GArray *streams, struct survey *survey,
                            const struct source_model *source)
{
    bool has_cube = uses_cube(source);
    bool computes = computes_in_loops(source);

    EACH (struct tile_stream, stream, streams) {
        const struct work *work = work_of(survey, stream->loop);

        stream->is_aside =
            has_cube || (computes && !work->computes) || 2 * work->bulk_calls < survey->most_calls;
        EACH (const struct tile_stream, other, streams)
            stream->is_aside |= other->loop == stream->loop
                                    ? other->copy.is_load && gathers_short_rows(other)
                                    : turn_contains(&work->turn, other->loop);
        stream->is_aside = stream->is_aside || prepares_indices(work, survey->copies) ||
                           works_on_elements(syntax_repeating_loop(stream->loop)) ||
                           (stream->init && is_set_up_by_sibling(stream, stream->init));
    }
}

static int compare_streams(const void *left, const void *right)
{
    const struct tile_stream *a = left, *b = right;

    return a->bulk_calls != b->bulk_calls ? b->bulk_calls - a->bulk_calls
                                          : b->copy.is_load - a->copy.is_load;
}

GArray *tile_streams(const struct subject *subject)
{
    g_autoptr(GArray) copies = gm_copies(subject);
    g_autoptr(GArray) buffers = ub_buffers(subject->source);
    g_autoptr(GHashTable) works = g_hash_table_new_full(NULL, NULL, NULL, work_free);
    struct survey survey = {copies, works, 0};
    GArray *streams = NULL;

    EACH (const struct gm_copy, copy, copies) {
        struct tile_stream stream = {.copy = *copy};

        if (!copy_moves_a_tile(copy) || !find_loop(&stream, &survey))
            continue;
        find_buffer(&stream, buffers);
        APPEND(&streams, &stream);
    }
    if (!streams)
        return NULL;
    mark_side_loops(streams, &survey, subject->source);
    g_array_sort(streams, compare_streams);
    return streams;
}

void stream_report(struct check *check, const struct tile_stream *stream, const struct syntax *at,
                   bool matters, const char *message)
{
    struct text words = MESSAGE(check, message, WITH("name", "%s", stream->buffer->name),
                                WITH("loop", "%s", place_name(syntax_location(stream->loop))));

    report_place(check, at, matters, words);
}

static bool is_bare(const struct tile_stream *stream)
{
    return stream->init && stream->buffer->type.kind == TYPE_BUFFER && stream->keeps_place;
}

static bool has_one_buffer(const GArray *streams, const struct tile_stream *stream)
{
    bool loads = false;

    EACH (const struct tile_stream, other, streams) {
        if (other->loop != stream->loop)
            continue;
        if (other->slots != 1 && !is_bare(other))
            return false;
        loads = loads || other->copy.is_load;
    }
    return loads;
}

static bool loop_has_queue(const GArray *streams, const struct syntax *loop)
{
    EACH (const struct tile_stream, stream, streams)
        if (stream->loop == loop && stream->slots)
            return true;
    return false;
}

bool stream_is_unstaged(const GArray *streams, const struct tile_stream *stream)
{
    return has_one_buffer(streams, stream) && !loop_has_queue(streams, stream->loop);
}

bool stream_is_single(const GArray *streams, const struct tile_stream *stream)
{
    /* Two queues that take turns with one tensor are a double buffer too. */
    EACH (const struct tile_stream, other, streams)
        if (other->loop == stream->loop && other->copy.is_load && !other->keeps_place &&
            other->buffer != stream->buffer && stream->copy.is_load &&
            syntax_base_symbol(other->copy.global) == syntax_base_symbol(stream->copy.global))
            return false;
    return stream->slots == 1 && has_one_buffer(streams, stream);
}

const char *flag_event(const struct syntax *call)
{
    return call->template_arguments.count ? call->template_arguments.items[0]->name : NULL;
}

bool is_backward_wait(const struct syntax *call)
{
    return is_api_call(call, "WaitFlag") && name_is_in(flag_event(call), "V_MTE2 MTE3_MTE2 MTE3_V");
}

const struct syntax *set_just_before(const struct syntax *wait)
{
    const struct syntax *statement = syntax_statement(wait);

    if (!statement || !statement->position || !is_backward_wait(wait))
        return NULL;

    const struct syntax *set = statement->parent->children.items[statement->position - 1]->left;

    return is_api_call(set, "SetFlag") && g_strcmp0(flag_event(set), flag_event(wait)) == 0 &&
                   syntax_equal(syntax_argument(set, 0), syntax_argument(wait, 0))
               ? set
               : NULL;
}
