/* Directives: chooses the #if branches, follows #include among the operator's own files, collects
 * the macros, and hands each file's pieces to the parser. Each file is read once. */
#include "checkers/source/parser.h"

enum { EXPANSION_BUDGET = 400000, MAX_INCLUDE_DEPTH = 32 };

/* What the vendor's compiler defines for an Atlas A2 vector core. */
static const char *const kernel_predefines[] = {"__CCE_AICORE__=220", "__NPU_ARCH__=2201",
                                                "__DAV_C220_VEC__", "__DAV_VEC__"};
/* It compiles a kernel once more for the cube core, with these. */
static const char cube_macros[] = "__DAV_C220_CUBE__ __DAV_CUBE__";

enum branch_state {
    BRANCH_ACTIVE,
    BRANCH_CUBE, /* active, and the vector core's branch is still to come */
    BRANCH_WAITING,
    BRANCH_DONE,
};

/* One open #if. */
struct branch {
    enum branch_state state;
    bool is_guess; /* a branch was taken whose condition could not be told */
    int line;
};

struct reader {
    struct macros *macros;
    GHashTable *started;  /* files */
    GHashTable *doubtful; /* names that a guessed branch, or one beside it, defines */
    GHashTable *unused;   /* files that a branch for another chip includes */
    struct source_file *file;
    GArray *branches;     /* struct branch, innermost last */
    GPtrArray *constants; /* SYNTAX_MACRO */
    int include_depth;
};

static GArray *pieces_new(void)
{
    return g_array_new(false, false, sizeof(struct piece));
}

static bool is_defined(const struct macros *macros, const char *name)
{
    /* The operator's build defines these, once for each dtype. */
    return macro_find(macros, name) || g_str_has_prefix(name, "ORIG_DTYPE_") ||
           g_str_has_prefix(name, "DTYPE_") || g_str_has_prefix(name, "DT_") ||
           g_str_has_prefix(name, "FORMAT_");
}

/* Fails if the value depends on a name that the model does not know. */
static bool evaluate(const struct syntax *node, int64_t *value, int depth)
{
    int64_t left = 0;
    int64_t right = 0;

    if (!node || depth > SYNTAX_MAX_DEPTH)
        return false;
    if (node->kind == SYNTAX_LITERAL)
        return integer_parse(node->name, value);
    if (node->kind == SYNTAX_NAME && is_among(node->name, "__CCE_AICORE__ __NPU_ARCH__"))
        return integer_parse(node->name[2] == 'C' ? "220" : "2201", value); /* in a shared header */
    if (node->kind == SYNTAX_NAME && !node->symbol && g_str_has_prefix(node->name, "__DAV_"))
        return integer_parse("0", value);
    if (node->kind == SYNTAX_NAME) /* a long step, since constants may double at each level */
        return node->symbol && evaluate(node->symbol->declaration->right, value, depth + 100);
    bool knows_left = evaluate(node->left, &left, depth + 1);
    bool knows_right = evaluate(node->right, &right, depth + 1);

    if (node->kind == SYNTAX_UNARY)
        return knows_left && integer_unary(node->name, left, value);
    if (node->kind != SYNTAX_BINARY)
        return false;
    *value = same(node->name, "||");
    if (is_among(node->name, "&& ||") &&
        ((knows_left && !left == !*value) || (knows_right && !right == !*value)))
        return true;
    return knows_left && knows_right && integer_binary(node->name, left, right, value);
}

/* A condition that cannot be told holds, as a guess. */
static bool condition_holds(struct reader *reader, const struct token *directive,
                            const struct token *end, bool *is_guess)
{
    static const struct token truth[] = {{TOKEN_NUMBER, .text = "0"}, {TOKEN_NUMBER, .text = "1"}};
    const struct token *token = directive + 1;
    int64_t value = 0;

    for (const struct token *word = token; word < end; word++)
        *is_guess |= g_hash_table_contains(reader->doubtful, word->text);
    if (g_str_has_suffix(directive->text, "def"))
        return is_defined(reader->macros, token->text) != g_str_has_suffix(directive->text, "ndef");
    g_autoptr(GArray) pieces = pieces_new();

    while (token < end) {
        const struct token *stop = token;

        while (stop < end && !same(stop->text, "defined"))
            stop++;
        macros_expand(reader->macros, token, stop, pieces);
        if (end - stop < 2)
            break;
        bool has_brackets = same(stop[1].text, "(");
        struct piece piece = {&truth[is_defined(reader->macros, stop[1 + has_brackets].text)], stop,
                              stop, .from_body = true};

        g_array_append_val(pieces, piece);
        token = stop + MIN(end - stop, has_brackets ? 4 : 2);
    }
    bool is_known = evaluate(parse_lone_expression(reader->file, pieces), &value, 0);

    *is_guess |= !is_known;
    return !is_known || value;
}

