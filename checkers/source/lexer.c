/* Bytes to tokens. Any bytes will do: what is not ASCII belongs to a word, comment or string. */
#include "checkers/source/build.h"

struct lexer {
    const char *text; /* a NUL follows, so looking one byte ahead is always safe */
    size_t size;
    size_t at;
    bool ends_in_comment;
};

/* Longest first. None starts with ">", which may close a template. */
static const char *const long_signs[] = {"<<<", "<<=", "...", "::", "->", "++", "--", "<<",
                                         "<=",  "==",  "!=",  "&&", "||", "+=", "-=", "*=",
                                         "/=",  "%=",  "&=",  "|=", "^=", "##"};

static bool sees(const struct lexer *lexer, const char *text)
{
    return lexer->text[lexer->at] == text[0] &&
           strncmp(lexer->text + lexer->at, text, strlen(text)) == 0;
}

/* Passes a backslash that ends its line. */
static bool skip_continuation(struct lexer *lexer)
{
    size_t next = lexer->at + 1;

    if (lexer->text[lexer->at] != '\\')
        return false;
    next += strspn(lexer->text + next, " \t\r");
    if (lexer->text[next] != '\n')
        return false;
    lexer->at = next + 1;
    return true;
}

static bool skip_past(struct lexer *lexer, const char *closer)
{
    const char *found =
        memmem(lexer->text + lexer->at, lexer->size - lexer->at, closer, strlen(closer));

    lexer->at = found ? (size_t)(found - lexer->text) + strlen(closer) : lexer->size;
    return found;
}

/* Returns whether a logical line ended. */
static bool skip_blanks(struct lexer *lexer)
{
    bool line_ended = false;

    while (lexer->at < lexer->size) {
        char byte = lexer->text[lexer->at];

        if ((unsigned char)byte <= ' ') {
            line_ended |= byte == '\n';
            lexer->at++;
        } else if (sees(lexer, "//")) {
            while (lexer->at < lexer->size && lexer->text[lexer->at] != '\n')
                if (!skip_continuation(lexer))
                    lexer->at++;
        } else if (sees(lexer, "/*")) {
            lexer->at += 2;
            lexer->ends_in_comment = !skip_past(lexer, "*/");
        } else if (sees(lexer, "\xEF\xBB\xBF")) {
            lexer->at += 3;
        } else if (!skip_continuation(lexer)) {
            break;
        }
    }
    return line_ended;
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (unsigned char)byte >= 0x80;
}

/* One that is left open ends with its line. */
static enum token_kind scan_quoted(struct lexer *lexer)
{
    char quote = lexer->text[lexer->at++];

    while (lexer->at < lexer->size && lexer->text[lexer->at] != '\n') {
        if (skip_continuation(lexer))
            continue;
        char byte = lexer->text[lexer->at++];

        if (byte == quote)
            break;
        if (byte == '\\' && lexer->at < lexer->size)
            lexer->at++;
    }
    return TOKEN_STRING;
}

static enum token_kind scan_raw_string(struct lexer *lexer)
{
    const char *tag = lexer->text + lexer->at + 1;
    size_t length = strcspn(tag, "( \n");

    if (tag[length] != '(')
        return scan_quoted(lexer);
    g_autofree char *closer = g_strdup_printf(")%.*s\"", (int)length, tag);

    lexer->at += length + 2;
    skip_past(lexer, closer);
    return TOKEN_STRING;
}

static enum token_kind scan_word(struct lexer *lexer)
{
    size_t start = lexer->at;
    char prefix[4] = "";

    do {
        while (is_word_byte(lexer->text[lexer->at]))
            lexer->at++;
        struct lexer ahead = *lexer;

        if (skip_continuation(&ahead) && is_word_byte(ahead.text[ahead.at]))
            *lexer = ahead;
    } while (is_word_byte(lexer->text[lexer->at]));

    if ((!sees(lexer, "\"") && !sees(lexer, "'")) || lexer->at - start >= sizeof prefix)
        return TOKEN_WORD;
    memcpy(prefix, lexer->text + start, lexer->at - start);
    if (sees(lexer, "\"") && is_among(prefix, "R LR uR UR u8R"))
        return scan_raw_string(lexer);
    return is_among(prefix, "L u U u8") ? scan_quoted(lexer) : TOKEN_WORD;
}

static enum token_kind scan_number(struct lexer *lexer)
{
    for (;;) {
        const char *at = lexer->text + ++lexer->at;
        bool signs_exponent = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        bool separates_digits = *at == '\'' && g_ascii_isalnum(at[1]);

        if (!is_word_byte(*at) && *at != '.' && !signs_exponent && !separates_digits)
            return TOKEN_NUMBER;
    }
}

static enum token_kind scan_token(struct lexer *lexer)
{
    const char *at = lexer->text + lexer->at;

    if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1])))
        return scan_number(lexer);
    if (is_word_byte(at[0]))
        return scan_word(lexer);
    if (at[0] == '"' || at[0] == '\'')
        return scan_quoted(lexer);
    for (size_t i = 0; i < G_N_ELEMENTS(long_signs); i++) {
        if (sees(lexer, long_signs[i])) {
            lexer->at += strlen(long_signs[i]);
            return TOKEN_SIGN;
        }
    }
    lexer->at++;
    return TOKEN_SIGN;
}

/* The token's bytes without line continuations. */
static void spell(GString *spelling, const struct lexer *lexer, size_t start)
{
    struct lexer reader = {lexer->text, lexer->size, .at = start};

    g_string_truncate(spelling, 0);
    while (reader.at < lexer->at)
        if (!skip_continuation(&reader))
            g_string_append_c(spelling, reader.text[reader.at++]);
}

void lex_file(struct source_model *model, struct source_file *file)
{
    struct lexer lexer = {file->text, .size = file->size};
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(struct token));
    g_autoptr(GString) spelling = g_string_new(NULL);
    struct token token = {.line = 1};

    do {
        token.starts_line = skip_blanks(&lexer) || !tokens->len || lexer.at == lexer.size;
        for (; token.start < lexer.at; token.start++)
            token.line += file->text[token.start] == '\n';
        token.kind = lexer.at < lexer.size ? scan_token(&lexer) : TOKEN_END;
        token.end = lexer.at;
        spell(spelling, &lexer, token.start);
        token.text = model_word(model, spelling->str);
        g_array_append_val(tokens, token);
    } while (token.kind != TOKEN_END);

    file->tokens = model_copy(model, tokens->data, tokens->len * sizeof token);
    file->token_count = tokens->len - 1;
    if (lexer.ends_in_comment)
        gap_add(file, file->token_count ? file->tokens[file->token_count - 1].line : 1,
                text_lookup("reading.open_comment"));
}
