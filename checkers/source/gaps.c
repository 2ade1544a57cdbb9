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

/* Nothing is lost with "sizeof...(T)", or with a type that a library's template is given. */
static bool hides_nothing(const struct syntax *unknown)
{
    const struct syntax *parent = unknown->parent;

    return same(token_from(unknown->file, unknown->start)->text, "sizeof") ||
           parent->kind == SYNTAX_TYPE || parent->kind == SYNTAX_NAME;
}

void find_gaps(struct source_model *model)
{
    struct syntax_list unknowns = source_nodes(model, SYNTAX_UNKNOWN);
    g_autoptr(GPtrArray) unreadable = g_ptr_array_new();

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

const GArray *source_gaps(const struct source_model *model)
{
    return model->gaps;
}
