/* Each TPipe is declared just before its object, so it lives as long as it did as a member. */
#include "rewrites/pipe/pipe.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/buffers.h"
#include "checkers/source/conditionals.h"
#include "rewrites/pipe/holder.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/patch.h"
#include "rewrites/support/style.h"

#include <string.h>

static void holders_free(void *holders)
{
    EACH (struct holder, holder, (GArray *)holders)
        holder_clear(holder);
    g_array_unref(holders);
}

static size_t count_word(const struct syntax *node, const char *word)
{
    size_t count = 0;

    for (const struct token *token = node->file->tokens;
         token->kind != TOKEN_END && token->start < node->end; token++)
        count += token->start >= node->start && g_str_equal(token->text, word);
    return count;
}

/* "TPipe *name" or "TPipe* name", as the file has it. */
static const char *pointer_text(const struct symbol *pipe, const char *name)
{
    const struct source_file *file = pipe->declaration->file;
    int lead = 0;

    for (size_t i = 1; i + 1 < file->token_count; i++) {
        const struct token *sign = &file->tokens[i];

        if (name_is_in(sign->text, "* &") && sign[-1].kind == TOKEN_WORD)
            lead += (sign[-1].end == sign->start) -
                    (sign[-1].end < sign->start && sign[1].start == sign->end);
    }
    return internf("%s%s%s", syntax_text(pipe->declaration->parent->left), lead > 0 ? "* " : " *",
                   name);
}

/* The member's name without the marks of a member. */
static const char *bare_name(const struct symbol *pipe)
{
    const char *name = pipe->name + (g_str_has_prefix(pipe->name, "m_") ? 2 : 0);

    return internf("%.*s", (int)strlen(name) - g_str_has_suffix(name, "_"), name);
}

/* Can a parameter stand for the member everywhere? */
static bool only_openers_use(const struct holder *holder)
{
    const struct symbol *pipe = holder->pipe;
    size_t uses = 0, words = 0;

    for (guint i = 0; i < holder->openers->len; i++) {
        const struct syntax *opener =
            ((const struct symbol *)holder->openers->pdata[i])->declaration;

        if (!syntax_mentions(opener, pipe))
            return false;
        words += count_word(opener, bare_name(pipe));
        for (size_t j = 0; j < pipe->uses.count; j++)
            uses += syntax_contains(opener, pipe->uses.items[j]);
    }
    return uses == pipe->uses.count &&
           words == (g_str_equal(bare_name(pipe), pipe->name) ? uses : 0);
}

static void write_use(struct edits *edits, const struct syntax *use, const char *pointer)
{
    const struct syntax *user = use->parent;
    const char *dot = user->kind == SYNTAX_MEMBER ? strchr(use->file->text + use->end, '.') : NULL;

    if (syntax_is(user, SYNTAX_UNARY, "&")) {
        edit_replace(edits, user, "%s", pointer);
        return;
    }
    edit_replace(edits, use, "%s%s", dot ? "" : "*", pointer);
    if (dot)
        edit_range(edits, use->file, (size_t)(dot - use->file->text),
                   (size_t)(dot - use->file->text) + 1, "->");
}

static void write_class(struct patch *patch, const struct holder *holder, const char *argument)
{
    struct edits *edits = patch_edits(patch);
    const struct symbol *pipe = holder->pipe;
    const struct syntax *declaration = pipe->declaration->parent;
    bool is_member = !only_openers_use(holder);
    const char *parameter = is_member ? argument : bare_name(pipe);

    if (is_member)
        edit_replace(edits, declaration, "%s = nullptr;", pointer_text(pipe, pipe->name));
    else
        patch_delete(patch, declaration);
    for (size_t i = 0; i < pipe->uses.count; i++)
        write_use(edits, pipe->uses.items[i],
                  is_member ? syntax_text(pipe->uses.items[i]) : parameter);
    for (guint i = 0; i < holder->openers->len; i++) {
        const struct symbol *opener = holder->openers->pdata[i];
        g_autoptr(GPtrArray) declarations = declarations_of(opener);

        for (guint j = 0; j < declarations->len; j++)
            edit_append_argument(edits, declarations->pdata[j], "%s",
                                 pointer_text(pipe, parameter));
        if (is_member)
            edit_insert_before(edits, opener->declaration->body->children.items[0], "%s%s = %s;",
                               opener->owner == pipe->owner ? style_member_access(pipe) : "this->",
                               pipe->name, parameter);
    }
}

static void pass_pipe(struct edits *edits, const struct holder_object *object, const char *name)
{
    const struct syntax *variable = object->variable, *values = variable->right;

    if (object->opening)
        edit_append_argument(edits, object->opening, "&%s", name);
    else if (values)
        edit_range(edits, values->file, values->end - 1, values->end - 1, "%s&%s",
                   values->arguments.count ? ", " : "", name);
    else
        edit_range(edits, variable->file, variable->end, variable->end, "(&%s)", name);
}

