/* What the source says of chips: conditions that are settled on Atlas A2, and operators that are
 * written for another chip altogether. */
#include "checkers/source/build.h"
#include "checkers/source/flow.h"

enum { MAX_CONDITION_DEPTH = 8 };

/* Of SocVersion and NpuArch. A3 has A2's cores. */
static const char a2_names[] = "ASCEND910B ASCEND910_93 DAV_2201";
/* The register and SIMT programming models, which A2 lacks. */
static const char newer_words[] =
    "RegTensor MaskReg MicroAPI __VEC_SCOPE__ __simd_vf__ __simt_vf__ "
    "__simd_callee__ asc_vf_call VF_CALL Simt threadIdx";

static bool names_other_chip(const struct syntax *node)
{
    node = syntax_uncast(node);
    if (!syntax_is(node, SYNTAX_NAME, NULL) || node->symbol || is_among(node->name, a2_names))
        return false;
    size_t letters = strcspn(node->name, "0123456789");

    return node->name[letters] && (g_str_has_prefix(node->name, "DAV_") ||
                                   (letters == 6 && g_str_has_prefix(node->name, "ASCEND")));
}

/* Only what the compiler knows is trusted: a variable may be written in ways that are not seen. */
static bool is_known_when_compiled(const struct syntax *condition)
{
    EACH_NODE (node, condition) {
        const struct symbol *symbol = node->symbol;

        if (node->kind == SYNTAX_CALL || node->kind == SYNTAX_MEMBER)
            return false;
        if (node->kind == SYNTAX_NAME &&
            !(symbol && (symbol->kind == SYMBOL_MACRO ||
                         (symbol->kind == SYMBOL_GLOBAL && symbol->type.is_const))))
            return false;
    }
    return true;
}

static bool settle(const struct syntax *condition, bool *holds, int depth);

static bool settle_logic(const struct syntax *condition, bool *holds, int depth)
{
    bool decisive = same(condition->name, "||");
    bool left = !decisive;
    bool right = !decisive;
    bool knows_left = settle(condition->left, &left, depth + 1);
    bool knows_right = settle(condition->right, &right, depth + 1);

    *holds = (knows_left && left == decisive) || (knows_right && right == decisive) ? decisive
                                                                                    : !decisive;
    return *holds == decisive || (knows_left && knows_right);
}

static bool settle(const struct syntax *condition, bool *holds, int depth)
{
    int64_t value = 0;

    if (!condition || depth > MAX_CONDITION_DEPTH)
        return false;
    if (condition->kind == SYNTAX_BINARY && is_among(condition->name, "&& ||"))
        return settle_logic(condition, holds, depth);
    if (syntax_is(condition, SYNTAX_UNARY, "!") && settle(condition->left, holds, depth + 1)) {
        *holds = !*holds;
        return true;
    }
    *holds = same(condition->name, "!=");
    if (condition->kind == SYNTAX_BINARY && is_among(condition->name, "== !=") &&
        (names_other_chip(condition->left) || names_other_chip(condition->right)))
        return true;
    if (condition->kind == SYNTAX_CALL)
        return g_ascii_strncasecmp(condition->name, "IsRegbase", strlen("IsRegbase")) == 0;
    if (is_known_when_compiled(condition) && flow_constant(condition, &value)) {
        *holds = value != 0;
        return true;
    }
    /* "bool is310p = soc == SocVersion::ASCEND310P;" */
    const struct syntax *origin =
        same(syntax_type(condition).name, "bool") ? flow_origin(condition) : condition;

    return origin != condition && origin->kind != SYNTAX_LITERAL &&
           settle(origin, holds, depth + 1);
}

bool condition_is_settled(const struct syntax *condition, bool *holds)
{
    return settle(condition, holds, 0);
}

/* The first AddConfig, if they all name other chips. */
static const struct syntax *other_config(const struct source_model *model, bool *declares_a2)
{
    struct syntax_list configs = source_calls(model, "AddConfig");

    for (size_t i = 0; i < configs.count; i++) {
        const struct syntax *chip = syntax_argument(configs.items[i], 0);

        *declares_a2 |= !syntax_is(chip, SYNTAX_LITERAL, NULL) || strcasestr(chip->name, "910b") ||
                        strstr(chip->name, "910_93");
    }
    return configs.count && !*declares_a2 ? syntax_argument(configs.items[0], 0) : NULL;
}

static const struct token *newer_word_in(const struct syntax *function)
{
    for (const struct token *token = token_from(function->file, function->start);
         token->start < function->end; token++)
        if (token->kind == TOKEN_WORD && is_among(token->text, newer_words) &&
            source_is_live(function->file, token->start))
            return token;
    return NULL;
}

struct source_gap source_other_chip(const struct source_model *model)
{
    bool declares_a2 = false;
    const struct syntax *config = other_config(model, &declares_a2);
    struct syntax_list functions = source_nodes(model, SYNTAX_FUNCTION);

    if (config)
        return (struct source_gap){
            syntax_location(config), true,
            SAY("reading.other_config", WITH("chip", "%s", syntax_summary(config)))};
    for (size_t i = 0; i < functions.count && !declares_a2; i++) {
        const struct syntax *function = functions.items[i];

        if (!function->body || !symbol_inside(function->symbol)->runs_on_device)
            continue;
        const struct token *word = newer_word_in(function);

        if (word)
            return (struct source_gap){{function->file->path, word->line},
                                       true,
                                       SAY("reading.newer_api", WITH("word", "%s", word->text))};
        if (file_inside(function->file)->is_for_other_chip)
            return (struct source_gap){syntax_location(function), true,
                                       text_lookup("reading.other_folder")};
    }
    return (struct source_gap){0};
}