static struct branch *innermost(const struct reader *reader)
{
    return reader->branches->len ? AT(reader->branches, struct branch, reader->branches->len - 1)
                                 : NULL;
}

static bool is_active(const struct reader *reader)
{
    return !innermost(reader) || innermost(reader)->state <= BRANCH_CUBE;
}

static bool asks_for_cube(const struct token *directive, const struct token *end)
{
    for (const struct token *token = directive + 1; token < end; token++)
        if (is_among(token->text, cube_macros))
            return !g_str_has_suffix(directive->text, "ndef") && !same(token[-1].text, "!") &&
                   !(token - directive > 3 && same(token[-3].text, "!"));
    return false;
}

static void open_branch(struct reader *reader, int line)
{
    struct branch branch = {BRANCH_WAITING, .line = line};

    if (!is_active(reader))
        branch = (struct branch){BRANCH_DONE, innermost(reader)->is_guess, line};
    g_array_append_val(reader->branches, branch);
}

static void follow_condition(struct reader *reader, const struct token *directive,
                             const struct token *end)
{
    if (g_str_has_prefix(directive->text, "if"))
        open_branch(reader, directive->line);
    struct branch *branch = innermost(reader);

    if (!branch)
        gap_add(reader->file, directive->line,
                SAY("reading.stray_directive", WITH("directive", "%s", directive->text)));
    else if (same(directive->text, "endif"))
        g_array_set_size(reader->branches, reader->branches->len - 1);
    else if (branch->state == BRANCH_ACTIVE || branch->state == BRANCH_DONE)
        branch->state = BRANCH_DONE;
    else if (same(directive->text, "else") ||
             condition_holds(reader, directive, end, &branch->is_guess))
        branch->state = BRANCH_ACTIVE;
    else
        branch->state = asks_for_cube(directive, end) ? BRANCH_CUBE : BRANCH_WAITING;
    if (innermost(reader) && innermost(reader)->is_guess)
        APPEND(&file_inside(reader->file)->guesses, &directive->start);
}

/* Registers the macro whose name is at `name`. */
static struct macro *add_macro(struct macros *macros, const struct source_file *file,
                               const struct token *name, const struct token *end)
{
    struct macro *macro = model_allocate(macros->model, sizeof *macro);

    *macro = (struct macro){file, name, .body = name + 1, .end = end};
    if (macro->body < end && same(name[1].text, "(") && name->end == name[1].start) {
        macro->parameters = name + 2;
        while (macro->body < end && !same(macro->body[-1].text, ")"))
            macro->body++;
    }
    index_add(macros->by_name, name->text, macro);
    return macro;
}

/* Is it one operand that holds a number, so that it means the same wherever it is put? */
static bool reads_as_constant(const struct syntax *value, const GArray *pieces)
{
    bool has_number = false;

    EACH_NODE (node, value) {
        if (node->kind == SYNTAX_ASSIGN || node->kind == SYNTAX_CALL ||
            node->kind == SYNTAX_MEMBER || node->kind == SYNTAX_LIST)
            return false;
        has_number |=
            node->symbol || (node->kind == SYNTAX_LITERAL && g_ascii_isdigit(*node->name));
    }
    return has_number &&
           (pieces->len <= 2 || AT(pieces, struct piece, 0)->partner == pieces->len - 1);
}

static void define(struct reader *reader, const struct token *name, const struct token *end)
{
    struct macro *macro = add_macro(reader->macros, reader->file, name, end);

    if (macro->parameters)
        return;
    g_autoptr(GArray) pieces = pieces_new();

    macro->is_expanding = true;
    macros_expand(reader->macros, macro->body, end, pieces);
    macro->is_expanding = false;
    const struct syntax *value = parse_lone_expression(reader->file, pieces);

    if (!reads_as_constant(value, pieces))
        return;
    struct syntax *node = macro_node(name, end, value);

    macro->constant = symbol_new(reader->macros->model, SYMBOL_MACRO, node);
    g_ptr_array_add(reader->constants, node);
}

