/* Splits a cases file into cases: JSON lines, or one JSON array, in either case also spread over
 * several lines. */
#include "workspace/cases.h"

#include "workspace/case_input.h"
#include "workspace/encoding.h"

#include <string.h>

#define SIZE_LIMIT_MIB 8
#define CASE_LIMIT 10000
#define INPUT_LIMIT 256

static const struct field input_fields[] = {
    FIELD(struct case_input, value, RECORD, &value_type),
    FIELD(struct case_input, has_range, BOOL, NULL),
    FIELD(struct case_input, low, DOUBLE, NULL),
    FIELD(struct case_input, high, DOUBLE, NULL),
};
const struct record_type case_input_type = RECORD_TYPE(struct case_input, input_fields);

static const struct field output_fields[] = {
    FIELD(struct case_output, name, STRING, NULL),
    FIELD_LIST(struct case_output, tensors, RECORD, &tensor_type),
    FIELD(struct case_output, has_shape, BOOL, NULL),
    FIELD(struct case_output, has_dtype, BOOL, NULL),
    FIELD(struct case_output, is_ignored, BOOL, NULL),
    FIELD(struct case_output, unless_written, BOOL, NULL),
};
const struct record_type case_output_type = RECORD_TYPE(struct case_output, output_fields);

static const struct field spec_fields[] = {
    FIELD_LOCATION(struct case_spec, at),
    FIELD_LIST(struct case_spec, inputs, RECORD, &case_input_type),
    FIELD(struct case_spec, json, STRING, NULL),
    FIELD_LIST(struct case_spec, outputs, RECORD, &case_output_type),
    FIELD(struct case_spec, outputs_problem, STRING, NULL),
    FIELD(struct case_spec, shrunk_from, STRING, NULL),
};
const struct record_type case_spec_type = RECORD_TYPE(struct case_spec, spec_fields);

struct reader {
    const char *file;
    const char *text;
    const char *strict; /* `text`, byte for byte, but for the words that only Python's JSON has */
    size_t offset;
    int line;
    bool in_array;
};

#define fail_here(err, reader, ...)                                                                \
    fail_at(err, STATUS_BAD_INPUT, (reader)->file, (reader)->line, __VA_ARGS__)

/* Python writes a bare Infinity, which overflows to the same value as 1e999. */
static char *without_infinity(const char *text)
{
    static const char overflow[] = {'1', 'e', '9', '9', '9', ' ', ' ', ' '};
    char *strict = g_strdup(text);
    bool in_string = false;

    for (char *at = strict; *at; at++) {
        if (in_string && *at == '\\' && at[1])
            at++;
        else if (*at == '"' || *at == '\n')
            in_string = *at == '"' && !in_string;
        else if (!in_string && *at == 'I' && strncmp(at, "Infinity", 8) == 0)
            memcpy(at, overflow, sizeof overflow);
    }
    return strict;
}

static void advance(struct reader *reader, size_t count)
{
    const char *at = reader->text + reader->offset;

    reader->line += line_number(at, at + count) - 1;
    reader->offset += count;
}

/* Skips blanks, commas and comment lines, and returns the byte after them. */
static char skip_separators(struct reader *reader)
{
    for (;;) {
        advance(reader, strspn(reader->text + reader->offset, " \t\r\n,"));

        const char *at = reader->text + reader->offset;
        if (*at != '#' && strncmp(at, "//", 2) != 0)
            return *at;
        advance(reader, strcspn(at, "\r\n"));
    }
}

/* A brace in the first column starts the next case, so an unfinished case is blamed on its own
 * line rather than on a later one. */
static size_t case_extent(const struct reader *reader)
{
    const char *start = reader->text + reader->offset;
    const char *end = start + 1;

    while (*end && (*end != '{' || end[-1] != '\n'))
        end++;
    while (g_ascii_isspace(end[-1]))
        end--;
    return (size_t)(end - start);
}

/* cJSON stops at the closing bracket after such a comma, or just past it. */
static bool is_surplus_comma(const char *start, const char *stop)
{
    g_autofree char *read = g_strndup(start, stop - start + 1);

    return g_regex_match_simple(",\\s*[]}].?$", read, REGEX_BYTES, 0);
}

static bool fail_syntax(struct reader *reader, size_t count, size_t extent, GError **err)
{
    advance(reader, count);

    const char *at = reader->text + reader->offset;
    size_t length = MIN(strcspn(at, "\r\n"), 24);

    if (is_surplus_comma(at - count, at))
        return fail_here(err, reader,
                         "this case is not valid JSON: a comma stands before a closing bracket; "
                         "remove it");
    if (count + 1 >= extent)
        return fail_here(err, reader,
                         "this case is not valid JSON: it ends too early or with the wrong "
                         "bracket; close every [ and {");
    g_autofree char *near = g_utf8_make_valid(at, (gssize)length);
    return fail_here(err, reader,
                     "this case is not valid JSON near `%s`; use double quotes, true, false, null "
                     "and \"nan\", and commas between items",
                     near);
}

static const char *repeated_key(const cJSON *object)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (const cJSON *item = object->child; item && item->string; item = item->next)
        if (!g_hash_table_add(seen, item->string))
            return item->string;
    return NULL;
}

