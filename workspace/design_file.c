/* Picks the operator type, the tiling and the UB plan out of a design document. Such documents
 * start from one template and drift, so headings and labels are known by their key words. */
#include "workspace/design_file.h"

#include "base/files.h"
#include "workspace/design_claims.h"
#include "workspace/design_words.h"
#include "workspace/encoding.h"

#include <string.h>

#define TYPE_LABEL                                                                                 \
    "算子(?:类型|类别|分类)|^(?:op(?:erator)? )?(?:type|category)$|operator (?:type|category)"
#define CORE_LABEL                                                                                 \
    "核间|多核|分核|block\\s*级|(?:block|core)[- ](?:level|tiling|split)|inter-?core|"      \
    "(?:between|across|among) (?:the )?cores"
#define UB_LABEL                                                                                    \
    "核内切分|核内\\s*tiling|ub\\s*(?:级|切分)|ub[- ](?:level|tiling)|intra-?core|within " \
    "(?:a|each|the) core"

static const struct {
    const char *type;
    const char *words;
} operator_types[] = {
    {"elementwise", "element[- _]?wise|point-?wise|逐元素|元素级"},
    {"row", "(?<![a-z])rows?(?![a-z])|reduc|归约|规约|行处理|按行|逐行|行级|归一化|normali[sz]"},
    {"cube", "cube|matmul|gemm|矩阵乘"},
};

struct reader {
    struct design_notes *notes;
    const char *text;
    const char *heading;
    const char **awaited; /* the note that the next line of prose gives, under its heading */
    const char *stated_type;
    const char *labelled_core_tiling; /* from "label: text" lines, which count after headings */
    const char *labelled_ub_tiling;
    int table_row; /* 0 outside a table */
    int size_column;
    int count_column;
};

/* The type whose key word comes first. The template's unfilled "a / b / c" names none. */
static const char *classify(const char *words)
{
    const char *type = NULL;
    const char *earliest = NULL;

    if (!words || design_find(" / .* / ", words))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(operator_types); i++) {
        const char *word = design_find(operator_types[i].words, words);
        const char *at = word ? strstr(words, word) : NULL;

        if (at && (!earliest || at < earliest)) {
            earliest = at;
            type = intern(operator_types[i].type);
        }
    }
    return type;
}

static const char *first_sentence(const char *text)
{
    return design_find("^(.+?(?:。|\\.(?= )|$))", text);
}

static void read_heading(struct reader *reader, const char *line)
{
    const char *heading = design_find("^#+[\\s\\d.]*(.*)", line);

    reader->heading = heading;
    reader->awaited = NULL;
    if (design_find(TYPE_LABEL, heading))
        reader->awaited = &reader->stated_type;
    else if (design_find(UB_LABEL, heading))
        reader->awaited = &reader->notes->ub_tiling;
    else if (design_find(CORE_LABEL, heading))
        reader->awaited = &reader->notes->core_tiling;
}

static void read_labelled(struct reader *reader, const char *label, const char *text)
{
    const char **note = NULL;

    if (design_find(TYPE_LABEL, label))
        note = &reader->stated_type;
    else if (design_find(UB_LABEL, label))
        note = &reader->labelled_ub_tiling;
    else if (design_find(CORE_LABEL, label))
        note = &reader->labelled_core_tiling;
    if (note && !*note)
        *note = first_sentence(text);
}

static void read_prose(struct reader *reader, const char *line)
{
    const char *text = design_find("^(?:[-*+>]\\s+|\\d+[.)]\\s+)?(?:\\[x\\]\\s*)?(.*)", line);

    /* Rules, unticked boxes, unfilled holes and labels that only introduce a list say nothing. */
    if (design_find("^[-=_\\s]*$|^\\[ \\]|^\\[[^]]*\\]$|[:：]$", text))
        return;
    read_labelled(reader, design_find("^([^:：]{1,48})[:：]", text),
                  design_find("[:：](.+)", text));
    if (reader->awaited && !*reader->awaited)
        *reader->awaited = first_sentence(text);
}

static int column_of(char **cells, const char *pattern)
{
    for (int i = 1; cells[0] && cells[i]; i++)
        if (design_find(pattern, cells[i]))
            return i;
    return 0;
}

