/* Splits preprocessed C++ into tokens, and follows its line markers. */
#include "simulator/driver/tokens.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

static const char *literal_end(const char *start)
{
    const char *at = start + 1;

    while (*at && *at != *start && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at == *start ? at + 1 : at;
}

/* `quote` opens R"tag( ... )tag". */
static const char *raw_literal_end(const char *quote, int *line)
{
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)strcspn(quote + 1, "("), quote + 1);
    const char *end = strstr(quote, closing);

    for (const char *at = quote; end && at < end; at++)
        *line += *at == '\n';
    return end ? end + strlen(closing) : quote + 1;
}

/* Skips a pragma, or obeys a line marker: # 12 "file". */
static const char *skip_directive(const char *hash, struct location *at)
{
    char *rest = NULL;
    long line = strtol(hash + 1, &rest, 10);

    if (rest != hash + 1 && strncmp(rest, " \"", 2) == 0 && literal_end(rest + 1) > rest + 2) {
        g_autofree char *escaped = g_strndup(rest + 2, literal_end(rest + 1) - rest - 3);
        g_autofree char *file = g_strcompress(escaped);

        *at = (struct location){intern(file), (int)line - 1};
    }
    return hash + strcspn(hash, "\n");
}

void token_advance(struct token *token)
{
    const char *at = token->end;

    while (g_ascii_isspace(*at) || *at == '#') {
        token->at.line += *at == '\n';
        at = *at == '#' ? skip_directive(at, &token->at) : at + 1;
    }
    token->start = at;
    while (is_word_character(*at) || (*at == '\'' && g_ascii_isdigit(*token->start)))
        at++;
    if (at > token->start && at[-1] == 'R' && *at == '"')
        at = raw_literal_end(at, &token->at.line);
    else if (at == token->start && *at)
        at = *at == '"' || *at == '\'' ? literal_end(at) : at + 1;
    token->end = at;
}

bool token_is(const struct token *token, const char *text)
{
    size_t length = token->end - token->start;

    return length == strlen(text) && memcmp(token->start, text, length) == 0;
}

bool token_is_any(const struct token *token, const char *characters)
{
    return strchr(characters, *token->start) != NULL;
}

bool token_is_word(const struct token *token)
{
    return is_word_character(*token->start);
}

struct token token_first(const char *text)
{
    struct token token = {text, text, {NULL, 1}};

    token_advance(&token);
    return token;
}

const char *token_text(const struct token *token)
{
    return internf("%.*s", (int)(token->end - token->start), token->start);
}

void token_skip(struct token *token, int count)
{
    while (count-- > 0)
        token_advance(token);
}

bool token_read_number(struct token *token, uint64_t *number)
{
    int depth = 0;
    char *end = NULL;

    for (; token_is(token, "("); token_advance(token))
        depth++;
    if (token_is(token, "true") || token_is(token, "false")) {
        *number = token_is(token, "true");
    } else {
        *number = g_ascii_strtoull(token->start, &end, 0);
        if (!g_ascii_isdigit(*token->start) || end + strspn(end, "uUlL") != token->end)
            return false;
    }
    for (token_advance(token); depth > 0 && token_is(token, ")"); token_advance(token))
        depth--;
    return depth == 0;
}

const char *token_argument_text(struct token name)
{
    g_autoptr(GString) text = g_string_new(NULL);
    struct token token = name;
    int depth = 1;

    for (token_skip(&token, 2); *token.start; token_advance(&token)) {
        depth += token_is(&token, "(") - token_is(&token, ")");
        if (depth == 0)
            break;
        g_string_append_len(text, token.start, token.end - token.start);
        if (g_ascii_isspace(*token.end))
            g_string_append_c(text, ' ');
    }
    return intern(text->str);
}
