/* The parser's own parts. It knows no symbols, so it decides by looking ahead and never goes back.
 *
 * A parse_ function returns NULL if it does not understand; the nearest list of statements or
 * declarations then makes one SYNTAX_UNKNOWN of that item and goes on. Brackets are paired first,
 * and what is inside a pair is read with `limit` at its end, so damage stays where it is. */
#pragma once

#include "checkers/source/macros.h"

struct parser {
    struct source_model *model;
    const struct source_file *file;
    const struct piece *pieces;
    size_t count;
    size_t at;
    size_t limit;       /* pieces from here on read as TOKEN_END */
    int depth;          /* of nested parse_ calls */
    GPtrArray *pending; /* the items of the lists being read, innermost last */
};

typedef struct syntax *(*parse_step)(struct parser *parser);

/* parser.c: looking at pieces. An index of 0 means "none" where one is returned. */
const struct token *token_at(const struct parser *parser, size_t index);
const char *text_at(const struct parser *parser, size_t index);
bool sees(const struct parser *parser, const char *text);
bool take(struct parser *parser, const char *text);
bool at_end(const struct parser *parser);
bool is_identifier(const struct token *token);
bool looks_like_macro(const char *word);
/* The index after the bracket group that opens at `index`, else after that one piece. */
size_t after_group(const struct parser *parser, size_t index);

/* parser.c: making nodes. node_finish sets the range and children; it fails if they are too deep.
 */
struct syntax *node_start(struct parser *parser, enum syntax_kind kind, size_t first_piece);
struct syntax *node_finish(struct parser *parser, struct syntax *node);
void node_set_range(const struct parser *parser, struct syntax *node, size_t first_piece);
/* Moves what was added to `pending` since it had `mark` items into a list. */
struct syntax_list take_pending(struct parser *parser, guint mark);

/* Calls `parse` one level deeper, unless that is too deep. */
struct syntax *parse_nested(struct parser *parser, parse_step parse);
/* One item that fills the brackets that open here. */
struct syntax *parse_bracketed(struct parser *parser, parse_step parse);
/* Items with commas between, from after the opener here to `close`. One that is not understood
 * becomes SYNTAX_UNKNOWN. Fails if `close` is 0. */
bool parse_separated(struct parser *parser, size_t close, parse_step parse,
                     struct syntax_list *list);
/* The same for the bracket group that opens here. */
bool parse_group(struct parser *parser, parse_step parse, struct syntax_list *list);
/* Statements or declarations up to `limit`. */
struct syntax_list parse_items(struct parser *parser, size_t limit, parse_step parse);
bool parse_braced_items(struct parser *parser, parse_step parse, struct syntax_list *list);

/* parser.c: for the preprocessor. */
const struct syntax *parse_file(const struct source_file *file, GArray *pieces,
                                const GPtrArray *constants);
const struct syntax *parse_lone_expression(const struct source_file *file, GArray *pieces);
struct syntax *macro_node(const struct token *name, const struct token *end,
                          const struct syntax *value);

/* parse_type.c. A scan_ function returns the index after what starts at `index`, or 0. */
size_t scan_template_arguments(const struct parser *parser, size_t index);
size_t scan_name(const struct parser *parser, size_t index);
size_t scan_type(const struct parser *parser, size_t index); /* with its "*" and "&" */
unsigned parse_specifiers(struct parser *parser);            /* enum trait */
unsigned parse_pointers(struct parser *parser);
/* A qualified name with its template arguments, into `node`. */
bool parse_name(struct parser *parser, struct syntax *node, bool in_expression);
struct syntax *parse_base_type(struct parser *parser); /* without "*" and "&" */
struct syntax *parse_type(struct parser *parser);
struct syntax *parse_type_or_expression(struct parser *parser);

/* parse_expression.c */
struct syntax *parse_assignment(struct parser *parser);
struct syntax *parse_expression(struct parser *parser); /* with commas */
struct syntax *parse_list(struct parser *parser);       /* "(a, b)" or "{a, b}" */

/* parse_statement.c */
struct syntax *parse_block(struct parser *parser);
/* The semicolon, or else that of an ASSERT which follows, since ASSERT expands to nothing. */
bool take_statement_end(struct parser *parser);
struct syntax *parse_expression_statement(struct parser *parser);

/* parse_declaration.c */
bool sees_declaration(const struct parser *parser);
struct syntax *parse_parameter(struct parser *parser);
struct syntax *parse_local_declaration(struct parser *parser);
struct syntax *parse_declaration(struct parser *parser); /* in a file, namespace or class */

/* parse_tiling.c: the framework's macros that declare things. */
struct syntax *parse_tiling_class(struct parser *parser);
struct syntax *parse_tiling_variable(struct parser *parser);
