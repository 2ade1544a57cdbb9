/* Finds the literal, constant or macro behind blockDim, and edits it where it is defined, so that
 * the host's tiling arithmetic follows. */
#include "rewrites/cores/count.h"

#include "base/text.h"
#include "rewrites/support/style.h"

#include <inttypes.h>
#include <string.h>

static bool is_number(const struct syntax *node, int64_t *value)
{
    return (node->kind == SYNTAX_LITERAL || node->kind == SYNTAX_NAME) &&
           flow_constant(node, value);
}

/* Is the value chosen among others, as in "min(n, 8)", "n < 8 ? n : 8" or "if (n > 8) n = 8"? */
static bool is_cap(const struct syntax *number)
{
    const struct syntax *operands[2];
    const struct syntax *parent = number->parent;
    while (parent->kind == SYNTAX_CAST)
        parent = parent->parent;
    const struct syntax *target = target_of(number);
    return idiom_minimum(parent, operands) ||
           (target && target->symbol && LENGTH(target->symbol->definitions) > 1);
}

/* Is it what the work is divided by, before the count is worked out again from the share? */
static bool is_first_divisor(const struct syntax *number, const GPtrArray *slice)
{
    for (guint i = 0; i < slice->len; i++) {
        struct quotient cores;
        if (!idiom_quotient(slice->pdata[i], &cores))
            continue;
        g_autoptr(GPtrArray) share = flow_slice(cores.divisor);
        for (guint j = 0; j < share->len; j++) {
            struct quotient split;
            if (idiom_quotient(share->pdata[j], &split) && syntax_uncast(split.divisor) == number &&
                syntax_equal(origin_of(split.dividend), origin_of(cores.dividend)))
                return true;
        }
    }
    return false;
}

static void find_limit(struct core_count *count)
{
    const struct syntax *block_dim = count->launch->block_dim;
    if (flow_constant(block_dim, &count->value)) {
        count->limit = syntax_uncast(block_dim);
        count->is_fixed = true;
        return;
    }
    g_autoptr(GPtrArray) slice = flow_slice(block_dim);
    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];
        int64_t value = 0;
        if (function_of(node) == function_of(block_dim) && is_number(node, &value) &&
            value > MAX(count->value, 1) && (is_cap(node) || is_first_divisor(node, slice))) {
            count->limit = node;
            count->value = value;
        }
    }
}

/* Is it the step of a loop from the core's index, or a constant named for the number of cores? */
static bool counts_cores(const struct syntax *number)
{
    struct counted_loop loop;
    const struct syntax *around = syntax_enclosing(number, SYNTAX_FOR);
    if (around && flow_counted_loop(around, &loop) && loop.step == number)
        return syntax_is(origin_of(loop.first), SYNTAX_CALL, "GetBlockIdx");
    const char *name = number->name;
    return number->symbol && number->symbol->kind >= SYMBOL_GLOBAL &&
           (name_has(name, "core") || name_has(name, "block")) &&
           (name_has(name, "num") || name_has(name, "dim") || name_has(name, "count") ||
            name_has(name, "cores")) &&
           !name_has(name, "per") && !name_has(name, "elem") && !name_has(name, "align");
}

static const struct syntax *find_twin(const struct core_count *count)
{
    const struct source_model *model = count->limit->file->model;
    for (size_t i = 0; i < source_file_count(model); i++) {
        EACH_NODE (node, source_file_at(model, i)->tree) {
            int64_t value = 0;
            if (function_of(node) && syntax_is_kernel(node) && counts_cores(node) &&
                is_number(node, &value) && value == count->value &&
                (!node->symbol || node->symbol->type.is_const ||
                 node->symbol->kind == SYMBOL_MACRO))
                return node;
        }
    }
    return NULL;
}

bool core_count_find(struct core_count *count, const struct source_model *model)
{
    const GArray *launches = source_launches(model);
    *count = (struct core_count){.launch = array_begin(launches)};
    if (!LENGTH(launches) || !function_of(count->launch->block_dim))
        return false;
    EACH (const struct launch, launch, launches) {
        if (function_of(launch->call) != function_of(count->launch->call) ||
            !syntax_equal(launch->block_dim, count->launch->block_dim))
            return false;
    }
    if (!flow_from_call(count->launch->block_dim, "GetCoreNum"))
        find_limit(count);
    if (count->is_fixed)
        count->twin = find_twin(count);
    return true;
}

