/* Only the innermost loop of a nest changes. The loops around it run on every core as they did, so
 * a nest need not be perfect, and its body keeps its lines. */
#include "rewrites/spread/share.h"

#include "base/text.h"
#include "rewrites/support/style.h"

#include <string.h>

/* The names of a core's run of turns. */
struct run {
    const char *first, *length;
};

static const char *fresh(struct share_writer *writer, const char *words)
{
    return edit_fresh_name(patch_edits(writer->patch),
                           style_variable(writer->lines.user->file, words));
}

static const char *operand(const char *text)
{
    return strchr(text, ' ') ? internf("(%s)", text) : text;
}

static void take_in_turn(struct patch *patch, const struct nest *nest, struct sharers sharers)
{
    const struct nest_level *level = &nest->levels[0];
    const char *name = level->counted.counter->name;

    patch_replace(patch, level->counted.first,
                  nest->step ? internf("%s * %s", operand(sharers.index), nest->step)
                             : sharers.index);
    patch_replace(patch, level->visit->loop->step,
                  nest->step ? internf("%s += %s * %s", name, sharers.count, nest->step)
                             : internf("%s += %s", name, sharers.count));
}

static const char *turn_count(const struct nest *nest)
{
    const char *turns = internf("static_cast<int64_t>(%s)", nest->levels[0].limit);

    if (nest->step)
        return internf("(%s + %s - 1) / %s", turns, nest->step, nest->step);
    for (size_t i = 1; i < nest->depth; i++)
        turns = internf("%s * %s", turns, nest->levels[i].limit);
    return turns;
}

/* A run of the nest that begins inside a line cannot be cut at the ends of lines. */
static const char *keep_together(struct share_writer *writer, const struct nest *nest,
                                 struct sharers sharers, const char *turns, const char *length)
{
    const struct source_file *file = writer->lines.user->file;
    const char *test = nest->base == BASE_LOOSE
                           ? internf("%sGetBlockNum() > %s", style_library(file), sharers.count)
                           : lines_are_split(writer->patch, &writer->lines, turns);

    if (nest->base == BASE_BY_BLOCK && sharers.is_per_block)
        test = internf(strstr(test, "||") ? "%sGetBlockNum() > %s && (%s)"
                                          : "%sGetBlockNum() > %s && %s",
                       style_library(file), sharers.count, test);
    return internf("\n%s\nif (%s) {\n\t%s = %s;\n}",
                   style_comment(file, "Outputs that may start inside a line stay on one core."),
                   test, length, turns);
}

/* The lines that go before the nest. */
static const char *declare_run(struct share_writer *writer, const struct nest *nest,
                               struct sharers sharers, struct run run)
{
    const char *turns = nest->levels[0].limit;
    const char *lines = "";

    if (nest->depth > 1 || nest->step) {
        turns = fresh(writer, "total turns");
        lines = internf("const int64_t %s = %s;\n", turns, turn_count(nest));
    }
    const char *share =
        lines_share(writer->patch, &writer->lines, run.length, turns, sharers.count);

    if (nest->exception && g_str_has_prefix(share, "const "))
        share += strlen("const ");
    lines = internf("%s%s", lines, share);
    if (writer->lines.uses && nest->base != BASE_ZERO)
        lines = internf("%s%s", lines, keep_together(writer, nest, sharers, turns, run.length));
    if (nest->exception)
        lines = internf(
            "%s\n%s\nif (%s) {\n\t%s = %s;\n}", lines,
            style_comment(writer->lines.user->file,
                          "These turns have no outputs of their own: they stay on one core."),
            nest->exception, run.length, turns);
    return internf("%s\nconst int64_t %s = %s * %s;", lines, run.first, run.length,
                   operand(sharers.index));
}

static void take_run(struct share_writer *writer, const struct nest *nest, const char *lines,
                     struct run run)
{
    const struct nest_level *level = &nest->levels[0];
    const char *name = fresh(writer, nest->step ? "core end" : "end turn");
    const char *end = internf("%s + %s", run.first, run.length);

