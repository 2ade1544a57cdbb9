/* Just enough of a C++ reader to find marked function definitions and their namespaces. */
#include "simulator/driver/entries.h"

#include "base/files.h"
#include "simulator/driver/project_path.h"
#include "simulator/driver/tokens.h"

static const struct field entry_fields[] = {
    FIELD(struct entry, name, STRING, NULL),
    FIELD(struct entry, scope, STRING, NULL),
    FIELD_LOCATION(struct entry, at),
    FIELD(struct entry, is_template, BOOL, NULL),
    FIELD_LIST(struct entry, parameters, STRING, NULL),
};
const struct record_type entry_type = RECORD_TYPE(struct entry, entry_fields);

/* Moves to the next token that is not part of an __attribute__((...)). */
static void advance_past_attributes(struct token *token)
{
    for (token_advance(token); token_is(token, "__attribute__"); token_advance(token)) {
        int depth = 0;

        do {
            token_advance(token);
            depth += token_is(token, "(") - token_is(token, ")");
        } while (depth > 0 && *token->start);
    }
}

static bool is_scalar_word(const char *word)
{
    static const char *const words[] = {"bool",     "char",     "short",    "int",     "long",
                                        "signed",   "unsigned", "float",    "double",  "size_t",
                                        "int8_t",   "int16_t",  "int32_t",  "int64_t", "uint8_t",
                                        "uint16_t", "uint32_t", "uint64_t", NULL};

    return g_strv_contains(words, word);
}

/* `words` are those of one parameter, with its name if it has one. */
static const char *host_type(GArray *words)
{
    if (strings_contain(words, "*") || strings_contain(words, "["))
        return "void *";
    if (words->len > 1 && !is_scalar_word(*AT(words, const char *, words->len - 1)))
        g_array_set_size(words, words->len - 1);
    EACH (const char *, word, words)
        if (!is_scalar_word(*word))
            return "optim::LaunchValue";
    return strings_join(words, " ");
}

/* From the "(" or "," before a parameter to the "," or ")" after it. */
static void read_parameter(struct token *token, struct entry *entry)
{
    g_autoptr(GArray) words = NULL;
    bool in_default = false;
    int depth = 0;

    for (advance_past_attributes(token); *token->start && (depth > 0 || !token_is_any(token, ",)"));
         advance_past_attributes(token)) {
        in_default |= token_is(token, "=");
        depth += token_is_any(token, in_default ? "({" : "(<") -
                 token_is_any(token, in_default ? ")}" : ")>");
        if (!in_default && depth == 0 && !token_is(token, "const") && !token_is(token, "volatile"))
            strings_add(&words, token_text(token));
    }
    if (LENGTH(words) > 1 || (words && !strings_contain(words, "void")))
        strings_add(&entry->parameters, host_type(words));
}

/* Reads on from the marker. False if it marks a mere declaration. */
static bool read_definition(struct token token, struct entry *entry)
{
    struct token name = token;

    for (; !token_is_any(&token, "(;{"); advance_past_attributes(&token))
        name = token;
    entry->name = token_text(&name);
    entry->at = name.at;
    while (token_is(&token, "(") || token_is(&token, ","))
        read_parameter(&token, entry);
    while (!token_is_any(&token, ";{"))
        token_advance(&token);
    return token_is(&token, "{");
}

/* What the "{" at the end of the statement that begins at `token` adds to the scope. */
static const char *scope_opened(struct token token)
{
    const char *scope = "";

    if (token_is(&token, "inline"))
        token_advance(&token);
    if (!token_is(&token, "namespace"))
        return scope;
    for (advance_past_attributes(&token); !token_is_any(&token, "{");
         advance_past_attributes(&token))
        if (!token_is(&token, ":"))
            scope = internf("%s%s::", scope, token_text(&token));
    return scope;
}

/* What is made of an entry serves other copies of the project too, whose fallback may lie
 * elsewhere. */
static const char *portable_spelling(const char *spelling, const char *fallback)
{
    const char *file = spelling ? project_path(spelling, fallback) : NULL;

    return file ? path_join(PROJECT_ALIAS, file) : spelling;
}

GArray *entries_find(const char *text, const char *fallback)
{
    GArray *entries = NULL;
    g_autoptr(GArray) scopes = NULL; /* one for each open brace */
    struct token token = token_first(text);
    bool at_statement = true;
    struct token statement = token;

    for (; *token.start; token_advance(&token)) {
        if (at_statement)
            statement = token;
        at_statement = token_is_any(&token, ";{}");
        if (token_is(&token, "{")) {
            strings_add(&scopes, scope_opened(statement));
        } else if (token_is(&token, "}") && LENGTH(scopes)) {
            g_array_set_size(scopes, scopes->len - 1);
        } else if (token_is(&token, ENTRY_MARKER)) {
            struct entry entry = {.scope = internf("::%s", strings_join(scopes, "")),
                                  .is_template = token_is(&statement, "template")};
            bool is_defined = read_definition(token, &entry);

            entry.at.file = portable_spelling(entry.at.file, fallback);
            if (is_defined)
                APPEND(&entries, &entry);
            else
                record_clear(&entry_type, &entry);
        }
    }
    return entries;
}