static bool add_input(struct case_spec *spec, const cJSON *json, GError **err)
{
    struct case_input empty = {0};
    struct case_input *input = APPEND(&spec->inputs, &empty);
    g_autoptr(GError) cause = NULL;
    struct location at = spec->at;
    bool parsed = case_input_parse(input, json, &cause);
    const char *name = input->value.name;
    const char *label = name ? internf("'%s'", name) : internf("%u", spec->inputs->len);

    if (repeated_key(json))
        return fail_at(err, STATUS_BAD_INPUT, at.file, at.line,
                       "input %s has the key \"%s\" twice; keep one", label, repeated_key(json));
    if (!parsed)
        return fail_at(err, STATUS_BAD_INPUT, at.file, at.line, "input %s: %s", label,
                       cause->message);
    EACH (const struct case_input, other, spec->inputs)
        if (name && other != input && other->value.name == name)
            return fail_at(err, STATUS_BAD_INPUT, at.file, at.line,
                           "two inputs are named '%s'; give each its own name", name);
    return true;
}

static bool add_inputs(const struct reader *reader, struct case_spec *spec, const cJSON *json,
                       GError **err)
{
    const cJSON *inputs = cJSON_GetObjectItem(json, "inputs");
    const cJSON *input;

    if (repeated_key(json))
        return fail_here(err, reader, "this case has the key \"%s\" twice; keep one",
                         repeated_key(json));
    if (inputs && !cJSON_IsArray(inputs))
        return fail_here(err, reader, "\"inputs\" must be a list, with an object for each input");
    if (cJSON_GetArraySize(inputs) > INPUT_LIMIT)
        return fail_here(err, reader, "this case has more than the limit of %d inputs",
                         INPUT_LIMIT);
    cJSON_ArrayForEach(input, inputs)
    {
        if (!add_input(spec, input, err))
            return false;
    }
    return true;
}

static void add_outputs(struct case_spec *spec, const cJSON *outputs)
{
    const cJSON *json;

    if (!outputs || cJSON_IsNull(outputs))
        return;
    if (!cJSON_IsArray(outputs) || cJSON_GetArraySize(outputs) > INPUT_LIMIT) {
        spec->outputs_problem = "\"outputs\" must be a list, with an object for each output";
        return;
    }
    cJSON_ArrayForEach(json, outputs)
    {
        struct case_output empty = {0};
        g_autoptr(GError) cause = NULL;

        if (!case_output_parse(APPEND(&spec->outputs, &empty), json, &cause)) {
            spec->outputs_problem = internf("output %u: %s", spec->outputs->len, cause->message);
            record_list_free(&case_output_type, &spec->outputs);
            return;
        }
    }
}

static const char *on_one_line(const char *text, size_t length)
{
    g_autofree char *line = g_strndup(text, length);

    if (strpbrk(line, "\r\n"))
        cJSON_Minify(line);
    return intern(line);
}

static bool read_case(struct reader *reader, size_t size, GArray **cases, GError **err)
{
    const char *start = reader->strict + reader->offset;
    const char *end = start;

    if (*start != '{')
        return fail_here(err, reader,
                         "a case must be a JSON object, such as {\"inputs\": [...]}, one a line");
    if (LENGTH(*cases) == CASE_LIMIT)
        return fail_here(err, reader,
                         "there are more than %d cases, which is the limit; keep fewer",
                         CASE_LIMIT);

    size_t extent = reader->in_array ? size - reader->offset : case_extent(reader);
    g_autoptr(cJSON) json = cJSON_ParseWithLengthOpts(start, extent, &end, false);
    size_t length = (size_t)(end - start);

    if (!json)
        return fail_syntax(reader, length, extent, err);

    struct case_spec spec = {.at = {reader->file, reader->line},
                             .json = on_one_line(reader->text + reader->offset, length)};

    spec.shrunk_from = intern(cJSON_GetStringValue(cJSON_GetObjectItem(json, "shrunk_from")));
    add_outputs(&spec, cJSON_GetObjectItem(json, "outputs"));
    if (!add_inputs(reader, APPEND(cases, &spec), json, err))
        return false;
    advance(reader, length);
    return true;
}

static bool read_cases(struct reader *reader, size_t size, GArray **cases, GError **err)
{
    reader->in_array = skip_separators(reader) == '[';
    advance(reader, reader->in_array);
    for (char next; (next = skip_separators(reader)) != '\0';) {
        if (next == ']' && reader->in_array) {
            reader->in_array = false;
            advance(reader, 1);
        } else if (!read_case(reader, size, cases, err)) {
            return false;
        }
    }
    if (reader->in_array)
        return fail_here(err, reader,
                         "the list of cases is not valid JSON: it lacks its closing ]");
    if (!LENGTH(*cases))
        return fail_at(err, STATUS_BAD_INPUT, reader->file, 0,
                       "the file has no cases; write one JSON object a line, or delete the file to "
                       "have cases generated");
    return true;
}

bool cases_parse(GBytes *content, const char *shown_as, GArray **cases, GError **err)
{
    const char *file = intern(shown_as);
    const char *invalid = NULL;

    *cases = NULL;
    if (g_bytes_get_size(content) > (size_t)SIZE_LIMIT_MIB << 20)
        return fail_at(err, STATUS_BAD_INPUT, file, 0,
                       "the file is above the limit of %d MiB; a case describes tensors and does "
                       "not hold their data",
                       SIZE_LIMIT_MIB);

    g_autoptr(GString) text = encoding_decode(content);
    if (!g_utf8_validate_len(text->str, text->len, &invalid))
        return fail_at(err, STATUS_BAD_INPUT, file, line_number(text->str, invalid),
                       "this line is not UTF-8 text; save the file as UTF-8");

    g_autofree char *strict = without_infinity(text->str);
    struct reader reader = {.file = file, .text = text->str, .strict = strict, .line = 1};
    if (read_cases(&reader, text->len, cases, err))
        return true;
    record_list_free(&case_spec_type, cases);
    return false;
}
