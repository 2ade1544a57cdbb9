/* A loop whose statements each fill, number, copy or look up a run of elements. */
#include "rewrites/vectorise/in_place_loop.h"

#include "checkers/facts/branches.h"
#include "rewrites/support/chips.h"
#include "rewrites/support/style.h"
#include "rewrites/vectorise/form.h"

enum { MOST_TERMS = 6, MOST_STORES = 6, MAX_DEPTH = 8 };

/* The sum of the terms, and of the counter times the step. */
struct line {
    const struct syntax *terms[MOST_TERMS];
    size_t count;
    const struct syntax *step; /* NULL for 1 */
    bool has_counter;
};

struct run {
    const struct syntax *tensor;
    struct line index;
    struct number_type type;
    uint64_t memory;
};

struct store {
    struct run to;
    struct run from;            /* of a copy; or the indices of a look-up */
    const struct syntax *table; /* of that */
    const struct syntax *value; /* of a fill */
    struct line numbers;        /* else */
};

struct stores {
    const struct counting *counting;
    struct store items[MOST_STORES];
    size_t count;
    bool overlaps; /* the one store copies within a tensor */
};

static bool add_terms(struct line *line, const struct syntax *node, const struct counting *counting,
                      int depth)
{
    const struct syntax *loop = counting->loop;

    node = index_behind(node, loop);
    if (is_harmless_in(node, loop) && line->count < MOST_TERMS) {
        line->terms[line->count++] = node;
        return syntax_type(node).kind == TYPE_INTEGER;
    }
    if (syntax_is(node, SYNTAX_BINARY, "+"))
        return depth < MAX_DEPTH && add_terms(line, node->left, counting, depth + 1) &&
               add_terms(line, node->right, counting, depth + 1);
    if (line->has_counter)
        return false;
    line->has_counter = true;
    if (!syntax_is(node, SYNTAX_BINARY, "*"))
        return is_counter(node, counting, loop);
    bool is_first = is_counter(node->left, counting, loop);

    line->step = is_first ? node->right : node->left;
    return (is_first || is_counter(node->right, counting, loop)) &&
           is_harmless_in(line->step, loop) && syntax_type(line->step).kind == TYPE_INTEGER;
}

static bool read_line(struct line *line, const struct syntax *node, const struct counting *counting)
{
    return add_terms(line, node, counting, 0) && line->has_counter;
}

static bool starts_aligned(const struct run *run)
{
    for (size_t i = 0; i < run->index.count; i++)
        if (!flow_bytes_are_multiple(run->index.terms[i], syntax_type(run->tensor),
                                     CHIP_BLOCK_BYTES))
            return false;
    return true;
}

/* Does an #else name anything but numbers and UB, through which it could write to GM? */
static bool may_hide_gm_access(const struct source_model *source)
{
    struct syntax_list variables = source_nodes(source, SYNTAX_VARIABLE);
    g_autoptr(GArray) names = NULL;

    for (size_t i = 0; i < variables.count; i++) {
        const struct syntax *variable = variables.items[i];
        struct type type = syntax_type(variable);

        if (variable->name && syntax_is_kernel(variable) &&
            (type.is_pointer || (type.kind != TYPE_INTEGER && type.kind != TYPE_FLOAT &&
                                 type.kind != TYPE_LOCAL_TENSOR)))
            strings_add_once(&names, intern(variable->name));
    }
    return is_named_in_other_branch(source, "SetValue DataCopy DataCopyPad") &&
           is_named_in_other_branch(source, strings_join(names, " "));
}

/* A step, or an offset in UB, that only the run knows is tested then. */
static bool read_run(struct run *run, const struct replacer *replacer,
                     const struct element_access *access, const struct counting *counting)
{
    int64_t number = 0;

    *run = (struct run){access->tensor, .type = element_type(access->tensor, counting->loop),
                        .memory = memory_of(&replacer->memories, access->tensor)};
    if (!access->index || !is_fixed_in(access->tensor, counting->loop) || !run->type.name ||
        !read_line(&run->index, access->index, counting) || flow_constant(run->index.step, &number))
        return false;
    /* A copy would miss what a scalar store has left in the cache. */
    if (access->is_global)
        return syntax_type(access->tensor).kind == TYPE_GLOBAL_TENSOR &&
               !(run->memory & replacer->memories.written) &&
               !may_hide_gm_access(replacer->subject->source);
    return starts_on_block(access->tensor) && (starts_aligned(run) || run->index.count > 1 ||
                                               !flow_constant(run->index.terms[0], &number));
}