static void read_file(struct reader reader, struct source_file *file);

/* How well a header's path fits what `from` includes; 0 if not at all. */
static int include_fit(const struct source_file *from, const char *written,
                       const struct source_file *header)
{
    g_autofree char *name = g_path_get_basename(written);
    const char *slash = strrchr(header->path, '/');

    if (header == from || !same(slash ? slash + 1 : header->path, name))
        return 0;
    g_autofree char *path = g_canonicalize_filename(header->path, "/");
    g_autofree char *from_path = g_canonicalize_filename(from->path, "/");
    g_autofree char *folder = g_path_get_dirname(from_path);
    g_autofree char *beside = g_canonicalize_filename(written, folder);

    if (same(path, beside))
        return 16;
    return 1 + 4 * g_str_has_suffix(path, written) + 2 * !file_inside(header)->is_for_other_chip +
           (header->is_kernel == from->is_kernel);
}

static struct source_file *included_file(const struct source_file *from, const struct token *quoted)
{
    const GPtrArray *files = from->model->files;
    g_autofree char *written = g_strndup(quoted->text + 1, strcspn(quoted->text + 1, "\""));
    struct source_file *best = NULL;
    int best_fit = 0;

    for (guint i = 0; i < files->len; i++) {
        int fit = file_is_header(files->pdata[i]) ? include_fit(from, written, files->pdata[i]) : 0;

        if (fit > best_fit) {
            best = files->pdata[i];
            best_fit = fit;
        }
    }
    return best;
}

static bool is_include(const struct token *directive)
{
    return same(directive->text, "include") && directive[1].kind == TOKEN_STRING;
}

/* Notes the header as one that may be for another chip only, and likewise those that it includes.
 */
static void set_aside(const struct reader *reader, struct source_file *header)
{
    if (!header || !g_hash_table_add(reader->unused, header))
        return;
    for (const struct token *token = header->tokens; token->kind != TOKEN_END; token++)
        if (is_include(token))
            set_aside(reader, included_file(header, token + 1));
}

static void include(const struct reader *reader, const struct token *quoted)
{
    struct source_file *header = included_file(reader->file, quoted);

    if (!is_active(reader) && !innermost(reader)->is_guess)
        set_aside(reader, header);
    else if (header && reader->include_depth < MAX_INCLUDE_DEPTH)
        read_file(*reader, header);
}

static void note_target(const struct reader *reader, const char *name, const struct token *place)
{
    APPEND(&reader->macros->model->unread_targets,
           (&(struct unread_target){name, reader->file, place->start}));
}

static bool is_target(const struct piece *word, const struct piece *first, const struct piece *end)
{
    return (word > first && is_among(word[-1].token->text, "++ -- &")) ||
           (word + 1 < end &&
            is_among(word[1].token->text, "= += -= *= /= %= &= |= ^= <<= ++ -- ( { <"));
}

static void keep_words(const struct reader *reader, const struct token *first,
                       const struct token *end)
{
    struct source_model *model = reader->macros->model;
    g_autoptr(GArray) pieces = pieces_new();

    macros_expand(reader->macros, first, end, pieces);
    EACH (const struct piece, piece, pieces) {
        if (piece->token->kind != TOKEN_WORD)
            continue;
        if (reader->file->is_kernel)
            g_ptr_array_add(model->unread_words, (void *)piece->token->text);
        if (is_target(piece, array_begin(pieces), array_end(pieces)))
            note_target(reader, piece->token->text, first);
    }
}

/* `directive` is the token after "#". */
static void obey(struct reader *reader, const struct token *directive, const struct token *end)
{
    const struct token *operand = directive + 1;

    if (directive == end)
        return;
    if (same(directive->text, "define") && operand < end && innermost(reader) &&
        innermost(reader)->is_guess) {
        g_hash_table_add(reader->doubtful, (void *)operand->text);
        if (!is_active(reader)) {
            note_target(reader, operand->text, operand);
            keep_words(reader, operand + 1, end);
        }
    }
    if (is_among(directive->text, "if ifdef ifndef elif elifdef elifndef else endif"))
        follow_condition(reader, directive, end);
    else if (is_include(directive))
        include(reader, operand);
    else if (operand == end || !is_active(reader))
        return;
    else if (same(directive->text, "define"))
        define(reader, operand, end);
    else if (same(directive->text, "undef"))
        add_macro(reader->macros, reader->file, operand, end)->is_undefined = true;
}

