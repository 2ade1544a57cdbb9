/* The hint changes no result, so the source need only make it likely that an input is read once. */
#include "rewrites/bypass/bypass.h"

#include "checkers/facts/addresses.h"
#include "checkers/facts/fixed_numbers.h"
#include "checkers/source/conditionals.h"
#include "rewrites/support/algebra.h"
#include "rewrites/support/inputs.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/patch.h"
#include "rewrites/support/style.h"

#include <inttypes.h>

enum { MAX_DEPTH = 8, LEAST_TRAFFIC_PART = 10 };

/* One SetGlobalBuffer call of such an input. */
struct stream {
    const struct syntax *binding;
    const struct syntax *length; /* in elements */
    bool is_share;               /* of one core */
    int peers;                   /* the tensors of that length, itself too */
};

struct bypass {
    const struct subject *subject;
    GArray *streams;
};

static void bypass_free(void *data)
{
    struct bypass *bypass = data;

    g_array_unref(bypass->streams);
    g_free(bypass);
}

static int64_t traffic_of(const struct evidence *evidence)
{
    return evidence->gm_read_bytes + evidence->gm_written_bytes;
}

/* The case that moves most, if L2 cannot hold that; else NULL. */
static const struct evidence *largest_case(const struct subject *subject)
{
    const struct evidence *largest = NULL;

    for (size_t i = 0; i < subject->evidence_count; i++)
        if (traffic_of(&subject->evidence[i]) >
            (largest ? traffic_of(largest) : subject->chip->l2_bytes))
            largest = &subject->evidence[i];
    return largest;
}

/* Adds the nearest loop on each way to `node`. */
static void add_loops(GHashTable *loops, const struct syntax *node, int depth)
{
    const struct syntax *loop = syntax_enclosing_loop(node);
    const struct syntax *function = function_of(node);

    if (loop)
        g_hash_table_add(loops, (void *)loop);
    for (size_t i = 0; !loop && function && depth < MAX_DEPTH && i < function->symbol->uses.count;
         i++)
        if (syntax_is_live(function->symbol->uses.items[i]))
            add_loops(loops, function->symbol->uses.items[i], depth + 1);
}

/* One loop loads it, and neither a loop around that nor another core comes to the same bytes. */
static bool is_read_once(const GPtrArray *loads)
{
    g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < loads->len; i++) {
        const struct syntax *loop = loads->pdata[i];
        const struct syntax *global = syntax_argument(loop, 1);

        add_loops(loops, loop, 0);
        for (int depth = 0; depth < MAX_DEPTH && (loop = syntax_repeating_loop(loop)); depth++)
            if (!address_moves_in(global, loop))
                return false;
        if (!address_follows_core(global) && !launches_one_core(global->file->model))
            return false;
    }
    return g_hash_table_size(loops) == 1;
}

static bool has_weight(const struct subject *subject, const GPtrArray *loads)
{
    const struct evidence *largest = largest_case(subject);
    int64_t bytes = 0;

    for (guint i = 0; largest && i < loads->len; i++) {
        const struct site_stats *site = site_of_call(largest, loads->pdata[i]);

        bytes += site ? site->bytes : 0;
    }
    return largest ? bytes * LEAST_TRAFFIC_PART >= traffic_of(largest) : !subject->evidence_count;
}

/* A parameter of the function, or a field of one, that holds a tensor's number of elements. */
static const struct syntax *total_at(const struct syntax *binding)
{
    EACH_NODE (node, function_of(binding)->body) {
        const struct syntax *name = node->kind == SYNTAX_MEMBER ? node->left : node;

        if (name->kind == SYNTAX_NAME && name->symbol && name->symbol->kind == SYMBOL_PARAMETER &&
            !node->in_macro && is_api_call(origin_of(node), "numel GetShapeSize"))
            return node;
    }
    return NULL;
}

static bool only_reads(const struct syntax *length)
{
    EACH_NODE (node, length)
        if (node->in_macro || node->kind == SYNTAX_ASSIGN ||
            (node->kind == SYNTAX_UNARY && name_is_in(node->name, "++ --")))
            return false;
    return length;
}

static int peers_of(const struct syntax *binding, const GPtrArray *bindings)
{
    const struct syntax *length = syntax_argument(binding, 1);
    int peers = 0;

    for (guint i = 0; i < bindings->len; i++) {
        const struct syntax *other = bindings->pdata[i];

        peers += other->parent->parent == binding->parent->parent &&
                 (other == binding || syntax_equal(length, syntax_argument(other, 1)));
    }
    return peers;
}

/* The element type must be one that the binding's function can name. */
static const struct syntax *element_of(const struct syntax *binding)
{
    const struct syntax *element = syntax_type(binding->receiver).element;

    return element && !element->in_macro ? element : NULL;
}

/* The last of the run of SetGlobalBuffer statements that has this one. */
static const struct syntax *last_binding(const struct syntax *statement)
{
    struct syntax_list siblings = statement->parent->children;

    while (statement->parent->kind == SYNTAX_BLOCK && statement->position + 1 < siblings.count &&
           is_api_call(siblings.items[statement->position + 1]->left, "SetGlobalBuffer"))
        statement = siblings.items[statement->position + 1];
    return statement;
}

static bool find_stream(const struct subject *subject, const struct syntax *binding,
                        struct stream *stream)
{
    const struct syntax *length = syntax_argument(binding, 1);
    const struct syntax *tensor = binding->receiver;

