#include "checkers/suppression.h"

#include "checkers/excerpt.h"

#include <string.h>

#define MARK "optim-ignore"
#define ID_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-"

struct reader {
    const struct rule_base *rules;
    const struct source_file *file;
    int line;    /* of the comment */
    size_t next; /* the first token after it */
    GArray **suppressions, **notes;
};

static void note(const struct reader *reader, const char *key, const char *word)
{
    struct text text = SAY(key, WITH("place", "%s:%d", reader->file->path, reader->line),
                           WITH("word", "%s", word));

    APPEND(reader->notes, &text);
}

/* Covers the line of a token, and those that round brackets join to it: a finding may be at any
 * line of a long call. */
static void cover_lines(struct suppression *suppression, const struct source_file *file,
                        size_t index)
{
    int depth = 0;

    for (size_t i = 0; index < file->token_count && i < file->token_count; i++) {
        const struct token *token = &file->tokens[i];

        if (depth <= 0 && token->line > suppression->last_line) {
            if (i > index)
                return;
            suppression->first_line = token->line;
        }
        suppression->last_line = token->line;
        if (token->kind == TOKEN_SIGN && strchr("{}", *token->text))
            depth = 0;
        else if (token->kind == TOKEN_SIGN)
            depth = MAX(depth + (*token->text == '(') - (*token->text == ')'), 0);
    }
}

/* Passes spaces and the given signs, also in their full-width forms. */
static const char *skip_signs(const char *at, const char *signs)
{
    while (*at && (g_unichar_isspace(g_utf8_get_char(at)) ||
                   g_utf8_strchr(signs, -1, g_utf8_get_char(at))))
        at = g_utf8_next_char(at);
    return at;
}

/* The id at `at`, without the full stop or dashes that may follow it. */
static const char *id_at(const char *at)
{
    int length = g_ascii_isalnum(*at) ? (int)strspn(at, ID_CHARACTERS) : 0;

    while (length > 0 && !g_ascii_isalnum(at[length - 1]))
        length--;
    return internf("%.*s", length, at);
}

/* After the first id, the reason may start without a colon: "3.1, since it was measured". */
static bool is_another_id(const struct reader *reader, const char *at, bool follows_comma)
{
    const char *id = id_at(at);
    bool opens_prose = g_regex_match_simple("^[A-Za-z']+ +\\pL", at, 0, 0);

    return rule_find(reader->rules, id) || (g_ascii_isdigit(*id) && strchr(id, '.')) ||
           (*id && follows_comma && !opens_prose);
}

/* Reads "3.1, 4.7: why" into `ids`, and returns the reason. */
static const char *read_ids(const struct reader *reader, const char *words, GArray **ids)
{
    const char *at = skip_signs(words, ":：([（=");

    for (bool is_id = *id_at(at) != '\0'; is_id;) {
        const char *end = skip_signs(at + strlen(id_at(at)), "");

        strings_add(ids, id_at(at));
        at = skip_signs(end, ",，、");
        is_id = is_another_id(reader, at, at != end);
    }
    return intern(skip_signs(at, ")]）:：;；.。-—"));
}

/* `words` follow the mark, up to the end of its line or comment. */
static void read_comment(const struct reader *reader, const char *words)
{
    const struct source_file *file = reader->file;
    const char *scope = internf("%.*s", (int)strspn(words, ID_CHARACTERS), words);
    bool follows_code = reader->next > 0 && file->tokens[reader->next - 1].line == reader->line;
    struct suppression suppression = {.file = file->path};
    size_t next = reader->next;
    g_autoptr(GArray) ids = NULL;

    if (strcmp(scope, "-file") == 0) {
        suppression.last_line = G_MAXINT;
    } else if (strcmp(scope, "-next-line") == 0) {
        while (next < file->token_count && file->tokens[next].line == reader->line)
            next++;
        cover_lines(&suppression, file, next);
    } else if (!*scope || strcmp(scope, "-line") == 0) {
        cover_lines(&suppression, file, follows_code ? next - 1 : next);
    } else {
        note(reader, "suppression.unknown_form", internf(MARK "%s", scope));
        return;
    }
    suppression.reason = read_ids(reader, words + strlen(scope), &ids);
    if (!ids)
        note(reader, "suppression.no_id", internf(MARK "%s", scope));
    EACH (const char *, id, ids) {
        suppression.rule = rule_find(reader->rules, *id);
        if (suppression.rule || g_ascii_strcasecmp(*id, "all") == 0)
            APPEND(reader->suppressions, &suppression);
        else
            note(reader, "suppression.unknown_id", *id);
    }
}

/* Whatever is in no token is in a comment. */
static void read_file(struct reader reader)
{
    const struct source_file *file = reader.file;
    const char *end = file->text + file->size;
    const char *counted = file->text;

    reader.line = 1;
    for (const char *at = file->text; (at = memmem(at, (size_t)(end - at), MARK, strlen(MARK)));) {
        size_t offset = (size_t)(at - file->text);

        for (; counted < at; counted++)
            reader.line += *counted == '\n';
        while (reader.next < file->token_count && file->tokens[reader.next].start <= offset)
            reader.next++;
        at += strlen(MARK);
        if (reader.next > 0 && file->tokens[reader.next - 1].end > offset)
            continue;
        size_t length = strcspn(at, "\n");
        const char *close = memmem(at, length, "*/", 2);

        read_comment(&reader, excerpt_of(at, close ? (size_t)(close - at) : length));
    }
}

GArray *suppressions_read(const struct source_model *source, const struct rule_base *rules,
                          GArray **notes)
{
    GArray *suppressions = NULL;

    for (size_t i = 0; i < source_file_count(source); i++)
        read_file((struct reader){rules, source_file_at(source, i), .suppressions = &suppressions,
                                  .notes = notes});
    return suppressions;
}

const struct suppression *suppression_of(const GArray *suppressions, const struct rule *rule,
                                         struct location at)
{
    EACH (const struct suppression, suppression, suppressions)
        if ((suppression->rule ? suppression->rule == rule : rule->stage != STAGE_GUARDS) &&
            g_strcmp0(suppression->file, at.file) == 0 && suppression->first_line <= at.line &&
            at.line <= suppression->last_line)
            return suppression;
    return NULL;
}
