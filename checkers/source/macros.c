/* Macro expansion, as far as operators need it: arguments, "#", "##" and __VA_ARGS__. A macro that
 * would go too deep or make too much is left as it stands, and so reads as a name or a call. */
#include "checkers/source/macros.h"

enum { MAX_NESTING = 32, MAX_PASTED_BYTES = 1024 };

/* The model knows what these mean, even where an operator brings its own copy. */
static const char kept_macros[] =
    "EXEC_KERNEL_CMD ACLRT_LAUNCH_KERNEL GET_TILING_DATA GET_TILING_DATA_WITH_STRUCT "
    "TILING_KEY_IS GM_ADDR TORCH_CHECK __aicore__ __global__ __gm__";

struct span {
    const struct piece *first, *end;
};

bool file_is_header(const struct source_file *file)
{
    const char *dot = strrchr(file->path, '.');

    return file_inside(file)->is_included || !is_among(dot, ".cpp .cc .cxx .c .asc .cce");
}

struct macro *macro_find(const struct macros *macros, const char *name)
{
    const GPtrArray *definitions = g_hash_table_lookup(macros->by_name, name);
    const struct source_file *unit = macros->unit;

    for (size_t i = LENGTH(definitions); i-- > 0;) {
        struct macro *macro = definitions->pdata[i];
        const struct source_file *file = macro->file;

        if (file == unit || (files_share_side(file, unit) && file_is_header(file)))
            return macro->is_undefined ? NULL : macro;
    }
    return NULL;
}

/* Splits the bracketed list at `open` into spans. Returns its ")", or NULL if there is none. */
static const struct piece *split_arguments(const struct piece *open, const struct piece *end,
                                           GArray *arguments)
{
    struct span argument = {open + 1, NULL};
    size_t depth = 0;

    if (open == end || !same(open->token->text, "("))
        return NULL;
    for (const struct piece *piece = open; piece < end; piece++) {
        const char *text = piece->token->text;

        depth += same(text, "(");
        if (depth == 1 && (same(text, ",") || same(text, ")"))) {
            argument.end = piece;
            g_array_append_val(arguments, argument);
            argument.first = piece + 1;
        }
        depth -= same(text, ")");
        if (!depth)
            return piece;
    }
    return NULL;
}

/* What was passed for `token`, if that names a parameter. */
static bool find_argument(const struct macro *macro, const GArray *arguments,
                          const struct token *token, struct span *span)
{
    size_t index = 0;

    for (const struct token *at = macro->parameters; at && at < macro->body; at++) {
        bool is_rest = same(at->text, "...") && same(token->text, "__VA_ARGS__");

        index += same(at->text, ",");
        if (!is_rest && (at->kind != TOKEN_WORD || !same(at->text, token->text)))
            continue;
        *span = index < arguments->len ? *AT(arguments, struct span, index) : (struct span){0};
        if (span->first && (is_rest || same(at[1].text, "...")))
            span->end = AT(arguments, struct span, arguments->len - 1)->end;
        return true;
    }
    return false;
}

static struct piece invented_piece(struct macros *macros, enum token_kind kind, const char *text)
{
    struct token *token = model_allocate(macros->model, sizeof *token);

    token->kind = kind;
    token->text = model_word(macros->model, text);
    return (struct piece){token, .from_body = true};
}

/* Joins the piece at `seam` to the one before it, if both are words or numbers. */
static void paste(struct macros *macros, GArray *pieces, guint seam)
{
    if (seam == 0 || seam >= pieces->len)
        return;
    struct piece *left = AT(pieces, struct piece, seam - 1);
    g_autofree char *text = g_strconcat(left[0].token->text, left[1].token->text, NULL);

    if (left[0].token->kind == TOKEN_SIGN || left[1].token->kind == TOKEN_SIGN ||
        strlen(text) > MAX_PASTED_BYTES)
        return;
    *left = invented_piece(macros, left->token->kind, text);
    g_array_remove_index(pieces, seam);
}

static void expand(struct macros *macros, struct span span, GArray *out);

/* The macro's body with the arguments in place. */
static void substitute(struct macros *macros, const struct macro *macro, const GArray *arguments,
                       GArray *out)
{
    for (const struct token *token = macro->body; token < macro->end && macros->budget; token++) {
        bool follows_paste = same(token[-1].text, "##");
        guint seam = out->len;
        struct piece piece = piece_of(token);
        struct span span;

        piece.from_body = true;
        if (same(token->text, "##"))
            continue;
        if (same(token->text, "#") && macro->parameters) {
            piece = invented_piece(macros, TOKEN_STRING, "\"\"");
            g_array_append_val(out, piece);
            token++;
        } else if (!find_argument(macro, arguments, token, &span)) {
            g_array_append_val(out, piece);
        } else if (follows_paste || same(token[1].text, "##")) {
            g_array_append_vals(out, span.first, (guint)(span.end - span.first));
        } else {
            expand(macros, span, out);
        }
        macros->budget -= MIN(macros->budget, out->len - seam + 1);
        if (follows_paste && seam && seam == out->len &&
            same(AT(out, struct piece, seam - 1)->token->text, ","))
            g_array_set_size(out, seam - 1); /* ", ## __VA_ARGS__" with nothing to pass */
        else if (follows_paste)
            paste(macros, out, seam);
    }
}

/* Expands the call of `macro` that starts at `name`. Returns its last piece; NULL if it is none. */
static const struct piece *expand_call(struct macros *macros, struct macro *macro,
                                       const struct piece *name, const struct piece *end,
                                       GArray *out)
{
    g_autoptr(GArray) arguments = g_array_new(false, false, sizeof(struct span));
    g_autoptr(GArray) body = g_array_new(false, false, sizeof(struct piece));
    const struct piece *last = macro->parameters ? split_arguments(name + 1, end, arguments) : name;
    guint first_new = out->len;

    if (!last) {
        macros->budget -= MIN(macros->budget, arguments->len);
        return NULL;
    }
    macros->depth++;
    substitute(macros, macro, arguments, body);
    macro->is_expanding = true;
    expand(macros, (struct span){array_begin(body), array_end(body)}, out);
    macro->is_expanding = false;
    macros->depth--;
    for (guint i = first_new; i < out->len; i++) {
        AT(out, struct piece, i)->first = name->first;
        AT(out, struct piece, i)->last = last->last;
    }
    return last;
}

static void expand(struct macros *macros, struct span span, GArray *out)
{
    for (const struct piece *at = span.first; at != span.end; at++) {
        const char *text = at->token->text;
        struct macro *macro = at->token->kind == TOKEN_WORD ? macro_find(macros, text) : NULL;
        const struct piece *last = NULL;
        struct piece piece = *at;

        if (macro && !macro->constant && !macro->is_expanding && macros->budget &&
            macros->depth < MAX_NESTING && !is_among(text, kept_macros))
            last = expand_call(macros, macro, at, span.end, out);
        if (last) {
            at = last;
            continue;
        }
        piece.constant = macro ? macro->constant : NULL;
        g_array_append_val(out, piece);
    }
}

void macros_expand(struct macros *macros, const struct token *first, const struct token *end,
                   GArray *out)
{
    size_t count = (size_t)(end - first);
    g_autofree struct piece *pieces = g_new(struct piece, count + 1);

    for (size_t i = 0; i < count; i++)
        pieces[i] = piece_of(first + i);
    expand(macros, (struct span){pieces, pieces + count}, out);
}
