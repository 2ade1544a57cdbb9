/* design.md's other claims against the code: one function for each kind. */
#include "checkers/design/comparison.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/fixed_numbers.h"
#include "checkers/source/flow.h"

#include <string.h>

/* Calls that say how a result is worked out. Plain arithmetic has too many equal spellings. */
#define TELLING_CALLS                                                                              \
    "Exp Ln Sqrt Rsqrt Reciprocal Tanh Sigmoid Erf Gelu Silu Swish Power Sin Cos SoftMax "         \
    "LayerNorm "                                                                                   \
    "RmsNorm ReduceSum ReduceMax ReduceMin WholeReduceSum WholeReduceMax WholeReduceMin "          \
    "BlockReduceSum BlockReduceMax Gather GatherMask Sort Sort32 MrgSort TopK Transpose Brcb "     \
    "DataCopyPad SetAtomicAdd SyncAll Mmad"
#define CUBE_CALLS "Mmad Iterate IterateAll IterateBatch"
#define REDUCTIONS "ReduceSum ReduceMax ReduceMin SoftMax LayerNorm RmsNorm"

static const struct {
    const char *dtype, *spellings;
} host_dtypes[] = {
    {"float16", "kHalf kFloat16 Half DT_FLOAT16"},
    {"bfloat16", "kBFloat16 BFloat16 DT_BF16"},
    {"float32", "kFloat kFloat32 Float DT_FLOAT"},
};

static bool claims(const struct design_notes *design, enum claim_kind kind, const char *words)
{
    EACH (const struct design_claim, claim, design->claims)
        if (claim->kind == kind && g_strcmp0(claim->words, words) == 0)
            return true;
    return false;
}

/* Where the kernel starts; NULL if it is not in the model. */
static const struct syntax *kernel_entry(const struct source_model *source)
{
    struct syntax_list functions = source_nodes(source, SYNTAX_FUNCTION);

    for (size_t i = 0; i < functions.count; i++)
        if (functions.items[i]->body && functions.items[i]->symbol &&
            functions.items[i]->symbol->is_entry)
            return functions.items[i];
    return NULL;
}

/* Is it part of any word of the kernel, in whichever branch of an #if? */
static bool kernel_mentions(const struct source_model *source, const char *part)
{
    for (size_t i = 0; i < source_file_count(source); i++) {
        const struct source_file *file = source_file_at(source, i);

        for (size_t t = 0; file->is_kernel && t < file->token_count; t++)
            if (file->tokens[t].kind == TOKEN_WORD && strstr(file->tokens[t].text, part))
                return true;
    }
    return false;
}

static bool is_tensor(const struct syntax *parameter)
{
    return name_has(syntax_summary(parameter->left), "Tensor");
}

/* Parameters may be renamed, but not moved or be of another kind. */
static bool same_parameters(struct syntax_list planned, struct syntax_list coded)
{
    for (size_t i = 0; planned.count == coded.count && i < planned.count; i++) {
        if (is_tensor(planned.items[i]) != is_tensor(coded.items[i]))
            return false;
        for (size_t j = 0; planned.items[i]->name && j < coded.count; j++)
            if (i != j && g_strcmp0(planned.items[i]->name, coded.items[j]->name) == 0)
                return false;
    }
    return planned.count == coded.count;
}

static const char *parameter_names(const struct syntax *function)
{
    g_autoptr(GArray) names = NULL;

    for (size_t i = 0; i < function->arguments.count; i++)
        strings_add(&names, syntax_summary(function->arguments.items[i]));
    return names ? strings_join(names, ", ") : "";
}

static void compare_signature(struct design_comparison *comparison,
                              const struct design_claim *claim)
{
    g_autofree char *definition = g_strconcat(claim->words, " {}", NULL);
    g_autoptr(SourceModel) sample =
        source_model_parse(&(struct source_text){"definition.cpp", definition, .is_host = true}, 1);
    struct syntax_list planned = source_nodes(sample, SYNTAX_FUNCTION);
    struct syntax_list functions = source_nodes(comparison->source, SYNTAX_FUNCTION);
    const struct syntax *namesake = NULL;

    for (size_t i = 0; planned.count == 1 && i < functions.count; i++) {
        const struct syntax *function = functions.items[i];

        if (!function->body || syntax_is_kernel(function->body) ||
            g_strcmp0(function->name, planned.items[0]->name) != 0)
            continue;
        if (same_parameters(planned.items[0]->arguments, function->arguments))
            return;
        namesake = function;
    }
    if (namesake)
        disagree(comparison, "interface", claim->line, namesake,
                 SAY("design.interface", WITH("name", "%s", namesake->name),
                     WITH("planned", "%s", parameter_names(planned.items[0])),
                     WITH("coded", "%s", parameter_names(namesake))));
}

