#include "rewrites/spread/single.h"

#include "base/text.h"
#include "rewrites/support/style.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_HOPS = 8 };

bool launches_one_block(const struct source_model *model)
{
    bool is_msopgen = source_calls(model, "SetBlockDim").count;

    EACH (const struct launch, launch, source_launches(model))
        if ((launch->style == LAUNCH_SET_BLOCK_DIM) == is_msopgen &&
            constant_of(launch->block_dim) != 1)
            return false;
    return true;
}

const struct syntax *block_offset_of(const struct syntax *call)
{
    const struct syntax *product = call->parent;
    const struct syntax *sum = product->parent;

    if (!is_api_call(call, "GetBlockIdx") || !syntax_is(product, SYNTAX_BINARY, "*") ||
        !syntax_is(sum, SYNTAX_BINARY, "+") || sum->right != product || sum->in_macro)
        return NULL;
    const struct syntax *length = product->left == call ? product->right : product->left;

    return length->kind == SYNTAX_NAME || length->kind == SYNTAX_MEMBER ? sum : NULL;
}

/* A kernel's expression as the host can read it back from `tiling`; NULL if it cannot. */
static const char *read_back(const struct syntax *tiling, const struct syntax *node, int hops)
{
    int64_t number = 0;

    node = syntax_uncast(node);
    if (flow_constant(node, &number))
        return internf("%" PRId64, number);
    if (node->kind == SYNTAX_MEMBER && node->symbol &&
        node->symbol->owner == syntax_type(tiling).symbol)
        return internf("%s.get_%s()", syntax_text(tiling), node->name);
    if (hops-- == 0)
        return NULL;
    if (node->kind == SYNTAX_BINARY && name_is_in(node->name, "* + -")) {
        const char *left = read_back(tiling, node->left, hops);
        const char *right = read_back(tiling, node->right, hops);

        if (!left || !right || strchr(left, ' ') || strchr(right, ' '))
            return NULL;
        return name_is_in(node->name, "*") && name_is_in(right, "1")
                   ? left
                   : internf("%s %s %s", left, node->name, right);
    }
    g_autoptr(GPtrArray) values = values_of(node);
    const char *text = NULL;

    for (guint i = 0; values && i < values->len; i++) {
        const char *next = read_back(tiling, values->pdata[i], hops);

        if (!next || (text && next != text))
            return NULL;
        text = next;
    }
    return text;
}

static const char *one_more(const char *turns)
{
    return g_str_has_suffix(turns, " - 1")
               ? internf("%.*s", (int)(strlen(turns) - strlen(" - 1")), turns)
               : internf("%s + 1", turns);
}

static const char *turns_of(const struct syntax *tiling, const struct nest *nest, bool has_tail)
{
    const char *turns = NULL;

    for (size_t i = 0; !nest->step && i < nest->depth; i++) {
        const char *limit = read_back(tiling, nest->levels[i].counted.limit, MAX_HOPS);

        if (!limit)
            return NULL;
        if (i + 1 == nest->depth && (has_tail || LENGTH(nest->tasks) > 1))
            limit = one_more(limit);
        if (nest->depth > 1 && strchr(limit, ' '))
            limit = internf("(%s)", limit);
        turns = turns ? internf("%s * %s", turns, limit) : limit;
    }
    return turns;
}

/* The most turns of any nest, and at least 1; NULL if those of one cannot be told. */
static const char *most_turns(const struct syntax *tiling, const GArray *nests, bool has_tail)
{
    const char *most = "1";

    EACH (const struct nest, nest, nests) {
        const char *turns = turns_of(tiling, nest, has_tail);

        if (!turns)
            return NULL;
        if (!strstr(most, turns))
            most = internf("std::max<int64_t>(%s, %s)", turns, most);
    }
    return most;
}

/* The launch moves down to `place`, so nothing may succeed before that. */
static bool always_reaches(const struct syntax *place)
{
    EACH_NODE (node, function_of(place)->body)
        if (node->kind == SYNTAX_RETURN && node->order < place->order &&
            !syntax_is(node->left, SYNTAX_NAME, "GRAPH_FAILED"))
            return false;
    return true;
}

