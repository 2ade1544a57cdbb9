/* Turns  kernel<T><<<blocks, 0, stream>>>(x, y)  into
 *
 *     ::optim::Chevrons("kernel", here, <two lambdas around kernel<T>>, blocks, 0, stream)(x, y)
 *
 * Only the kernel's name moves. The rest stays in place, and so on its line. */
#include "simulator/driver/launch_syntax.h"

#include "base/array.h"
#include "simulator/driver/tokens.h"

#include <string.h>

/* Tokens in an array that an empty token begins and ends. */
typedef const struct token *position;

static bool is_edge(position at)
{
    return at->start == at->end;
}

/* For a sign of several characters. g_str_has_prefix would measure the whole rest of the text. */
static bool starts_with(position at, const char *sign)
{
    return !is_edge(at) && strncmp(at->start, sign, strlen(sign)) == 0;
}

static GArray *split(const char *text)
{
    struct token token = {text, text, {NULL, 1}};
    GArray *tokens = NULL;

    APPEND(&tokens, &token);
    do {
        token_advance(&token);
        APPEND(&tokens, &token);
    } while (!is_edge(&token));
    return tokens;
}

static int bracket_step(position at)
{
    return is_edge(at) ? 0 : token_is_any(at, "([{") - token_is_any(at, ")]}");
}

/* What the ")", "]" or ">" at `close` closes, or NULL. */
static position opener_of(position close)
{
    bool is_angle = token_is(close, ">");
    int depth = 0;
    int angles = 0;

    for (position at = close; !is_edge(at) && depth <= 0; at--) {
        depth += bracket_step(at);
        if (is_angle && depth == 0)
            angles += token_is(at, ">") - token_is(at, "<");
        if (depth == 0 && angles == 0)
            return at;
    }
    return NULL;
}

static bool is_name(position at)
{
    return token_is_word(at) && !token_is(at, "return") && !token_is(at, "else") &&
           !token_is(at, "do") && !token_is(at, "operator");
}

static bool follows_scope_sign(position at)
{
    return token_is(at - 1, ":") && starts_with(at - 2, "::");
}

/* The name in the `name` or `name<arguments>` that ends at `last`, or NULL. */
static position name_ending_at(position last)
{
    position open = token_is(last, ">") ? opener_of(last) : last + 1;

    return open && is_name(open - 1) ? open - 1 : NULL;
}

/* Where the qualified name that ends in `name` begins. */
static position qualified_start(position name)
{
    while (follows_scope_sign(name)) {
        position outer = name_ending_at(name - 3);

        if (!outer)
            return name - 2;
        name = outer;
    }
    return name;
}

/* The ">>>" before the arguments of the launch whose settings begin at `at`, or NULL. */
static position settings_end(position at)
{
    for (int depth = 0; !is_edge(at) && depth >= 0; depth += bracket_step(at++)) {
        if (depth == 0 && token_is(at, ";"))
            break;
        if (depth == 0 && starts_with(at, ">>>") && token_is(at + 3, "("))
            return at;
    }
    return NULL;
}

struct launch {
    position first; /* of the kernel */
    position name;
    position open;
    position close;
};

/* False for what only looks like one, as operator<<<T> does: the compiler judges that. */
static bool read_launch(position open, struct launch *launch)
{
    position last = open - 1;
    position bracket = token_is(last, ")") ? opener_of(last) : NULL;
    position name = name_ending_at(bracket ? last - 1 : last);

    if (!name)
        return false;
    *launch = (struct launch){bracket ? bracket : qualified_start(name), name, open,
                              settings_end(open + 3)};
    return launch->close != NULL;
}

/* The kernel on one line. */
static char *kernel_text(const struct launch *launch)
{
    GString *text = g_string_new(NULL);

    for (position at = launch->first; at < launch->open; at++) {
        g_string_append_len(text, at->start, at->end - at->start);
        if (at->end != at[1].start)
            g_string_append_c(text, ' ');
    }
    return g_string_free(text, false);
}

static void append_launch_head(GString *out, const struct launch *launch)
{
    g_autofree char *kernel = kernel_text(launch);
    position name = launch->name;

    g_string_append_printf(out,
                           " ::optim::Chevrons(\"%.*s\", ::optim::Here(), "
                           "[&](auto optim_probe) -> decltype(optim_probe(%s)) { return {}; }, "
                           "[&](auto &...optim_arguments) { %s(optim_arguments...); }, ",
                           (int)(name->end - name->start), name->start, kernel, kernel);
    /* Line ends and line markers within the kernel's name. */
    for (position at = launch->first; at < launch->open; at++)
        g_string_append_len(out, at->end, at[1].start - at->end);
}

char *launch_syntax_rewrite(const char *text)
{
    if (!strstr(text, "<<<"))
        return NULL;

    g_autoptr(GArray) tokens = split(text);
    g_autoptr(GString) out = g_string_new(NULL);
    const char *copied = text;
    struct launch launch;

    for (position at = AT(tokens, struct token, 1); !is_edge(at); at++) {
        if (!starts_with(at, "<<<") || !read_launch(at, &launch) || launch.first->start < copied)
            continue;
        g_string_append_len(out, copied, launch.first->start - copied);
        append_launch_head(out, &launch);
        g_string_append_len(out, at[2].end, launch.close->start - at[2].end);
        g_string_append_c(out, ')');
        copied = launch.close[2].end;
        at = launch.close;
    }
    return copied == text ? NULL : g_strconcat(out->str, copied, NULL);
}