/* The dtypes of host_dtypes that are named below `root`, as bits. */
static unsigned named_dtypes(const struct syntax *root)
{
    unsigned dtypes = 0;

    EACH_NODE (node, root) {
        if (syntax_is(node, SYNTAX_BINARY, "!=") || syntax_is(node, SYNTAX_UNARY, "!") ||
            (node->kind == SYNTAX_CALL && node->symbol))
            return 0;
        for (size_t i = 0; node->kind == SYNTAX_NAME && i < G_N_ELEMENTS(host_dtypes); i++)
            dtypes |= (unsigned)name_is_in(node->name, host_dtypes[i].spellings) << i;
    }
    return dtypes;
}

/* Those that the host's checks or its OpDef let in, and the first such list. */
static unsigned accepted_dtypes(const struct source_model *source, const struct syntax **list)
{
    static const char *const listing_calls[] = {"TORCH_CHECK", "DataType"};
    unsigned accepted = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(listing_calls); i++) {
        struct syntax_list calls = source_calls(source, listing_calls[i]);

        for (size_t j = 0; j < calls.count; j++) {
            unsigned dtypes = named_dtypes(syntax_argument(calls.items[j], 0));

            *list = dtypes && !accepted ? calls.items[j] : *list;
            accepted |= dtypes;
        }
    }
    return accepted;
}

/* All of the document's dtypes are compared at its first. */
static void compare_dtypes(struct design_comparison *comparison, const struct design_claim *claim)
{
    const struct syntax *list = NULL;
    unsigned accepted = accepted_dtypes(comparison->source, &list);
    unsigned first_accepted = named_dtypes(syntax_argument(list, 0));
    g_autoptr(GArray) planned = NULL;
    g_autoptr(GArray) coded = NULL;
    bool differs = false;
    bool is_same_tensor = false;

    EACH (const struct design_claim, other, comparison->design->claims)
        if (other->kind == CLAIM_DTYPE && other < claim)
            return;
    for (size_t i = 0; i < G_N_ELEMENTS(host_dtypes); i++) {
        bool is_planned = claims(comparison->design, CLAIM_DTYPE, host_dtypes[i].dtype);

        if (is_planned)
            strings_add(&planned, host_dtypes[i].dtype);
        if (first_accepted >> i & 1)
            strings_add(&coded, host_dtypes[i].dtype);
        differs |= is_planned ? !(accepted >> i & 1) : first_accepted >> i & 1;
        is_same_tensor |= is_planned && first_accepted >> i & 1;
    }
    if (differs && is_same_tensor)
        disagree(comparison, "dtype", claim->line, list,
                 SAY("design.dtypes", WITH("planned", "%s", strings_join(planned, ", ")),
                     WITH("coded", "%s", strings_join(coded, ", "))));
}

/* A document may give a chip's count, of either kind of core, where the code asks the platform. */
static bool is_a_chips_count(const struct chip *chip, int cores)
{
    const struct chip *chips[] = {chip, chip_sibling(chip, NULL)};

    for (size_t i = 0; i < G_N_ELEMENTS(chips); i++)
        if (chips[i] && (cores == chips[i]->cube_cores || cores == chips[i]->vector_cores))
            return true;
    return false;
}

static void compare_cores(struct design_comparison *comparison, const struct design_claim *claim)
{
    g_autoptr(GArray) counts = fixed_core_counts(comparison->source);
    const struct fixed_number *other = NULL;
    struct blank planned = WITH("planned", "%d", claim->number);

    EACH (const struct fixed_number, count, counts) {
        if (count->value == claim->number)
            return;
        other = !other && count->value > 1 && !count->is_cap ? count : other;
    }
    if (claim->number < 2)
        return;
    if (other) {
        disagree(comparison, "cores", claim->line, other->at,
                 SAY("design.cores", planned, WITH("coded", "%" G_GINT64_FORMAT, other->value)));
        return;
    }
    EACH (const struct launch, launch, source_launches(comparison->source)) {
        const struct syntax *query = flow_from_call(launch->block_dim, "GetCoreNum");

        if (query && !is_a_chips_count(comparison->chip, claim->number)) {
            disagree(comparison, "cores", claim->line, query, SAY("design.all_cores", planned));
            return;
        }
    }
}

static void compare_slots(struct design_comparison *comparison, const struct design_claim *claim)
{
    g_autoptr(GArray) buffers = ub_buffers(comparison->source);
    const struct syntax *first = NULL;
    int64_t slots = 0;

    /* The table has said it already; and buffers may take turns by hand. */
    EACH (const struct disagreement, earlier, comparison->found)
        if (strcmp(earlier->topic, "slots") == 0)
            return;
    if (claim->number > 1 && (kernel_mentions(comparison->source, "Pong") ||
                              kernel_mentions(comparison->source, "pong")))
        return;
    EACH (const struct ub_buffer, buffer, buffers) {
        if (!buffer->slots)
            continue;
        if (!flow_constant(buffer->slots, &slots) || (slots > 1) == (claim->number > 1))
            return;
        first = first ? first : buffer->call;
    }
    if (first)
        disagree(comparison, "slots", claim->line, first,
                 text_lookup(claim->number > 1 ? "design.not_doubled" : "design.doubled"));
}

