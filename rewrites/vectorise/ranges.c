/* Tests of an index against bounds, as around a padded window. The lanes that pass one are next to
 * each other, so the new code keeps the first and the end of them. */
#include "rewrites/vectorise/reader.h"

#include "checkers/facts/arithmetic.h"

enum { MOST_BOUNDS = 6 };

/* low <= value < high */
struct bound {
    struct expression value;
    int axis;
    const char *low, *high;
    bool wraps; /* it is compared as unsigned, which turns away what is below zero too */
};

struct clip {
    struct bound bounds[MOST_BOUNDS];
    size_t count;
    const char *fails, *holds; /* the parts that are the same in all lanes */
};

static bool is_same_in_all_lanes(const struct reader *reader, struct expression test)
{
    struct stride stride;

    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (!stride_along(reader, test, axis, &stride) || stride.times != 0)
            return false;
    return true;
}

static void add_scalar_part(const struct reader *reader, struct clip *clip, struct expression test,
                            bool wanted)
{
    const char *plain = test.node->kind == SYNTAX_BINARY && !name_is_in(test.node->name, "&& ||")
                            ? spell(reader, test)
                            : spell_as_operand(reader, test);
    const char *negated = internf("!%s", spell_as_operand(reader, test));
    const char *fails = wanted ? negated : plain;
    const char *holds = wanted ? plain : negated;

    clip->fails = clip->fails ? internf("%s || %s", clip->fails, fails) : fails;
    clip->holds = clip->holds ? internf("%s && %s", clip->holds, holds) : holds;
}

static struct bound *bound_for(struct clip *clip, struct expression value, bool is_high)
{
    for (size_t i = 0; i < clip->count; i++) {
        struct bound *bound = &clip->bounds[i];

        if (bound->value.frame == value.frame && syntax_equal(bound->value.node, value.node) &&
            !(is_high ? bound->high : bound->low))
            return bound;
    }
    if (clip->count == MOST_BOUNDS)
        return NULL;
    clip->bounds[clip->count] = (struct bound){.value = value};
    return &clip->bounds[clip->count++];
}

static bool add_bound(const struct reader *reader, struct clip *clip, struct expression test,
                      bool wanted)
{
    const struct syntax *node = test.node;
    bool is_left = variation(reader, part_of(test, node->left)) & ALONG_BOTH;
    struct expression value = part_of(test, is_left ? node->left : node->right);
    struct expression limit = part_of(test, is_left ? node->right : node->left);
    bool is_high = ((node->name[0] == '<') == is_left) == wanted;
    bool is_inclusive = (node->name[1] == '=') == wanted;
    unsigned axes = variation(reader, value) & ALONG_BOTH;
    int axis = axes == ALONG_OUTER ? OUTER : INNER;
    struct stride stride;

    if (axes == ALONG_BOTH || variation(reader, limit) & NOT_UNIFORM ||
        syntax_type(value.node).kind != TYPE_INTEGER ||
        syntax_type(limit.node).kind != TYPE_INTEGER || syntax_type(value.node).is_pointer ||
        !stride_along(reader, value, axis, &stride))
        return false;
    struct bound *bound = bound_for(clip, value, is_high);
    bool wraps =
        (is_unsigned(value.node) || is_unsigned(limit.node)) && may_be_negative(reader, value);

    if (!bound || (wraps && !is_high))
        return false;
    bound->axis = axis;
    bound->wraps |= wraps;
    *(is_high ? &bound->high : &bound->low) =
        is_inclusive == is_high ? internf("%s + 1", spell_as_operand(reader, limit))
                                : spell(reader, limit);
    return true;
}

static bool add_parts(const struct reader *reader, struct clip *clip, struct expression test,
                      bool wanted)
{
    const struct syntax *node = test.node;
    const struct variable *variable = variable_named(reader, test);

    if (variable && variable->kind == VARIABLE_ALIAS)
        return add_parts(reader, clip, variable->value, wanted);
    if (syntax_is(node, SYNTAX_UNARY, "!"))
        return add_parts(reader, clip, part_of(test, node->left), !wanted);
    if (syntax_is(node, SYNTAX_BINARY, wanted ? "&&" : "||"))
        return add_parts(reader, clip, part_of(test, node->left), wanted) &&
               add_parts(reader, clip, part_of(test, node->right), wanted);
    if (is_same_in_all_lanes(reader, test)) {
        add_scalar_part(reader, clip, test, wanted);
        return true;
    }
    return idiom_is_ordering(node) && add_bound(reader, clip, test, wanted);
}

