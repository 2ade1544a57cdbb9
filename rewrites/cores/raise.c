/* Edits the core count where it is defined, so that the host's tiling arithmetic follows. */
#include "rewrites/cores/raise.h"

#include "base/text.h"
#include "rewrites/support/style.h"

#include <inttypes.h>
#include <string.h>

/* "batch != BATCH": the constant also stands for a size. */
static bool is_compared_with_size(const struct syntax *use)
{
    while (use->parent->kind == SYNTAX_CAST)
        use = use->parent;
    const struct syntax *test = use->parent;
    return test->kind == SYNTAX_BINARY && name_is_in(test->name, "== !=") &&
           test->left->kind != SYNTAX_LITERAL && test->right->kind != SYNTAX_LITERAL;
}

/* Every place in the launching function that spells the limit (const struct syntax *). NULL if
 * another function uses it too, or it has another meaning as well. */
static GPtrArray *spellings(const struct patch *patch, const struct core_count *count)
{
    const struct syntax *function = function_of(count->limit);
    const struct syntax *origin = origin_of(count->limit);
    const struct syntax *definition = target_of(origin);
    const struct symbol *constant =
        count->limit == origin || !definition ? NULL : definition->symbol;
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (size_t i = 0; constant && i < constant->uses.count; i++) {
        const struct syntax *use = constant->uses.items[i];
        if (patch_removes(patch, use))
            continue;
        if (function_of(use) != function || is_compared_with_size(use))
            return NULL;
        g_ptr_array_add(places, (void *)use);
    }
    /* A literal is repeated in the test that chooses it, and in each of several launches. */
    EACH_NODE (node, constant ? NULL : outer_statement(origin)) {
        if (node == origin || (idiom_is_ordering(node->parent) && syntax_equal(node, origin)))
            g_ptr_array_add(places, (void *)node);
    }
    EACH (const struct launch, launch, source_launches(function->file->model)) {
        if (!constant && count->is_fixed &&
            syntax_equal(launch->block_dim, count->launch->block_dim))
            g_ptr_array_add(places, (void *)syntax_uncast(launch->block_dim));
    }
    EACH_NODE (node, constant ? NULL : count->copy) {
        if (syntax_equal(node, origin))
            g_ptr_array_add(places, (void *)node);
    }
    return g_steal_pointer(&places);
}

static bool file_has_word(const struct source_file *file, const char *word)
{
    for (size_t i = 0; i < file->token_count; i++) {
        if (g_str_equal(file->tokens[i].text, word))
            return true;
    }
    return false;
}

/* A local of the host may have the name of a tiling field, or of something in the kernel. */
static const char *fresh_variable(struct patch *patch, const struct syntax *near, const char *words)
{
    static const char *const synonyms[][2] = {{"core num", "aiv num"},
                                              {"block dim", "used cores"},
                                              {"ascendc platform", "chip platform"}};
    const char *wanted = style_local(near, words);
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++) {
        if (g_str_equal(words, synonyms[i][0]) && file_has_word(near->file, wanted))
            wanted = style_local(near, synonyms[i][1]);
    }
    const char *fresh = edit_fresh_name(patch_edits(patch), wanted);
    return file_has_word(near->file, wanted) ? fresh : wanted;
}

/* "platform->", if the function has such a variable by `place` already; else NULL. */
static const char *known_platform(const struct syntax *place)
{
    EACH_NODE (node, place->parent) {
        if (node->kind != SYNTAX_VARIABLE || !node->right || node->order > place->order ||
            node->parent->parent != place->parent)
            continue;
        const char *value = syntax_text(node->right);
        if (g_str_has_suffix(value, "PlatformAscendCManager::GetInstance()"))
            return internf("%s->", node->name);
        if (syntax_is(node->right, SYNTAX_CALL, "PlatformAscendC"))
            return internf("%s.", node->name);
    }
    return NULL;
}

