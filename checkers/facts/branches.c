#include "checkers/facts/branches.h"

#include "checkers/facts/ascendc.h"

static bool is_directive(const struct source_file *file, size_t index, const char *names)
{
    return index + 1 < file->token_count && file->tokens[index].starts_line &&
           name_is_in(file->tokens[index].text, "#") &&
           name_is_in(file->tokens[index + 1].text, names);
}

static bool has_directive(const struct syntax *node, const char *names)
{
    const struct source_file *file = node->file;

    for (size_t i = 0; i < file->token_count && file->tokens[i].start < node->end; i++)
        if (file->tokens[i].start >= node->start && is_directive(file, i, names))
            return true;
    return false;
}

bool has_other_branch(const struct syntax *node)
{
    return has_directive(node, "else elif");
}

bool has_conditional_text(const struct syntax *node)
{
    return has_directive(node, "if ifdef ifndef else elif endif");
}

static bool file_names_in_other_branch(const struct source_file *file, const char *names)
{
    int depth = 0; /* of #ifs, from the outermost whose other branch is open */

    for (size_t i = 0; i < file->token_count; i++) {
        if (!depth)
            depth = is_directive(file, i, "else elif");
        else if (name_is_in(file->tokens[i].text, names))
            return true;
        else
            depth += is_directive(file, i, "if ifdef ifndef") - is_directive(file, i, "endif");
    }
    return false;
}

bool is_named_in_other_branch(const struct source_model *source, const char *names)
{
    for (size_t i = 0; i < source_file_count(source); i++)
        if (source_file_at(source, i)->is_kernel &&
            file_names_in_other_branch(source_file_at(source, i), names))
            return true;
    return false;
}
