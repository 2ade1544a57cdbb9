/* Looks for launches, and measures the project's own part of the text. */
#include "simulator/driver/traits.h"

#include "simulator/driver/launch_syntax.h"
#include "simulator/driver/project_path.h"
#include "simulator/driver/tokens.h"

#include <string.h>

/* Some 600 lines. Inlined whole, a kernel of 3,000 lines takes g++ 18 s instead of one. */
#define LARGE_TOKENS 6000

static const struct field traits_fields[] = {
    FIELD(struct traits, launches, BOOL, NULL),
    FIELD(struct traits, is_large, BOOL, NULL),
};
const struct record_type traits_type = RECORD_TYPE(struct traits, traits_fields);

static int count_project_tokens(const char *text, const char *fallback)
{
    const char *file = NULL;
    bool is_projects = false;
    int count = 0;

    for (struct token token = token_first(text); *token.start; token_advance(&token)) {
        if (token.at.file != file)
            is_projects = project_path(token.at.file, fallback) != NULL;
        file = token.at.file;
        count += is_projects;
    }
    return count;
}

struct traits traits_of(const char *text, const char *fallback)
{
    g_autofree char *rewritten = launch_syntax_rewrite(text);

    return (struct traits){rewritten != NULL, count_project_tokens(text, fallback) > LARGE_TOKENS};
}

void launches_erase(char *text)
{
    struct token statement = token_first(text);
    bool opened = false;
    bool launches = false;

    for (struct token token = statement; *token.start; token_advance(&token)) {
        opened |= strncmp(token.start, "<<<", 3) == 0;
        launches |= opened && strncmp(token.start, ">>>", 3) == 0;
        if (!token_is_any(&token, launches ? ";" : ";{}"))
            continue;
        for (; launches && statement.start < token.start; token_advance(&statement))
            memset(text + (statement.start - text), ' ', (size_t)(statement.end - statement.start));
        statement = token;
        token_advance(&statement);
        opened = launches = false;
    }
}