const char *platform_query(struct patch *patch, const struct core_count *count,
                           const struct syntax *place, const char *type, const char *name)
{
    const char *known = place ? known_platform(place) : NULL;
    if (known)
        return internf("%s %s = %sGetCoreNumAiv();", type, name, known);
    const struct syntax *call = count->launch->call;
    const char *platform = fresh_variable(patch, call, "ascendc platform");
    edit_include(patch_edits(patch), call->file, "\"tiling/platform/platform_ascendc.h\"");
    if (count->launch->style == LAUNCH_SET_BLOCK_DIM)
        return internf("auto %s = platform_ascendc::PlatformAscendC(%s->GetPlatformInfo());\n"
                       "%s %s = %s.GetCoreNumAiv();",
                       platform, syntax_text(call->receiver), type, name, platform);
    return internf("auto %s = platform_ascendc::PlatformAscendCManager::GetInstance();\n"
                   "%s %s = %s->GetCoreNumAiv();",
                   platform, type, name, platform);
}

bool make_assignable(struct patch *patch, const struct symbol *local)
{
    static const char word[] = "const ";
    const struct syntax *declaration = local->declaration->parent;
    if (!local->type.is_const)
        return true;
    if (local->kind != SYMBOL_LOCAL || declaration->in_macro ||
        !g_str_has_prefix(syntax_text(declaration), word))
        return false;
    edit_range(patch_edits(patch), declaration->file, declaration->start,
               declaration->start + strlen(word), "%s", "");
    return true;
}

static const char *limit_type(const struct syntax *limit)
{
    struct type type = syntax_type(limit);
    if (limit->kind == SYNTAX_LITERAL)
        return name_has(limit->name, "l")   ? "int64_t"
               : name_has(limit->name, "u") ? "uint32_t"
                                            : "int32_t";
    return type.kind == TYPE_INTEGER && type.name ? type.name : "int32_t";
}

static const struct syntax *first_statement(const GPtrArray *nodes)
{
    const struct syntax *first = NULL;
    for (guint i = 0; i < nodes->len; i++)
        first = earlier(first, outer_statement(nodes->pdata[i]));
    return first;
}

/* The local that holds the limit, if it is declared on its own. */
static const struct symbol *count_variable(const struct core_count *count)
{
    const struct symbol *symbol = count->limit->symbol;
    if (!symbol || symbol->kind != SYMBOL_LOCAL || LENGTH(symbol->definitions) != 1)
        return NULL;
    const struct syntax *declaration = symbol->declaration->parent;
    return symbol->declaration->right && declaration->arguments.count == 1 &&
                   declaration == outer_statement(declaration)
               ? symbol
               : NULL;
}

/* Lines that lower the variable `cores` to a count that the split is right for. */
static const char *keep_to_rule(struct patch *patch, const struct core_count *count,
                                struct count_rule rule, const struct syntax *work,
                                const char *cores)
{
    const char *items = patch_quote(patch, work);
    if (rule.kind == COUNT_EVEN) {
        const char *unit = cores;
        if (rule.grain > 1)
            unit =
                internf("(%s * %s)", cores,
                        patch_add_constant(patch, work, "share grain", rule.grain,
                                           "The kernel needs shares that are multiples of this."));
        return internf("%s\n%s = std::max<int64_t>(%s, %" PRId64 ");\n"
                       "while (%s > %" PRId64 " && %s %% %s != 0) {\n\t--%s;\n}\n",
                       style_comment(work->file, "The most cores that share the work evenly."),
                       cores, cores, count->value, cores, count->value, items, unit, cores);
    }
    const char *share = fresh_variable(patch, work, "full share");
    const char *some = fresh_variable(patch, work, "work items");
    const char *rounding = rule.grain == 1
                               ? ""
                               : internf("%s = (%s + %" PRId64 ") / %" PRId64 " * %" PRId64 ";\n",
                                         share, share, rule.grain - 1, rule.grain, rule.grain);
    return internf(
        "%s\nint64_t %s = std::max<int64_t>(%s, 1);\nint64_t %s = (%s + %s - 1) / %s;\n"
        "%s%s = (%s + %s - 1) / %s;\n",
        style_comment(work->file, "Shares are rounded up, so start only the cores that get work."),
        some, items, share, some, cores, cores, rounding, cores, some, share, share);
}