static void declare_pipe(struct edits *edits, const struct syntax *place, const char *name)
{
    const struct syntax *tree = place->file->tree;
    const char *library = "AscendC::";

    for (size_t i = 0; i < tree->children.count && tree->children.items[i]->end < place->start; i++)
        if (g_str_has_prefix(tree->file->text + tree->children.items[i]->start,
                             "using namespace AscendC;"))
            library = "";
    edit_insert_before(edits, place, "%sTPipe %s;", library, name);
}

static const char *local_name(const struct syntax *function, int ordinal)
{
    for (int number = 1;; number++) {
        const char *name = number == 1 ? "pipe" : internf("pipe%d", number);

        if (!count_word(function, name) && ordinal-- == 0)
            return name;
    }
}

static bool exclude_each_other(const struct syntax *a, const struct syntax *b)
{
    const struct syntax *fork = a;

    while (!syntax_contains(fork, b))
        fork = fork->parent;
    return fork->kind == SYNTAX_IF;
}

/* Can one TPipe serve all, as it does where an entry picks one object by its tiling key? */
static bool can_share(const GArray *objects, const GArray *holders)
{
    const struct syntax *function = function_of(AT(objects, struct holder_object, 0)->variable);
    struct syntax_list variables = source_nodes(function->file->model, SYNTAX_VARIABLE);
    guint pipes = 0;

    for (size_t i = 0; i < variables.count; i++) {
        struct type type = syntax_type(variables.items[i]);

        pipes += type.kind == TYPE_PIPE && !type.is_pointer && !type.is_reference;
    }
    EACH (const struct holder_object, a, objects) {
        if (a->macro.file || function_of(a->variable) != function ||
            syntax_repeating_loop(a->variable))
            return false;
        EACH (const struct holder_object, b, objects)
            if (a < b && function_of(b->variable) == function &&
                !exclude_each_other(a->variable, b->variable))
                return false;
    }
    return objects->len > 1 && pipes == holders->len &&
           !source_branches_between(function->file, function->start, function->end);
}

static void write_objects(struct edits *edits, const GArray *holders)
{
    g_autoptr(GArray) objects = NULL;

    EACH (const struct holder, holder, holders)
        EACH (const struct holder_object, object, holder->objects)
            APPEND(&objects, object);

    bool is_shared = objects && can_share(objects, holders);

    EACH (const struct holder_object, object, objects) {
        const struct syntax *variable = object->variable;
        int ordinal = 0;

        if (object->macro.file) {
            object_macro_write(edits, &object->macro);
            continue;
        }
        EACH (const struct holder_object, other, objects)
            ordinal += other->variable->order < variable->order &&
                       syntax_contains(other->variable->parent->parent, variable);

        const char *name = local_name(function_of(variable), ordinal);

        /* The same insertion twice counts once. */
        declare_pipe(edits, is_shared ? outer_statement(variable) : variable->parent, name);
        pass_pipe(edits, object, name);
    }
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const GArray *holders = idea->data;
    const struct source_file *file = AT(holders, struct holder, 0)->pipe->declaration->file;
    g_autoptr(Patch) patch = patch_new(file->model);
    const char *argument = edit_fresh_name(patch_edits(patch), style_variable(file, "pipe in"));
    g_autoptr(GArray) names = NULL;

    (void)values;
    if (argument != style_variable(file, "pipe in"))
        argument = edit_fresh_name(patch_edits(patch), style_variable(file, "outer pipe"));
    EACH (const struct holder, holder, holders) {
        write_class(patch, holder, argument);
        strings_add(&names, holder->pipe->owner->name);
    }
    write_objects(patch_edits(patch), holders);

    struct blank classes = WITH("classes", "%s", strings_join(names, ", "));

    *plan = (struct plan){
        .title = text_lookup("rewrite.pipe.title"),
        .hypothesis = SAY("rewrite.pipe.read", classes),
        .change = SAY("rewrite.pipe.change", classes),
        .risk = text_lookup("rewrite.pipe.risk"),
    };
    return patch_finish(patch, changes);
}

void pipe_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    struct syntax_list variables = source_nodes(subject->source, SYNTAX_VARIABLE);
    GArray *holders = NULL;

    (void)review;
    EACH (const struct source_gap, gap, source_gaps(subject->source))
        if (gap->is_kernel)
            return;
    for (size_t i = 0; i < variables.count; i++) {
        struct holder holder;

        if (is_member_pipe(variables.items[i]->symbol) &&
            holder_of(&holder, variables.items[i]->symbol))
            APPEND(&holders, &holder);
    }
    if (holders)
        idea_offer(ideas, &(struct idea){.id = "pipe-in-entry",
                                         .rule = "3.1",
                                         .needs_card = true,
                                         .render = render,
                                         .data = holders,
                                         .free_data = holders_free});
}