    if (!syntax_is(tensor, SYNTAX_NAME, NULL) || !element_of(binding) || binding->in_macro ||
        binding->parent->kind != SYNTAX_STATEMENT || syntax_repeating_loop(binding) ||
        has_cache_hint(tensor) ||
        source_branches_between(binding->file, binding->start, last_binding(binding->parent)->end))
        return false;
    int64_t fixed = 0;

    if (!length || (flow_constant(length, &fixed) && fixed < CHIP_GM_LINE_BYTES))
        *stream = (struct stream){binding, .length = total_at(binding)};
    else
        *stream = (struct stream){binding, length,
                                  .is_share = address_follows_core(tensor) &&
                                              !reads_total_size(origin_of(length))};
    if (!only_reads(stream->length))
        return false;
    g_autoptr(GPtrArray) loads = input_loads(tensor);

    return loads && is_read_once(loads) && has_weight(subject, loads);
}

static bool may_outgrow_l2(const struct subject *subject, const struct stream *stream)
{
    int64_t most = 0;

    return !flow_upper_bound(stream->length, &most) ||
           (double)most * (stream->is_share ? subject->chip->vector_cores : 1) * stream->peers *
                   (double)element_size(syntax_type(stream->binding->receiver)).most >
               (double)subject->chip->l2_bytes;
}

/* The bytes that the call moves, as far as this input tells. */
static const char *traffic_text(const struct stream *stream)
{
    const char *length = syntax_operand_text(stream->length);

    if (!name_is_in(syntax_type(stream->length).name, "uint64_t int64_t size_t"))
        length = internf("static_cast<uint64_t>(%s)", syntax_text(stream->length));
    return internf(
        "%s%s * sizeof(%s)%s", length,
        stream->is_share ? internf(" * %sGetBlockNum()", style_library(stream->binding->file)) : "",
        syntax_text(element_of(stream->binding)),
        stream->peers > 1 ? internf(" * %d", stream->peers) : "");
}

static bool go_together(const struct stream *a, const struct stream *b)
{
    return a->binding->parent->parent == b->binding->parent->parent &&
           a->binding->parent->parent->kind == SYNTAX_BLOCK && traffic_text(a) == traffic_text(b);
}

/* A kernel cannot ask for the size, so it is that of the chip which the run is for. */
static const char *limit_declaration(const struct source_file *file, const char *name,
                                     const struct chip *chip)
{
    enum { MIB = 1024 * 1024 };

    return internf("%s\nconstexpr uint64_t %s = %" PRId64 "ULL%s;\n",
                   style_comment(file, "If L2 cannot hold it all, what is read once passes it by."),
                   name, chip->l2_bytes % MIB ? chip->l2_bytes : chip->l2_bytes / MIB,
                   chip->l2_bytes % MIB ? "" : " * 1024 * 1024");
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct bypass *bypass = idea->data;
    const struct subject *subject = bypass->subject;
    const struct evidence *largest = largest_case(subject);
    g_autoptr(Patch) patch = patch_new(subject->source);
    g_autoptr(GArray) names = NULL;
    const char *limit = edit_fresh_name(
        patch_edits(patch),
        style_constant(AT(bypass->streams, struct stream, 0)->binding->file, "l2 cache bytes"));
    const struct syntax *scope = NULL; /* the block that last declared it */
    const char *hints = "";

    (void)values;
    EACH (const struct stream, stream, bypass->streams) {
        const struct syntax *binding = stream->binding;

        strings_add_once(&names, intern(binding->receiver->name));
        hints = internf("%s\t%s.SetL2CacheHint(%sCacheMode::CACHE_MODE_DISABLE);\n", hints,
                        syntax_text(binding->receiver), style_library(binding->file));
        if (stream + 1 != array_end(bypass->streams) && go_together(stream, stream + 1))
            continue;
        const struct syntax *block = binding->parent->parent;
        bool is_declared = syntax_is(scope, SYNTAX_BLOCK, NULL) && syntax_contains(scope, binding);

        patch_insert_after(
            patch, last_binding(binding->parent),
            internf("%sif (%s > %s) {\n%s}",
                    is_declared ? "" : limit_declaration(binding->file, limit, subject->chip),
                    traffic_text(stream), limit, hints));
        scope = is_declared ? scope : block;
        hints = "";
    }
    struct blank inputs = WITH("inputs", "%s", strings_join(names, ", "));
    struct blank l2 = WITH("l2", "%s", text_bytes((double)subject->chip->l2_bytes));

    *plan = (struct plan){
        .title = text_lookup("rewrite.bypass.title"),
        .hypothesis = largest ? SAY("rewrite.bypass.observed", inputs, l2,
                                    WITH("traffic", "%s", text_bytes((double)traffic_of(largest))))
                              : SAY("rewrite.bypass.read", inputs),
        .change = SAY("rewrite.bypass.change", inputs, l2),
        .risk = text_lookup("rewrite.bypass.risk"),
    };
    return patch_finish(patch, changes);
}

void bypass_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    (void)review;
    if (subject->evidence_count && !largest_case(subject))
        return;
    g_autoptr(GPtrArray) bindings = kernel_calls(subject->source, "SetGlobalBuffer");
    struct bypass bypass = {.subject = subject};

    for (guint i = 0; i < bindings->len; i++) {
        struct stream stream;

        if (!find_stream(subject, bindings->pdata[i], &stream))
            continue;
        stream.peers = peers_of(stream.binding, bindings);
        if (may_outgrow_l2(subject, &stream))
            APPEND(&bypass.streams, &stream);
    }
    if (bypass.streams)
        idea_offer(ideas, &(struct idea){"l2-bypass", "2.4", .render = render,
                                         .data = g_memdup2(&bypass, sizeof bypass),
                                         .free_data = bypass_free});
}