/* "table(indices(i))". The calls scale the indices for a moment, so those must lie apart.
 * The chips that lack DataCopyPad lack ShiftLeft too. */
static bool read_look_up(struct store *store, const struct replacer *replacer,
                         const struct element_access *load, const struct counting *counting)
{
    const struct syntax *index = index_behind(load->index, counting->loop);
    uint64_t memory = memory_of(&replacer->memories, load->tensor);
    struct element_access indices;

    store->table = load->tensor;
    return chips_have_padded_copy(replacer->subject->source) && index &&
           element_access_of(index, &indices) && !indices.is_global && !load->is_global &&
           read_run(&store->from, replacer, &indices, counting) &&
           store->from.type.dtypes == DTYPE_BIT(OPTIM_INT32) &&
           is_fixed_in(load->tensor, counting->loop) && starts_on_block(load->tensor) &&
           is_same_type(element_type(load->tensor, counting->loop), store->to.type) &&
           fits_vector_lanes(store->to.type) && !(store->to.memory & store->from.memory) &&
           !(memory & (store->to.memory | store->from.memory));
}

static bool read_store(struct store *store, const struct replacer *replacer,
                       const struct syntax *statement, const struct counting *counting)
{
    struct element_access access;

    if (!is_local_store(statement, &access) || !read_run(&store->to, replacer, &access, counting))
        return false;
    struct number_type type = store->to.type;
    const struct syntax *value = value_behind(stored_value(&access), counting->loop, type);

    if (is_harmless_in(value, counting->loop)) {
        store->value = value;
        return fits_vector_lanes(type);
    }
    if (element_access_of(value, &access))
        return read_run(&store->from, replacer, &access, counting)
                   ? is_same_type(type, store->from.type) && type.dtypes &&
                         !(type.dtypes & DTYPE_BIT(OPTIM_BOOL))
                   : read_look_up(store, replacer, &access, counting);
    /* A float has every index that UB has. */
    return is_float32(type) ? is_counter(value, counting, counting->loop)
                            : type.dtypes == DTYPE_BIT(OPTIM_INT32) &&
                                  read_line(&store->numbers, value, counting);
}

/* Each statement does all its turns before the next, so none may touch what another writes. */
static bool are_independent(struct stores *stores)
{
    const struct store *first = &stores->items[0];

    stores->overlaps = stores->count == 1 && syntax_equal(first->to.tensor, first->from.tensor);
    if (stores->overlaps)
        return first->to.index.count || first->from.index.count;
    for (size_t i = 0; i < stores->count; i++)
        for (size_t j = 0; j < stores->count; j++)
            if ((stores->items[i].table && i != j) ||
                stores->items[i].to.memory &
                    (stores->items[j].from.memory | (i == j ? 0 : stores->items[j].to.memory)))
                return false;
    return true;
}

static bool read_stores(struct stores *stores, const struct replacer *replacer)
{
    struct syntax_list body = statements_of(&stores->counting->loop->body);

    for (size_t i = 0; i < body.count; i++)
        if (!only_names_values(body.items[i]) &&
            (stores->count == MOST_STORES || !read_store(&stores->items[stores->count++], replacer,
                                                         body.items[i], stores->counting)))
            return false;
    return stores->count && are_independent(stores);
}

/* So many elements are whole blocks of every tensor. A copy from GM has to show that by itself,
 * also where only the OpDef names its dtypes. */
