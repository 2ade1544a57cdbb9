/* What could not be read, so that a review does not call clean what it has not seen. */
#include "checkers/source/build.h"

enum { MAX_GAPS = 64 };

void gap_add(const struct source_file *file, int line, struct text why)
{
    struct source_model *model = (struct source_model *)file->model;
    struct source_gap gap = {{file->path, line}, file->is_kernel, why};

    EACH (const struct source_gap, other, model->gaps)
        if (other->at.file == file->path && other->at.line == line)
            return;
    if (LENGTH(model->gaps) < MAX_GAPS)
        APPEND(&model->gaps, &gap);
}

/* A file that is not plain text has no tokens worth a second complaint. */
static bool check_encoding(const struct source_file *file)
{
    if (memchr(file->text, '\0', file->size))
        gap_add(file, 1, text_lookup("reading.not_text"));
    else if (strchr(file->text, '\r') && !strchr(file->text, '\n'))
        gap_add(file, 1, text_lookup("reading.line_ends"));
    else
        return true;
    return false;
}

/* No statement is lost with a parameter, an alias, a template's argument, "sizeof...(T)" or a
 * friend. */
static bool hides_nothing(const struct syntax *unknown)
{
    const struct syntax *parent = unknown->parent;

    if (is_among(token_from(unknown->file, unknown->start)->text, "using typedef"))
        return !memchr(unknown->file->text + unknown->start, '{', unknown->end - unknown->start);
    return is_among(token_from(unknown->file, unknown->start)->text, "sizeof friend __asm__ asm") ||
           parent->kind == SYNTAX_TYPE || parent->kind == SYNTAX_NAME ||
           parent->kind == SYNTAX_FUNCTION ||
           same(token_from(parent->file, parent->start)->text, "catch");
}

static bool has_live_method(const struct syntax *class_node)
{
    const GPtrArray *symbols = class_node->file->model->symbols;

    for (guint i = 0; i < symbols->len; i++) {
        const struct symbol *symbol = symbols->pdata[i];

        if (symbol->owner == class_node->symbol && symbol_inside(symbol)->runs_on_device)
            return true;
    }
    return false;
}

/* Its calls through "this" lead nowhere, so a walk of the kernel would miss what they do. */
static void check_bases(const struct syntax *class_node)
{
    for (size_t i = 0; i < class_node->arguments.count; i++) {
        const struct syntax *base = class_node->arguments.items[i];

        if (syntax_type(base).kind == TYPE_PARAMETER && has_live_method(class_node))
            gap_add(base->file, base->line,
                    SAY("reading.open_base", WITH("name", "%s", base->name)));
    }
}

void find_gaps(struct source_model *model)
{
    struct syntax_list unknowns = source_nodes(model, SYNTAX_UNKNOWN);
    struct syntax_list classes = source_nodes(model, SYNTAX_CLASS);
    g_autoptr(GPtrArray) unreadable = g_ptr_array_new();

    for (size_t i = 0; i < classes.count; i++)
        check_bases(classes.items[i]);
    for (size_t i = 0; i < source_file_count(model); i++)
        if (!check_encoding(source_file_at(model, i)))
            g_ptr_array_add(unreadable, (void *)source_file_at(model, i));
    for (size_t i = 0; i < unknowns.count && LENGTH(model->gaps) < MAX_GAPS; i++) {
        const struct syntax *node = unknowns.items[i];

        if (!hides_nothing(node) && !g_ptr_array_find(unreadable, node->file, NULL))
            gap_add(node->file, node->line,
                    SAY("reading.syntax", WITH("code", "%s", syntax_summary(node))));
    }
}

/* The class whose object an entry hands its work to, as in "op.Process()" or "op(x)", if that is
 * not in the model. */
static const char *absent_worker(const struct syntax *call)
{
    const struct syntax *object = call->receiver ? call->receiver : call->left;
    const struct syntax *function = syntax_enclosing(call, SYNTAX_FUNCTION);

    if (!function || !function->symbol->is_entry || call->symbol ||
        (call->receiver && g_ascii_strcasecmp(call->name, "Process") != 0))
        return NULL;
    struct type type = syntax_type(object);

    return type.kind == TYPE_OTHER ? type.name : NULL;
}

static void add_absent(const struct syntax *at, const char *name)
{
    gap_add(at->file, at->line, SAY("reading.absent", WITH("name", "%s", name)));
}

void find_missing_code(struct source_model *model)
{
    struct syntax_list calls = source_nodes(model, SYNTAX_CALL);
    struct syntax_list classes = source_nodes(model, SYNTAX_CLASS);

    for (size_t i = 0; i < source_file_count(model) && !model->has_entry; i++) {
        if (source_file_at(model, i)->is_kernel) {
            gap_add(source_file_at(model, i), 1, text_lookup("reading.no_entry"));
            break;
        }
    }
    for (size_t i = 0; i < calls.count; i++)
        if (absent_worker(calls.items[i]))
            add_absent(calls.items[i], absent_worker(calls.items[i]));
    for (size_t i = 0; i < classes.count; i++) {
        const struct syntax *base = syntax_argument(classes.items[i], 0);

        if (syntax_is(base, SYNTAX_TYPE, NULL) && !symbols_named(model, base->name)->len &&
            has_live_method(classes.items[i]))
            add_absent(base, base->name);
    }
}

const GArray *source_gaps(const struct source_model *model)
{
    return model->gaps;
}