static void compare_widening(struct design_comparison *comparison, const struct design_claim *claim)
{
    g_autoptr(GPtrArray) maths =
        kernel_calls(comparison->source, "Add Sub Mul Div Muls Adds Exp Ln Sqrt ReduceSum");

    if (source_calls(comparison->source, "Cast").count)
        return;
    for (guint i = 0; i < maths->len; i++) {
        const struct syntax *call = maths->pdata[i];

        if (type_dtypes(syntax_type(syntax_argument(call, 0))) &
            (1U << OPTIM_FLOAT16 | 1U << OPTIM_BFLOAT16)) {
            disagree(comparison, "widening", claim->line, call,
                     SAY("design.widening", WITH("api", "%s", call->name)));
            return;
        }
    }
}

static void compare_call(struct design_comparison *comparison, const struct design_claim *claim)
{
    const struct syntax *entry = kernel_entry(comparison->source);

    /* With no copy in sight, the kernel's work is in files that the model lacks. */
    if (entry && name_is_in(claim->words, TELLING_CALLS) &&
        kernel_mentions(comparison->source, "DataCopy") &&
        !kernel_mentions(comparison->source, claim->words))
        disagree(comparison, "call", claim->line, entry,
                 SAY("design.call", WITH("api", "%s", claim->words)));
}

/* A document may give a name one value for each dtype, so any that agrees will do. */
static bool is_value_claimed(const struct design_notes *design, const char *name, int64_t value)
{
    EACH (const struct design_claim, claim, design->claims)
        if (claim->kind == CLAIM_CONSTANT && claim->words == name && claim->number == value)
            return true;
    return false;
}

static void compare_constant(struct design_comparison *comparison, const struct design_claim *claim)
{
    static const enum syntax_kind kinds[] = {SYNTAX_VARIABLE, SYNTAX_MACRO};
    const struct syntax *first = NULL;
    int64_t coded = 0;

    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        struct syntax_list nodes = source_nodes(comparison->source, kinds[k]);

        for (size_t i = 0; i < nodes.count; i++) {
            const struct syntax *node = nodes.items[i];
            int64_t value = 0;

            if (!node->symbol || g_strcmp0(node->name, claim->words) != 0)
                continue;
            if (LENGTH(node->symbol->definitions) != 1 ||
                !flow_constant(AT(node->symbol->definitions, struct definition, 0)->value,
                               &value) ||
                is_value_claimed(comparison->design, claim->words, value))
                return;
            coded = first ? coded : value;
            first = first ? first : node;
        }
    }
    if (first)
        disagree(comparison, "constant", claim->line, first,
                 SAY("design.constant", WITH("name", "%s", claim->words),
                     WITH("planned", "%d", claim->number),
                     WITH("coded", "%" G_GINT64_FORMAT, coded)));
}

/* The first call that an operator of the stated type has no use for; or NULL. */
static const struct syntax *foreign_call(const struct source_model *source, const char *type)
{
    g_autoptr(GPtrArray) calls = kernel_calls(
        source, strcmp(type, "elementwise") == 0 ? CUBE_CALLS " " REDUCTIONS : CUBE_CALLS);

    return calls->len ? calls->pdata[0] : NULL;
}

static void compare_type(struct design_comparison *comparison)
{
    const struct design_notes *design = comparison->design;
    const struct source_model *source = comparison->source;

    if (!design->operator_type)
        return;
    if (strcmp(design->operator_type, "cube") != 0) {
        const struct syntax *call = foreign_call(source, design->operator_type);

        if (call)
            disagree(comparison, "type", design->type_line, call,
                     SAY(strcmp(design->operator_type, "row") == 0 ? "design.not_row"
                                                                   : "design.not_elementwise",
                         WITH("api", "%s", call->name)));
    } else if (kernel_entry(source) && kernel_mentions(source, "DataCopy") && !uses_cube(source) &&
               !kernel_mentions(source, "Matmul") && !kernel_mentions(source, "Mmad")) {
        disagree(comparison, "type", design->type_line, kernel_entry(source),
                 text_lookup("design.not_cube"));
    }
}

void compare_claims(struct design_comparison *comparison)
{
    static void (*const compare[])(struct design_comparison *, const struct design_claim *) = {
        [CLAIM_SIGNATURE] = compare_signature,
        [CLAIM_DTYPE] = compare_dtypes,
        [CLAIM_CORES] = compare_cores,
        [CLAIM_SLOTS] = compare_slots,
        [CLAIM_WIDENING] = compare_widening,
        [CLAIM_CALL] = compare_call,
        [CLAIM_CONSTANT] = compare_constant,
        [CLAIM_TILE] = compare_tile,
        [CLAIM_ROW] = NULL,
    };

    compare_type(comparison);
    EACH (const struct design_claim, claim, comparison->design->claims)
        if (compare[claim->kind])
            compare[claim->kind](comparison, claim);
}