static int64_t block_length(const struct stores *stores)
{
    size_t smallest = CHIP_BLOCK_BYTES;

    for (size_t i = 0; i < stores->count; i++) {
        const struct store *store = &stores->items[i];
        struct type from = syntax_type(store->from.tensor);

        if (from.kind == TYPE_GLOBAL_TENSOR && !type_dtypes(from))
            return CHIP_BLOCK_BYTES;
        for (unsigned dtypes = store->to.type.dtypes; dtypes; dtypes &= dtypes - 1)
            smallest = MIN(smallest, dtype_size((enum optim_dtype)g_bit_nth_lsf(dtypes, -1)));
    }
    return (int64_t)(CHIP_BLOCK_BYTES / smallest);
}

/* For a place where a sum needs no parentheses. */
static const char *quote_sum(struct patch *patch, const struct syntax *node)
{
    return node->kind == SYNTAX_BINARY && name_is_in(node->name, "+ - * /")
               ? quote_bare(patch, node)
               : patch_quote(patch, node);
}

/* NULL for none. */
static const char *offset_text(struct patch *patch, const struct line *line)
{
    g_autoptr(GArray) terms = NULL;

    for (size_t i = 0; i < line->count; i++) {
        const struct syntax *term = line->terms[i];

        strings_add(&terms, i == 0 || syntax_is(term, SYNTAX_BINARY, "*")
                                ? quote_sum(patch, term)
                                : patch_quote(patch, term));
    }
    return terms ? strings_join(terms, " + ") : NULL;
}

static const char *run_text(struct patch *patch, const struct run *run)
{
    const char *tensor = patch_quote(patch, run->tensor);

    return run->index.count ? internf("%s[%s]", tensor, offset_text(patch, &run->index)) : tensor;
}

static void add_run_tests(GArray **tests, struct patch *patch, const struct run *run, int64_t block)
{
    const char *offset = offset_text(patch, &run->index);

    if (run->index.step)
        strings_add_once(tests, internf("%s == 1", patch_quote(patch, run->index.step)));
    if (syntax_type(run->tensor).kind == TYPE_LOCAL_TENSOR && !starts_aligned(run))
        strings_add_once(tests, internf(strchr(offset, ' ') ? "(%s) %% %d == 0" : "%s %% %d == 0",
                                        offset, (int)block));
}

/* That the two runs in one tensor do not meet. */
static const char *apart_test(struct patch *patch, const struct store *store, const char *length)
{
    const char *to = offset_text(patch, &store->to.index);
    const char *from = offset_text(patch, &store->from.index);

    return to && from
               ? internf("(%s >= %s + %s || %s >= %s + %s)", to, from, length, from, to, length)
               : internf("%s >= %s", to ? to : from, length);
}

static void add_look_up(GArray **calls, struct patch *patch, const struct store *store,
                        const char *library, const char *count)
{
    const char *indices = run_text(patch, &store->from);
    const char *shift = internf("static_cast<int32_t>(sizeof(%s) / 2)", store->to.type.name);

    strings_add(calls, style_comment(store->table->file, "Gather takes its offsets in bytes."));
    strings_add(calls,
                internf("%sShiftLeft(%s, %s, %s, %s);", library, indices, indices, shift, count));
    strings_add(calls, internf("%sGather(%s, %s, %s.template ReinterpretCast<uint32_t>(), 0, %s);",
                               library, run_text(patch, &store->to),
                               patch_quote(patch, store->table), indices, count));
    strings_add(calls,
                internf("%sShiftRight(%s, %s, %s, %s);", library, indices, indices, shift, count));
}

static void add_calls(GArray **calls, struct patch *patch, const struct store *store,
                      const char *library, const char *count)
{
    const char *to = run_text(patch, &store->to);
    const struct line *numbers = &store->numbers;
    const char *first =
        numbers->count ? internf("static_cast<int32_t>(%s)", offset_text(patch, numbers)) : "0";

    if (store->table) {
        add_look_up(calls, patch, store, library, count);
    } else if (store->from.tensor) {
        strings_add(calls, internf("%sDataCopy(%s, %s, %s);", library, to,
                                   run_text(patch, &store->from), count));
    } else if (store->value) {
        strings_add(calls, internf("%sDuplicate(%s, %s, %s);", library, to,
                                   quote_as(patch, store->value, store->to.type), count));
    } else if (!numbers->step) {
        strings_add(calls, internf("%sCreateVecIndex(%s, %s, %s);", library, to,
                                   is_float32(store->to.type) ? "0.0f" : first, count));
    } else {
        strings_add(calls, internf("%sCreateVecIndex(%s, 0, %s);", library, to, count));
        strings_add(calls, internf("%sMuls(%s, %s, static_cast<int32_t>(%s), %s);", library, to, to,
                                   quote_bare(patch, numbers->step), count));
        if (numbers->count)
            strings_add(calls, internf("%sAdds(%s, %s, %s, %s);", library, to, to, first, count));
    }
}