bool core_count_reaches(const struct core_count *count, const struct syntax *expression)
{
    return flow_from_call(expression, "GetBlockNum") ||
           depends_on(expression, origin_of(count->twin)) ||
           depends_on(expression,
                      origin_of(count->limit ? count->limit : count->launch->block_dim));
}

/* Every place in the launching function that spells the limit (const struct syntax *). NULL if
 * another function uses it too. */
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
        if (function_of(use) != function)
            return NULL;
        g_ptr_array_add(places, (void *)use);
    }
    /* A literal is repeated in the test that chooses it, and in each of several launches. */
    EACH_NODE (node, constant ? NULL : outer_statement(origin)) {
        if (node == origin || (idiom_is_ordering(node->parent) && syntax_equal(node, origin)))
            g_ptr_array_add(places, (void *)node);
    }
    EACH (const struct launch, launch, source_launches(function->file->model)) {
        if (!constant && count->is_fixed)
            g_ptr_array_add(places, (void *)syntax_uncast(launch->block_dim));
    }
    return g_steal_pointer(&places);
}

static const char *fresh_variable(struct patch *patch, const struct syntax *near, const char *words)
{
    return edit_fresh_name(patch_edits(patch), style_variable(near->file, words));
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
                                 const struct core_demand *demand, const struct syntax *place,
                                 const char *type, const char *name)
{
    const struct syntax *work = algebra_find_name(demand->algebra, demand->work, place, false);
    if (!work)
        return demand->rule.kind == COUNT_ANY ? platform_query(patch, count, place, type, name)
                                              : NULL;
    const char *cores = fresh_variable(patch, place, "core num");
    const char *items = patch_quote(patch, work);
    if (demand->least_work > 1)
        items =
            internf("%s / %s", items,
                    patch_add_constant(patch, place, demand->least_work_name, demand->least_work,
                                       "Less work than this does not pay for starting a core."));
    edit_include(patch_edits(patch), place->file, "<algorithm>");
    const char *lines = internf("%s\n", platform_query(patch, count, place, "int64_t", cores));
    if (demand->least_work > 1 || demand->rule.kind == COUNT_ANY)
        lines =
            internf("%s%s = std::min(%s, std::max<int64_t>(%s, 1));\n", lines, cores, cores, items);
    if (demand->rule.kind != COUNT_ANY)
        lines = internf("%s%s", lines, keep_to_rule(patch, count, demand->rule, work, cores));
    return internf("%s%s %s = static_cast<%s>(%s);", lines, type, name, type, cores);
}

/* "min(rows, 8)" becomes "min(rows, coreNum)", with the type that the 8 had. */
static const char *raise_cap(struct patch *patch, const struct core_count *count,
                             const struct core_demand *demand)
{
    g_autoptr(GPtrArray) places = spellings(patch, count);
    if (!places)
        return NULL;
    const struct symbol *variable = count_variable(count);
    bool is_unbounded = demand->rule.kind == COUNT_ANY && demand->least_work <= 1;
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
    const char *lines = is_unbounded
                            ? platform_query(patch, count, place, limit_type(like), name)
                            : bounded_count(patch, count, demand, place, limit_type(like), name);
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
                               const struct core_demand *demand)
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
        const char *lines = bounded_count(patch, count, demand, place, "uint32_t", name);
        if (lines)
            patch_insert_before(patch, place, lines);
        return lines ? name : NULL;
    }
    /* The declaration moves down only if that lets it see how much work there is. */
    if (algebra_find_name(demand->algebra, demand->work, declaration, false) ||
        !algebra_find_name(demand->algebra, demand->work, place, false))
        place = earlier(place, declaration);
    patch_keep(patch, variable);
    const char *lines =
        bounded_count(patch, count, demand, place, limit_type(variable->declaration), name);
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

const char *core_count_raise(struct patch *patch, const struct core_count *count,
                             const struct core_demand *demand)
{
    patch_prune(patch);
    if (count->twin && !replace_twin(patch, count->twin))
        return NULL;
    return count->is_fixed ? raise_fixed(patch, count, demand) : raise_cap(patch, count, demand);
}