static void act_test(struct reader *reader, const char *fails, const char *holds, int *opens)
{
    reader_line(reader, ACTION_OPEN, internf("if (%s)", opens ? holds : fails));
    if (opens) {
        ++*opens;
    } else {
        reader_line(reader, ACTION_LINE, "continue;");
        reader_line(reader, ACTION_CLOSE, NULL);
    }
}

/* A 64-bit offset that was made of a 32-bit one below zero is no start for the other lanes'. */
static bool has_wrapped_offset(const struct reader *reader, int axis)
{
    for (guint i = 0; i < reader->variables->len; i++) {
        const struct variable *variable = reader->variables->pdata[i];
        struct type type = variable->symbol->type;
        bool is_wide = type.is_pointer || type.kind != TYPE_INTEGER ||
                       type_dtypes(type) & (DTYPE_BIT(OPTIM_INT64) | DTYPE_BIT(OPTIM_UINT64));

        EACH_NODE (node, is_wide && variable->kind == VARIABLE_SCALAR ? variable->value.node : NULL)
            if (syntax_is_expression(node) &&
                type_dtypes(syntax_type(node)) == DTYPE_BIT(OPTIM_UINT32) &&
                variation(reader, part_of(variable->value, node)) & 1U << axis &&
                may_be_negative(reader, part_of(variable->value, node)))
                return true;
    }
    return false;
}

static bool act_bound(struct reader *reader, const struct bound *bound, int *opens)
{
    const struct tile_names *names = &reader->kernel->names;
    const struct axis *axis = NULL;
    const char *value = spell(reader, bound->value);
    const char *low = bound->low ? bound->low : bound->wraps ? "0" : "INT64_MIN";
    struct stride stride;

    for (int i = 0; i < reader->depth; i++)
        if (reader->loops[i].axis && reader->loops[i].axis->index == bound->axis)
            axis = reader->loops[i].axis;
    if (!axis || !stride_along(reader, bound->value, bound->axis, &stride) ||
        (bound->wraps && !g_str_equal(low, "0")) || has_wrapped_offset(reader, bound->axis))
        return false;
    if (bound->wraps && type_dtypes(syntax_type(bound->value.node)) == DTYPE_BIT(OPTIM_UINT32))
        value = type_dtypes(syntax_type(syntax_uncast(bound->value.node))) == DTYPE_BIT(OPTIM_INT32)
                    ? spell(reader, part_of(bound->value, syntax_uncast(bound->value.node)))
                    : internf("static_cast<int32_t>(%s)", value);
    const struct syntax *tested = syntax_uncast(bound->value.node);
    const char *before = reader->ranges.of[bound->axis];
    const char *lanes = reader_fresh_name(
        reader, tested->kind == SYNTAX_NAME ? tested->name : axis->counter, "lanes");

    reader_line(reader, ACTION_LINE,
                internf("const %s %s = %s.Within(%s, %s, %s, %s, %s);", names->lanes_type, lanes,
                        names->object, before ? before : internf("{0, %s}", axis->count), value,
                        stride_text(&stride), low, bound->high ? bound->high : "INT64_MAX"));
    act_test(reader, internf("%s.first == %s.end", lanes, lanes),
             internf("%s.first < %s.end", lanes, lanes), opens);
    reader->ranges.of[bound->axis] = lanes;
    reader->nest->clips = true;
    return true;
}

bool read_clip(struct reader *reader, struct expression test, bool wanted, int *opens)
{
    struct clip clip = {0};

    if (variation(reader, test) & (READS_TILE | READS_CARRIED | READS_MEMORY | HAS_EFFECT) ||
        !add_parts(reader, &clip, test, wanted))
        return false;
    if (clip.fails)
        act_test(reader, clip.fails, clip.holds, opens);
    for (size_t i = 0; i < clip.count; i++)
        if (!act_bound(reader, &clip.bounds[i], opens))
            return false;
    return true;
}