static const char *calls_text(const struct replacer *replacer, const struct stores *stores,
                              const char *count)
{
    const struct syntax *loop = stores->counting->loop;
    g_autoptr(GPtrArray) tensors = g_ptr_array_new();
    g_autoptr(GArray) calls = NULL;

    for (size_t i = 0; i < stores->count; i++) {
        const struct store *store = &stores->items[i];

        add_calls(&calls, replacer->patch, store, style_library(loop->file), count);
        g_ptr_array_add(tensors, (void *)store->to.tensor);
        if (store->from.tensor)
            g_ptr_array_add(tensors, (void *)store->from.tensor);
        if (store->table)
            g_ptr_array_add(tensors, (void *)store->table);
    }
    return ordered_calls(replacer, loop, tensors, strings_join(calls, "\n"));
}

/* The loop stays, for a last part of a block and for when a test fails. */
static void write_before_loop(const struct replacer *replacer, const struct stores *stores,
                              const char *test, const char *length)
{
    const struct syntax *loop = stores->counting->loop;
    g_autoptr(Edits) unchanged = edits_new(replacer->subject->source);
    const char *done = edit_fresh_name(unchanged, "done");

    for (size_t i = 0; i < loop->position; i++)
        if (g_ptr_array_find(replacer->shortened, loop->parent->children.items[i], NULL))
            done = edit_fresh_name(unchanged, "done");
    g_ptr_array_add(replacer->shortened, (void *)loop);

    patch_insert_before(
        replacer->patch, loop,
        internf("%s\n%s %s = 0;\nif (%s)%s\n\t%s = %s;\n%s\n}",
                style_comment(loop->file, "The loop takes the elements that these calls cannot."),
                stores->counting->counter->type.name, done, test, brace_of(loop), done, length,
                indented(calls_text(replacer, stores, done))));
    patch_replace(replacer->patch, stores->counting->first, done);
}

bool replace_stores(struct replacer *replacer, const struct counting *counting)
{
    struct stores stores = {.counting = counting};

    if (!read_stores(&stores, replacer))
        return false;
    struct patch *patch = replacer->patch;
    const char *limit = quote_sum(patch, counting->limit);
    int64_t block = block_length(&stores);
    g_autoptr(GArray) tests = NULL;
    bool has_tail = false;

    for (size_t i = 0; i < stores.count; i++) {
        add_run_tests(&tests, patch, &stores.items[i].to, block);
        if (!stores.items[i].from.tensor)
            continue;
        add_run_tests(&tests, patch, &stores.items[i].from, block);
        has_tail = !stores.items[i].table && !flow_is_multiple(counting->limit, block);
    }
    if (stores.overlaps)
        strings_add(&tests, apart_test(patch, &stores.items[0], limit));
    const char *enough =
        has_tail ? internf("%s >= %d", limit, (int)block) : internf("%s > 0", limit);

    if (tests || has_tail) {
        write_before_loop(replacer, &stores,
                          tests ? internf("%s && %s", enough, strings_join(tests, " && ")) : enough,
                          has_tail ? internf("%s / %d * %d", patch_quote(patch, counting->limit),
                                             (int)block, (int)block)
                                   : syntax_text(counting->limit));
        return true;
    }
    const char *calls = calls_text(replacer, &stores, syntax_text(counting->limit));

    patch_replace(
        patch, counting->loop,
        constant_of(counting->limit) > 0
            ? calls
            : internf("if (%s)%s\n%s\n}", enough, brace_of(counting->loop), indented(calls)));
    return true;
}