    if (nest->step)
        end = internf("(%s) * %s", end, nest->step);
    patch_insert_before(writer->patch, level->visit->loop,
                        internf("%s\nconst %s %s = %s < %s ? %s : %s;", lines,
                                level->counted.counter->type.name, name, end, level->limit, end,
                                level->limit));
    patch_replace(writer->patch, level->counted.first,
                  nest->step ? internf("%s * %s", run.first, nest->step) : run.first);
    patch_replace(writer->patch, level->counted.limit, name);
}

static const char *clamp_function(struct share_writer *writer)
{
    const struct syntax *top = writer->lines.user;

    if (writer->clamp)
        return writer->clamp;
    while (top->parent->kind != SYNTAX_FILE &&
           (top->parent->kind != SYNTAX_NAMESPACE ||
            g_str_has_prefix(syntax_text(top->parent), "extern")))
        top = top->parent;
    writer->clamp = edit_fresh_name(patch_edits(writer->patch), "ClampTurn");
    patch_insert_before(writer->patch, top,
                        internf("__aicore__ inline int64_t %s(int64_t turn, int64_t turns)\n{\n"
                                "\treturn turn < 0 ? 0 : (turn < turns ? turn : turns);\n}\n",
                                writer->clamp));
    return writer->clamp;
}

/* The number of the innermost loop's first turn, among all of the nest. */
static const char *turns_before(const struct nest *nest)
{
    const char *turns = internf("static_cast<int64_t>(%s)", nest->levels[0].counted.counter->name);

    for (size_t i = 1; i + 1 < nest->depth; i++)
        turns = internf("(%s * %s + %s)", turns, nest->levels[i].limit,
                        nest->levels[i].counted.counter->name);
    return internf("%s * %s", turns, nest->levels[nest->depth - 1].limit);
}

static void take_nested_run(struct share_writer *writer, const struct nest *nest, struct run run)
{
    const struct nest_level *inner = &nest->levels[nest->depth - 1];
    const struct syntax *place = inner->visit->loop;
    const char *type = inner->counted.counter->type.name;
    const char *counter = inner->counted.counter->name;
    const char *clamp = clamp_function(writer);
    const char *start = fresh(writer, "core start");
    const char *begin = fresh(writer, internf("%s begin", counter));
    const char *end = fresh(writer, internf("%s end", counter));
    const char *lines = internf("const int64_t %s = %s - %s;\nconst %s %s = %s(%s, %s);\n"
                                "const %s %s = %s(%s + %s, %s);",
                                start, run.first, turns_before(nest), type, begin, clamp, start,
                                inner->limit, type, end, clamp, start, run.length, inner->limit);

    if (nest->skips_outer_turns) {
        place = inner->visit->parent->loop->body->children.items[0];
        lines = internf("%s\nif (%s == %s) {\n\tcontinue;\n}", lines, begin, end);
    }
    patch_insert_before(writer->patch, place, lines);
    patch_replace(writer->patch, inner->counted.first, begin);
    patch_replace(writer->patch, inner->counted.limit, end);
}

void share_write(struct share_writer *writer, const struct nest *nest, struct sharers sharers,
                 bool keeps_lines)
{
    /* The new lines name what the old ones did. */
    EACH_NODE (node, nest->levels[0].visit->loop)
        patch_keep(writer->patch, node->symbol);
    writer->lines.uses = keeps_lines ? nest->uses : NULL;
    if (nest->depth == 1 && !writer->lines.uses && !nest->exception) {
        take_in_turn(writer->patch, nest, sharers);
        return;
    }
    struct run run = {fresh(writer, "first turn"), fresh(writer, "core turns")};
    const char *lines = declare_run(writer, nest, sharers, run);

    if (nest->depth == 1) {
        take_run(writer, nest, lines, run);
        return;
    }
    patch_insert_before(writer->patch, nest->levels[0].visit->loop, lines);
    take_nested_run(writer, nest, run);
}

/* The last core has the fewest turns, so it takes a tail. */
void share_write_exit(struct patch *patch, const struct syntax *statement, struct sharers sharers,
                      bool has_tail)
{
    patch_insert_before(patch, statement,
                        internf("%s\nif (%s != %s) {\n\treturn;\n}",
                                style_comment(statement->file, "The rest is one core's work."),
                                sharers.index, has_tail ? internf("%s - 1", sharers.count) : "0"));
}