/* Lines that declare `name` as the platform's cores, or fewer if there is little work or the split
 * asks for it. NULL if it does, and the work has no name there. */
static const char *bounded_count(struct patch *patch, const struct core_count *count,
                                 const struct core_demand *demand, struct exception exception,
                                 const struct syntax *place, const char *type, const char *name)
{
    const struct syntax *work = algebra_find_name(demand->algebra, demand->work, place, false);
    const char *test = exception.spell ? exception.spell(patch, place, exception.data) : NULL;
    if ((exception.spell && !test) || (!work && demand->rule.kind != COUNT_ANY))
        return NULL;
    if (!work && !test)
        return platform_query(patch, count, place, type, name);
    const char *cores = fresh_variable(patch, place, "core num");
    const char *lines = internf("%s\n", platform_query(patch, count, place, "int64_t", cores));
    if (work)
        edit_include(patch_edits(patch), place->file, "<algorithm>");
    if (work && (demand->least_work > 1 || demand->rule.kind == COUNT_ANY)) {
        const char *items = patch_quote(patch, work);
        if (demand->least_work > 1)
            items = internf(
                "%s / %s", items,
                patch_add_constant(patch, place, demand->least_work_name, demand->least_work,
                                   "Less work than this does not pay for starting a core."));
        lines =
            internf("%s%s = std::min(%s, std::max<int64_t>(%s, 1));\n", lines, cores, cores, items);
    }
    if (demand->rule.kind != COUNT_ANY)
        lines = internf("%s%s", lines, keep_to_rule(patch, count, demand->rule, work, cores));
    if (test)
        lines =
            internf("%s%s\nif (%s) {\n\t%s = %" PRId64 ";\n}\n", lines,
                    style_comment(place->file,
                                  "Other shares could have two cores store into one cache line."),
                    test, cores, count->value);
    return internf("%s%s %s = static_cast<%s>(%s);", lines, type, name, type, cores);
}

/* "min(rows, 8)" becomes "min(rows, coreNum)", with the type that the 8 had. */
static const char *raise_cap(struct patch *patch, const struct core_count *count,
                             const struct core_demand *demand, struct exception exception)
{
    g_autoptr(GPtrArray) places = spellings(patch, count);
    if (!places)
        return NULL;
    const struct symbol *variable = count_variable(count);
    bool is_unbounded =
        demand->rule.kind == COUNT_ANY && demand->least_work <= 1 && !exception.spell;
    if (variable && is_unbounded &&
        origin_of(count->limit) == syntax_uncast(variable->declaration->right)) {
        const struct syntax *declaration = variable->declaration->parent;
        patch_replace(
            patch, declaration,
            platform_query(patch, count, declaration, limit_type(count->limit), variable->name));
        return variable->name;
    }
    const char *name = fresh_variable(patch, count->limit, is_unbounded ? "core num" : "max cores");
    /* A bare int literal fits any comparison; a variable should match what it is compared with. */
    const struct syntax *like = count->limit;
    const struct syntax *operands[2];
    if (like->kind == SYNTAX_LITERAL && idiom_minimum(like->parent, operands))
        like = operands[operands[0] == like];
    else if (like->kind == SYNTAX_LITERAL && target_of(like))
        like = target_of(like);
    if (syntax_type(like).kind != TYPE_INTEGER)
        like = count->limit;
    const struct syntax *place = first_statement(places);
    if (!is_unbounded && !algebra_find_name(demand->algebra, demand->work, place, false))
        return NULL;
    const char *lines = is_unbounded ? platform_query(patch, count, place, limit_type(like), name)
                                     : bounded_count(patch, count, demand, exception, place,
                                                     limit_type(like), name);
    if (!lines)
        return NULL;
    patch_insert_before(patch, place, lines);
    for (guint i = 0; i < places->len; i++)
        patch_replace(patch, places->pdata[i], name);
    return name;
}