/* A count is a number, or a name such as BUFFER_NUM whose value the document gives somewhere. */
static int read_slots(const struct reader *reader, const char *cell)
{
    const char *number = design_find("(?<![A-Za-z_])\\d{1,3}(?!\\d)", cell);
    const char *name = design_find("[A-Za-z_][A-Za-z0-9_]*", cell);

    if (!number && name)
        number =
            design_find(internf("%s[`*\\s]*[=:：为][`*\\s]*(\\d{1,3})(?!\\d)", name), reader->text);
    return number ? (int)g_ascii_strtoll(number, NULL, 10) : 0;
}

/* The UB plan is the first table of buffers with sizes; later ones are for other dtypes. */
static void read_table_header(struct reader *reader, char **cells)
{
    bool is_plan = !reader->notes->buffers &&
                   (design_find("buffer|缓冲|queue|队列", cells[0]) ||
                    design_find("ub\\s*(?:分配|alloc|plan|budget|layout)", reader->heading));

    reader->size_column = is_plan ? column_of(cells, "大小|字节|size|bytes") : 0;
    reader->count_column = column_of(cells, "数量|个数|份数|count|slots|num|qty|quantity|depth");
}

static void read_table_row(struct reader *reader, const char *line, int number)
{
    g_auto(GStrv) cells = g_strsplit(line + 1, "|", -1);
    int count = (int)g_strv_length(cells);

    for (int i = 0; i < count; i++)
        g_strstrip(cells[i]);
    if (reader->table_row++ == 0)
        read_table_header(reader, cells);
    else if (count > 1 && design_find(TYPE_LABEL, cells[0]))
        read_labelled(reader, cells[0], cells[1]);
    if (reader->table_row == 1 || !reader->size_column || reader->size_column >= count ||
        design_find("^[-:\\s]*$|^(?:总|合计|total\\b)", cells[0]))
        return;

    bool has_count = reader->count_column && reader->count_column < count;
    struct planned_buffer buffer = {
        .name = design_find("^[A-Za-z_][A-Za-z0-9_]*(?=\\s*[(（])|^.+", cells[0]),
        .size = intern(cells[reader->size_column]),
        .slots = has_count ? read_slots(reader, cells[reader->count_column]) : 0,
        .line = number,
    };
    APPEND(&reader->notes->buffers, &buffer);
}

static void read_lines(struct reader *reader)
{
    g_auto(GStrv) lines = g_strsplit(reader->text, "\n", -1);
    bool in_code = false;

    for (int i = 0; lines[i]; i++) {
        bool is_fence = g_str_has_prefix(g_strchug(lines[i]), "```");
        g_autofree char *line = design_plain(lines[i]);

        in_code ^= is_fence;
        /* The last line to begin without a type is the one that states it. */
        if (!reader->stated_type)
            reader->notes->type_line = i + 1;
        if (*line != '|')
            reader->table_row = 0;
        if (in_code || is_fence || !*line)
            continue;
        if (*line == '#')
            read_heading(reader, line);
        else if (*line == '|')
            read_table_row(reader, line, i + 1);
        else
            read_prose(reader, line);
    }
}

/* Chinese documents from Windows are often GBK. */
static char *as_utf8(const GString *text)
{
    char *converted = g_utf8_validate(text->str, -1, NULL)
                          ? NULL
                          : g_convert(text->str, -1, "UTF-8", "GB18030", NULL, NULL, NULL);

    return converted ? converted : g_utf8_make_valid(text->str, -1);
}

void design_file_read(struct design_notes *notes, const char *root, const char *folder)
{
    const char *file = path_join(folder, "design.md");
    g_autoptr(GBytes) content = file_read(path_join(root, file), NULL);

    *notes = (struct design_notes){0};
    if (!content)
        return;

    g_autoptr(GString) decoded = encoding_decode(content);
    g_autofree char *text = as_utf8(decoded);
    struct reader reader = {.notes = notes, .text = text};

    read_lines(&reader);
    notes->file = file;
    notes->operator_type = classify(reader.stated_type);
    if (!notes->core_tiling)
        notes->core_tiling = reader.labelled_core_tiling;
    if (!notes->ub_tiling)
        notes->ub_tiling = reader.labelled_ub_tiling;
    design_claims_read(notes, text);
}
