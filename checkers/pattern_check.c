/* The check of every rule that is pure YAML: each match of its pattern is a sighting. */
#include "checkers/check.h"

#include "base/files.h"
#include "checkers/excerpt.h"
#include "checkers/pattern.h"

#include <string.h>

/* The file with comments and the insides of strings blanked, every other byte where it was. */
static char *code_only(const struct source_file *file)
{
    char *code = g_malloc0(file->size + 1);

    for (size_t i = 0; i < file->size; i++)
        code[i] = file->text[i] == '\n' ? '\n' : ' ';
    for (const struct token *token = file->tokens; token < file->tokens + file->token_count;
         token++) {
        if (token->kind == TOKEN_STRING)
            code[token->start] = code[token->end - 1] = '"';
        else
            memcpy(code + token->start, file->text + token->start, token->end - token->start);
    }
    return code;
}

static int count_lines(const char *from, const char *to)
{
    int count = 0;

    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

/* The innermost node around a byte. */
static const struct syntax *node_at(const struct syntax *node, size_t offset)
{
    for (size_t i = 0; i < node->children.count; i++)
        if (node->children.items[i]->start <= offset && offset < node->children.items[i]->end)
            return node_at(node->children.items[i], offset);
    return node;
}

/* A file may hold code of both sides; then the function around the match decides. */
static bool is_in_scope(const struct rule *rule, const struct source_file *file, size_t offset)
{
    const struct syntax *node = node_at(file->tree, offset);
    const struct syntax *function =
        node->kind == SYNTAX_FUNCTION ? node : syntax_enclosing(node, SYNTAX_FUNCTION);

    /* A guard sees dead code too: another build, or a later change, may bring it to life. */
    if (rule->stage != STAGE_GUARDS && !source_is_live(file, offset))
        return false;
    if (rule->only_in_loops && !syntax_repeating_loop(node))
        return false;
    if (function && function->body)
        return syntax_is_kernel(function->body) == (rule->target == TARGET_KERNEL);
    return rule->target == TARGET_KERNEL ? file->is_kernel : file->is_host;
}

/* The matched code, with blanks kept only between words, so that its layout does not matter. */
static const char *squeeze(const char *code, struct pattern_match match)
{
    g_autoptr(GString) words = g_string_new(NULL);

    for (const char *at = code + match.offset; at < code + match.offset + match.length; at++) {
        if (g_ascii_isspace(*at))
            continue;
        if (words->len && g_ascii_isspace(at[-1]) && g_ascii_isalnum(*at) &&
            g_ascii_isalnum(words->str[words->len - 1]))
            g_string_append_c(words, ' ');
        g_string_append_c(words, g_ascii_isprint(*at) ? *at : '?');
    }
    return intern(words->str);
}

static void note_match(struct check *check, struct location at, const char *match)
{
    check_breach(check, at, (struct identity){.kind = match},
                 MESSAGE(check, "match", WITH("match", "%s", excerpt_of(match, strlen(match)))));
}

/* What a search found before it ran away is not trusted. */
static GArray *find_matches(struct check *check, const char *text, size_t size, const char *path)
{
    const struct rule *rule = check->rule;
    struct location at = node_get(node_get(rule->file, "pattern"), "match")->at;
    g_autoptr(GArray) matches = NULL;

    if (pattern_find(rule->pattern, text, size, &matches))
        return g_steal_pointer(&matches);
    check->trouble = SAY("review.pattern_limit", WITH("rule", "%s", rule->id),
                         WITH("file", "%s", path), WITH("place", "%s:%d", at.file, at.line));
    return NULL;
}

static void match_file(struct check *check, const struct source_file *file)
{
    g_autofree char *code = code_only(file);
    g_autoptr(GArray) matches = find_matches(check, code, file->size, file->path);
    struct location at = {file->path, 1};
    size_t start = 0;

    EACH (const struct pattern_match, match, matches) {
        /* A pattern that opens with \s* would point at the line above. */
        size_t blanks = MIN(strspn(code + match->offset, " \n"), match->length - 1);

        at.line += count_lines(code + start, code + match->offset + blanks);
        start = match->offset + blanks;
        if (is_in_scope(check->rule, file, start))
            note_match(check, at, squeeze(code, *match));
    }
}

/* A pattern sees a path from the operator's folder, and one outside that as "/" and the path from
 * the project root. */
static void match_path(struct check *check, const char *path)
{
    g_autofree char *folder = g_canonicalize_filename(check->folder, "/project");
    g_autofree char *file = g_canonicalize_filename(path, "/project");
    const char *below = path_below(folder, file);
    const char *seen = below ? below : internf("/%s", path);
    g_autoptr(GArray) matches = find_matches(check, seen, strlen(seen), path);

    if (LENGTH(matches))
        note_match(check, (struct location){intern(path), 0}, intern(path));
}

static enum verdict run(struct check *check)
{
    const struct source_model *source = check->subject->source;

    if (check->rule->target == TARGET_CHANGED_PATHS) {
        EACH (const char *, path, check->changed_paths)
            match_path(check, *path);
    } else {
        for (size_t i = 0; i < source_file_count(source) && !check->trouble.in[LANGUAGE_EN]; i++)
            match_file(check, source_file_at(source, i));
    }
    return check->trouble.in[LANGUAGE_EN] ? VERDICT_UNKNOWN : VERDICT_CLEAN;
}

const struct check_type pattern_check = {"pattern", run, .messages = "match"};