static bool starts_directive(const struct token *token)
{
    return token->starts_line && same(token->text, "#");
}

static void skip(const struct source_file *file, size_t start, size_t end)
{
    APPEND(&file_inside(file)->skipped, (&(struct span_of_text){start, end}));
}

static void read_code(const struct reader *reader, const struct token *first,
                      const struct token *end, GArray *pieces)
{
    bool had_budget = reader->macros->budget > 0;

    if (!is_active(reader)) {
        skip(reader->file, first->start, end->start);
        if (innermost(reader)->is_guess)
            keep_words(reader, first, end);
        return;
    }
    macros_expand(reader->macros, first, end, pieces);
    if (had_budget && !reader->macros->budget)
        gap_add(reader->file, first->line, text_lookup("reading.macro_limit"));
}

static void read_file(struct reader reader, struct source_file *file)
{
    if (!g_hash_table_add(reader.started, file))
        return;
    g_autoptr(GArray) branches = g_array_new(false, false, sizeof(struct branch));
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    g_autoptr(GArray) pieces = pieces_new();
    const struct source_file *includer = reader.macros->unit;

    reader.file = file;
    reader.branches = branches;
    reader.constants = constants;
    reader.include_depth++;
    if (!includer || file->is_host != file->is_kernel)
        reader.macros->unit = includer && includer->is_host == file->is_host ? includer : file;
    for (const struct token *token = file->tokens, *end; token->kind != TOKEN_END; token = end) {
        bool is_directive = starts_directive(token);

        end = token + 1;
        while (end->kind != TOKEN_END && !(is_directive ? end->starts_line : starts_directive(end)))
            end++;
        if (is_directive)
            obey(&reader, token + 1, end);
        else
            read_code(&reader, token, end, pieces);
    }
    if (innermost(&reader))
        gap_add(file, innermost(&reader)->line, text_lookup("reading.open_if"));
    reader.macros->unit = includer;
    file->tree = parse_file(file, pieces, constants);
}

static void leave_out(struct source_file *file)
{
    g_autoptr(GArray) no_pieces = pieces_new();

    skip(file, 0, file->size);
    file->tree = parse_file(file, no_pieces, NULL);
}

/* Takes "NAME" or "NAME=VALUE", as a compiler's -D does. */
static void predefine(struct macros *macros, const char *definition, bool is_kernel)
{
    struct source_file *file = model_allocate(macros->model, sizeof(struct file_inside));
    size_t length = strcspn(definition, "=");
    const char *text = internf("%.*s %s", (int)length, definition,
                               definition[length] ? definition + length + 1 : "1");

    *file = (struct source_file){macros->model, "",         text,
                                 strlen(text),  !is_kernel, .is_kernel = is_kernel};
    lex_file(macros->model, file);
    if (file->token_count)
        add_macro(macros, file, file->tokens, file->tokens + file->token_count);
}

void read_files(struct source_model *model, const GArray *host_defines,
                const GArray *kernel_defines)
{
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) started = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unused = g_hash_table_new(NULL, NULL);
    struct macros macros = {model, by_name, .budget = EXPANSION_BUDGET};
    g_autoptr(GHashTable) doubtful = g_hash_table_new(g_str_hash, g_str_equal);
    struct reader reader = {&macros, started, doubtful, .unused = unused};

    predefine(&macros, "__cplusplus=201703L", false);
    predefine(&macros, "__cplusplus=201703L", true);
    for (size_t i = 0; i < G_N_ELEMENTS(kernel_predefines); i++)
        predefine(&macros, kernel_predefines[i], true);
    EACH (const char *, definition, host_defines)
        predefine(&macros, *definition, false);
    EACH (const char *, definition, kernel_defines)
        predefine(&macros, *definition, true);
    for (guint i = 0; i < model->files->len; i++)
        if (!file_is_header(model->files->pdata[i]))
            read_file(reader, model->files->pdata[i]);
    for (guint i = 0; i < model->files->len; i++)
        if (!g_hash_table_contains(unused, model->files->pdata[i]))
            read_file(reader, model->files->pdata[i]);
    for (guint i = 0; i < model->files->len; i++)
        if (!source_file_at(model, i)->tree)
            leave_out(model->files->pdata[i]);
}