/* Puts the lines where the count was declared, or else further down, with its comment. */
static void redeclare(struct patch *patch, const struct core_count *count,
                      const struct syntax *declaration, const struct syntax *place,
                      const char *lines)
{
    const char *comment = edit_own_comment(declaration);
    bool is_comment_stale = strstr(comment, internf("%" PRId64, count->value));
    if (place == declaration && !is_comment_stale) {
        patch_replace(patch, declaration, lines);
        return;
    }
    patch_delete(patch, declaration);
    if (*comment && !is_comment_stale)
        patch_insert_after(patch, place->parent->children.items[place->position - 1],
                           internf("\n%s%s", comment, lines));
    else
        patch_insert_before(patch, place, lines);
}

static const char *raise_fixed(struct patch *patch, const struct core_count *count,
                               const struct core_demand *demand, struct exception exception)
{
    g_autoptr(GPtrArray) places = spellings(patch, count);
    if (!places)
        return NULL;
    const struct symbol *variable = count_variable(count);
    const struct syntax *declaration = variable ? variable->declaration->parent : NULL;
    const char *name = variable ? variable->name : fresh_variable(patch, count->limit, "block dim");
    for (size_t i = 0; variable && i < variable->uses.count; i++)
        g_ptr_array_add(places, (void *)variable->uses.items[i]);

    const struct syntax *place = outer_statement(demand->user);
    for (guint i = 0; i < places->len; i++) {
        const struct syntax *use = places->pdata[i];
        if (syntax_contains(declaration, use) || patch_removes(patch, use))
            continue;
        place = earlier(place, outer_statement(use));
        if (!variable || use->symbol != variable)
            patch_replace(patch, use, name);
    }
    if (!variable) {
        const char *lines = bounded_count(patch, count, demand, exception, place, "uint32_t", name);
        if (lines)
            patch_insert_before(patch, place, lines);
        return lines ? name : NULL;
    }
    /* The declaration moves down only if that lets it see how much work there is. */
    if (algebra_find_name(demand->algebra, demand->work, declaration, false) ||
        !algebra_find_name(demand->algebra, demand->work, place, false))
        place = earlier(place, declaration);
    patch_keep(patch, variable);
    const char *lines = bounded_count(patch, count, demand, exception, place,
                                      limit_type(variable->declaration), name);
    if (lines)
        redeclare(patch, count, declaration, place, lines);
    return lines ? name : NULL;
}

/* Has the kernel ask for the count. False if it needs the number at compile time. */
static bool replace_twin(struct patch *patch, const struct syntax *twin)
{
    struct syntax_list uses = twin->symbol ? twin->symbol->uses : (struct syntax_list){&twin, 1};
    for (size_t i = 0; i < uses.count; i++) {
        const struct syntax *use = uses.items[i];
        if (!syntax_is_kernel(use) || patch_removes(patch, use))
            continue;
        if (!function_of(use) || syntax_enclosing(use, SYNTAX_TYPE) ||
            strstr(syntax_text(syntax_statement(use)), "constexpr"))
            return false;
        patch_replace(patch, use, internf("%sGetBlockNum()", style_library(use->file)));
    }
    return true;
}

const char *core_count_raise_unless(struct patch *patch, const struct core_count *count,
                                    const struct core_demand *demand, struct exception exception)
{
    patch_prune(patch);
    if (count->twin && !replace_twin(patch, count->twin))
        return NULL;
    return count->is_fixed ? raise_fixed(patch, count, demand, exception)
                           : raise_cap(patch, count, demand, exception);
}

const char *core_count_raise(struct patch *patch, const struct core_count *count,
                             const struct core_demand *demand)
{
    return core_count_raise_unless(patch, count, demand, (struct exception){0});
}
