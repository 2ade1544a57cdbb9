/* Reads the m.def and m.impl calls of the files that have a TORCH_LIBRARY. */
#include "workspace/registration.h"

#include "base/files.h"
#include "workspace/encoding.h"
#include "workspace/layout.h"
#include "workspace/outline.h"
#include "workspace/schema.h"

#include <string.h>

/* Joins the adjacent string literals at `*at`, and moves past them. */
static const char *read_literals(const char **at)
{
    g_autoptr(GString) text = g_string_new("");

    for (;; *at += strspn(*at, " \t\r\n\\")) {
        const char *raw_end = g_str_has_prefix(*at, "R\"(") ? strstr(*at, ")\"") : NULL;

        if (raw_end) {
            g_string_append_len(text, *at + 3, raw_end - *at - 3);
            *at = raw_end + 2;
        } else if (**at == '"') {
            const char *end = code_skip_literal(*at);
            g_autofree char *escaped = g_strndup(*at + 1, MAX(end - *at - 2, 0));
            g_autofree char *spaced =
                g_strconcat(escaped, " ", NULL); /* never ends in a backslash */
            g_autofree char *plain = g_strcompress(spaced);

            g_string_append_len(text, plain, (gssize)strlen(plain) - 1);
            *at = end;
        } else {
            break;
        }
    }
    g_auto(GStrv) words = g_regex_split_simple("\\s+", g_strstrip(text->str), REGEX_BYTES, 0);
    g_autofree char *joined = g_strjoinv(" ", words);
    return intern(joined);
}

/* A function may be bound through a wrapper that the registration file defines. */
static void add_wrapped_callees(const char *code, GArray **callees)
{
    for (guint i = 0, direct = LENGTH(*callees); i < direct; i++) {
        const char *name = *AT(*callees, const char *, i);

        for (const char *at = strstr(code, name); at; at = strstr(at + 1, name)) {
            const char *open = at + strlen(name);

            if (*open != '(' || at == code || !g_ascii_isspace(at[-1]) ||
                g_str_has_prefix(name, "TORCH_"))
                continue;

            const char *body = code_skip_brackets(open);
            body += strspn(body, " \t\r\n");
            if (*body == '{')
                code_free_names(body, code_skip_brackets(body), callees);
        }
    }
}

static void read_file(const char *root, const char *file, GArray **registrations)
{
    g_autofree char *code = code_read(path_join(root, file));
    /* The literal may stand inside a macro, such as TORCH_SELECTIVE_SCHEMA. */
    g_autoptr(GRegex) call = g_regex_new(
        "\\.\\s*(?:def|impl)\\s*(\\()\\s*(?:[\\w:]+\\s*\\(\\s*)?(?=R?\")", REGEX_BYTES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(call, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int open = 0;
        int literal = 0;

        g_match_info_fetch_pos(match, 1, &open, NULL);
        g_match_info_fetch_pos(match, 0, NULL, &literal);

        const char *rest = code + literal;
        const char *text = read_literals(&rest);
        struct registration registration = {
            .name = schema_name(text),
            .schema = strchr(text, '(') ? text : NULL,
            .at = {file, line_number(code, code + literal)},
        };

        code_free_names(rest, code_skip_brackets(code + open), &registration.callees);
        add_wrapped_callees(code, &registration.callees);
        APPEND(registrations, &registration);
    }
}

const GArray *registry_of(struct registry *registry, const char *root)
{
    if (registry->root == root)
        return registry->registrations;

    g_autoptr(GArray) files = layout_sources(root, ".");

    registry_clear(registry);
    registry->root = root;
    EACH (const char *, file, files)
        if (layout_is_registration(path_join(root, *file)))
            read_file(root, *file, &registry->registrations);
    return registry->registrations;
}

void registry_clear(struct registry *registry)
{
    EACH (struct registration, registration, registry->registrations)
        g_clear_pointer(&registration->callees, g_array_unref);
    g_clear_pointer(&registry->registrations, g_array_unref);
    registry->root = NULL;
}

bool registration_binds(const struct registration *registration, const GArray *functions)
{
    EACH (const char *, callee, registration->callees)
        if (!g_str_has_prefix(*callee, "TORCH_") && strings_contain(functions, *callee))
            return true;
    return false;
}

const struct registration *registrations_schema(const GArray *registrations, const char *name)
{
    EACH (const struct registration, registration, registrations)
        if (registration->schema && g_strcmp0(registration->name, name) == 0)
            return registration;
    return NULL;
}