void drop_stale_comment(struct patch *patch, const struct syntax *launch)
{
    const struct syntax *statement = syntax_statement(launch);
    const char *text = statement->file->text;
    const char *end = g_strrstr_len(text, (gssize)statement->start, "\n");
    const char *start = end ? g_strrstr_len(text, end - text, "\n") : NULL;
    const char *before = start ? g_strrstr_len(text, start - text, "\n") : NULL;

    if (!before || g_str_has_prefix(before + strspn(before, " \t\n"), "//"))
        return;
    g_autofree char *line = g_strndup(start, (gsize)(end - start));

    if (g_regex_match_simple("^\\s*//.*(block_?dim ?=+ ?1\\b|(single|one)[ -](core|block)|单核)",
                             line, G_REGEX_CASELESS | REGEX_BYTES, 0))
        edit_range(patch_edits(patch), statement->file, (size_t)(start - text) + 1,
                   (size_t)(end - text) + 1, "%s", "");
}

/* The comment above deleted lines goes with them, unless more code follows directly. */
static bool leaves_its_comment(const struct patch *patch, const struct syntax *statement)
{
    struct syntax_list list = statement->parent->children;
    size_t next = statement->position;

    if (next && patch_removes(patch, list.items[next - 1]))
        return false;
    while (next < list.count && patch_removes(patch, list.items[next]))
        next++;
    return next < list.count && list.items[next]->line == list.items[next - 1]->last_line + 1;
}

static bool drop_old_launches(struct patch *patch, const struct syntax *place)
{
    const struct source_model *model = place->file->model;
    struct syntax_list launches = source_calls(model, "SetBlockDim");
    struct syntax_list readings = source_calls(model, "GetBlockDim");

    for (size_t i = 0; i < launches.count; i++) {
        const struct syntax *statement = launches.items[i]->parent;

        if (function_of(statement) != function_of(place) || statement->kind != SYNTAX_STATEMENT ||
            statement->parent->kind != SYNTAX_BLOCK)
            return false;
        patch_delete(patch, statement);
    }
    for (size_t i = 0; i < readings.count; i++) {
        const struct syntax *variable = target_of(readings.items[i]);

        if (syntax_is(variable, SYNTAX_VARIABLE, NULL) && !variable->symbol->uses.count &&
            variable->parent->arguments.count == 1)
            patch_delete(patch, variable->parent);
        else
            patch_replace(patch, readings.items[i], "1U");
    }
    patch_prune(patch);
    for (size_t i = 0; i < launches.count; i++)
        if (leaves_its_comment(patch, launches.items[i]->parent))
            drop_stale_comment(patch, launches.items[i]);
    return true;
}

bool single_launch_anew(struct patch *patch, const struct core_count *count, const GArray *nests,
                        bool has_tail)
{
    const struct syntax *launch = count->launch->call;
    struct syntax_list saves = source_calls(launch->file->model, "SaveToBuffer");
    const struct syntax *save = saves.count == 1 ? saves.items[0] : NULL;
    const struct syntax *place = outer_statement(save);
    const char *setter = patch_quote(patch, launch->left);

    if (count->launch->style != LAUNCH_SET_BLOCK_DIM || !place ||
        function_of(place) != function_of(launch) || !always_reaches(place) ||
        !drop_old_launches(patch, place))
        return false;
    struct edits *edits = patch_edits(patch);
    const char *cores = edit_fresh_name(edits, style_local(place, "aiv cores"));
    const char *turns =
        syntax_is(save->receiver, SYNTAX_NAME, NULL) && !syntax_type(save->receiver).is_pointer
            ? most_turns(save->receiver, nests, has_tail)
            : NULL;
    const char *lines = platform_query(patch, count, place, "uint32_t", cores);

    if (turns) {
        const char *name = edit_fresh_name(edits, style_local(place, "kernel turns"));

        edit_include(edits, place->file, "<algorithm>");
        lines = internf("%s\nconst int64_t %s = %s;", lines, name, turns);
        cores = internf("static_cast<uint32_t>(std::min<int64_t>(%s, %s))", cores, name);
    }
    patch_insert_before(patch, place, internf("%s\n%s(%s);", lines, setter, cores));
    return true;
}
