/* Reads a design document's claims. What is denied, only considered, given as an example or left
 * unticked is no claim: a doubtful line is passed over. */
#include "workspace/design_claims.h"

#include "base/array.h"
#include "base/dtype.h"
#include "base/text.h"
#include "workspace/design_words.h"

#include <string.h>

#define DOUBT                                                                                                       \
    "\\[ "                                                                                                          \
    "\\]|^[-*\\d.\\s]*\\[[^]]{2,}\\]$|如[：:]|例如|比如|示例|假设|可以|可选|可考虑|考虑|后续|" \
    "未来|待|若|如果|是否|"                                                                                 \
    "\\b(?:e\\.g|example|suppose|could|may|might|would|consider\\w*|future|later|planned|if|"                       \
    "optional)\\b"
#define DENIAL                                                                                     \
    "不|未|无|没有|禁|\\b(?:no|not|never|without|unsupported|instead|rather|off|disabled)\\b|n't"
#define DOUBTFUL_SECTION                                                                                         \
    "后续|未来|备选|历史|参考|对比|清单|\\b(?:future|alternativ|history|referenc|checklist|ideas|" \
    "rejected)"
#define DOUBLE_BUFFERING "double[- _]?buffer|双缓冲|双\\s*buffer"
#define WIDENING                                                                                   \
    "升精度|(?:widen|up-?cast|promot|cast|convert)\\w* (?:\\w+ ){0,2}to "                       \
    "(?:float|fp)32|(?:转换?[为成到]|提升[为到至])\\s*(?:float|fp)32"
#define DTYPES_LABEL                                                                               \
    "支持的?\\s*(?:数据类型|dtype)|supported (?:data ?|d)?types|^d?types\\b|^data types\\b"
#define CORE_COUNT                                                                                 \
    "(?<![a-z\\d.])(\\d{1,3})\\s*(?:(?:vector |AI ?|AIV )?cores\\b|个?\\s*(?:AI ?Core|核))"
#define TILE_LENGTH                                                                                       \
    "(?:(?:tiles?|chunks?) "                                                                              \
    "(?:of|is|holds|has)|每(?:次|块|个\\s*tile)\\s*(?:处理|搬运)?)\\s*(\\d{1,7})\\s*(?:elements|" \
    "个?元素)"

enum { LONGEST_SIGNATURE = 2000 };

static const struct {
    enum optim_dtype dtype;
    const char *words;
} float_words[] = {
    {OPTIM_FLOAT16, "(?<![a-z])(?:float16|fp16|half)"},
    {OPTIM_BFLOAT16, "bfloat16|bf16"},
    {OPTIM_FLOAT32, "float32|fp32|(?<![a-z])float(?![a-z\\d])"},
};

struct reader {
    struct design_notes *notes;
    int line;
    bool is_doubtful_section;
    bool is_dtypes_section;
    int table_row;      /* 0 outside a table */
    int dtypes_column;  /* 0 for none */
    GString *signature; /* while one is being read */
};

static void claim(struct reader *reader, enum claim_kind kind, const char *words, int number)
{
    struct design_claim made = {kind, intern(words), number, reader->line};

    EACH (const struct design_claim, earlier, reader->notes->claims)
        if (earlier->kind == kind && earlier->words == made.words && earlier->number == number)
            return;
    APPEND(&reader->notes->claims, &made);
}

static int number_in(const char *digits)
{
    return (int)g_ascii_strtoll(digits, NULL, 10);
}

static void read_dtypes(struct reader *reader, const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(float_words); i++)
        if (design_find(float_words[i].words, text))
            claim(reader, CLAIM_DTYPE, dtype_names[float_words[i].dtype], 0);
}

/* Only the first parameter's row counts: a later one may be a scalar or of a fixed dtype. */
static void read_table_row(struct reader *reader, const char *line)
{
    enum { HEADER, RULE, FIRST };
    g_auto(GStrv) cells = g_strsplit(line + 1, "|", -1);
    int row = reader->table_row++;

    if (row >= FIRST)
        claim(reader, CLAIM_ROW, cells[0] ? g_strstrip(cells[0]) : "", 0);
    if (row == HEADER) {
        bool is_parameters = design_find("参数|parameter|argument", cells[0]);

        reader->dtypes_column = 0;
        for (int i = 1; is_parameters && cells[i]; i++)
            if (design_find(DTYPES_LABEL "|数据类型", g_strstrip(cells[i])))
                reader->dtypes_column = i;
    } else if (row == FIRST && reader->dtypes_column &&
               reader->dtypes_column < (int)g_strv_length(cells) &&
               !design_find(DENIAL, cells[reader->dtypes_column])) {
        read_dtypes(reader, cells[reader->dtypes_column]);
    }
}

/* Each match's first group is a name, and its second, if it has one, a number. */
static void claim_each(struct reader *reader, enum claim_kind kind, const char *pattern,
                       const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(design_pattern(pattern), line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *digits = g_match_info_fetch(match, 2);

        claim(reader, kind, name, digits ? number_in(digits) : 0);
    }
}

/* "TILE = 2048" and "| bufferCoefficient | ... | 20 |", but not the start of a formula. */
static void read_constants(struct reader *reader, const char *line)
{
#define LONG_NAME "(?-i)(?<![\\w.])([A-Z][A-Z\\d_]{3,}|[a-z]+(?:[A-Z_][A-Za-z\\d]*)+)"
    claim_each(reader, CLAIM_CONSTANT,
               LONG_NAME "\\s*=\\s*(\\d{1,9})(?![\\w.]*\\s*(?:[-+*/×<]|[KM]i?B?\\b)|\\w|\\.\\d)",
               line);
    claim_each(reader, CLAIM_CONSTANT,
               "^\\|\\s*" LONG_NAME "\\s*\\|(?:.*\\|)?\\s*(\\d{1,9})\\s*\\|$", line);
}

static void read_signature(struct reader *reader, const char *line)
{
    if (!reader->signature->len &&
        !design_find("^(?:(?:at|torch|std)::\\S.*|void)\\s\\w+\\s*\\(", line))
        return;
    g_string_append_printf(reader->signature, "%s\n", line);
    if (!strpbrk(line, ";{") && reader->signature->len < LONGEST_SIGNATURE)
        return;

    const char *declaration = design_find("(?s)^([^;{=]*\\(.*\\))\\s*[;{]", reader->signature->str);
    int last_line = reader->line;

    for (const char *at = reader->signature->str; at[1]; at++)
        reader->line -= *at == '\n';
    if (declaration && !design_find("\\.\\.\\.|其他参数", declaration))
        claim(reader, CLAIM_SIGNATURE, declaration, 0);
    reader->line = last_line;
    g_string_truncate(reader->signature, 0);
}

static void read_code(struct reader *reader, const char *line)
{
    read_signature(reader, line);
    if (design_find(DOUBT "|" DENIAL "|^//|^#(?!define)|❌", line))
        return;
    read_constants(reader, line);
    claim_each(reader, CLAIM_CALL, "(?-i)(?<![\\w.])([A-Z][A-Za-z\\d]+)(?:<[^<>()]*>)?\\(", line);
}

/* A number in the sentence that the notes quote on a level of tiling, if this is its line. */
static void read_figure(struct reader *reader, enum claim_kind kind, const char *pattern,
                        const char *sentence, const char *line)
{
    const char *digits = sentence && strstr(line, sentence) ? design_find(pattern, sentence) : NULL;

    if (digits)
        claim(reader, kind, NULL, number_in(digits));
}

static void read_prose(struct reader *reader, const char *line)
{
    if (design_find(DOUBT, line))
        return;
    if (design_find(
            "(?:不使用|不开启|未开启|不采用|\\bno |\\bwithout )\\s*(?:" DOUBLE_BUFFERING ")", line))
        claim(reader, CLAIM_SLOTS, NULL, 1);
    if (design_find(DENIAL, line))
        return;
    if (design_find(DOUBLE_BUFFERING, line))
        claim(reader, CLAIM_SLOTS, NULL, 2);
    if (design_find(WIDENING, line))
        claim(reader, CLAIM_WIDENING, NULL, 0);
    if (reader->is_dtypes_section
            ? *line != '|' && design_find("^[-*+]|^\\w+(?:[,，、/ ]+\\w+){0,4}$", line)
            : design_find(DTYPES_LABEL, design_find("^[-*\\s]*([^:：|]+)[:：]", line)) != NULL)
        read_dtypes(reader, line);
    read_constants(reader, line);
    read_figure(reader, CLAIM_CORES, CORE_COUNT, reader->notes->core_tiling, line);
    read_figure(reader, CLAIM_TILE, TILE_LENGTH, reader->notes->ub_tiling, line);
}

static void read_line(struct reader *reader, const char *line, bool is_code)
{
    if (*line != '|')
        reader->table_row = 0;
    if (*line == '#' && !is_code) {
        const char *heading = design_find("^#+[\\s\\d.]*(.*)", line);

        reader->is_doubtful_section = design_find(DOUBTFUL_SECTION, heading);
        reader->is_dtypes_section = design_find(DTYPES_LABEL, heading);
    } else if (*line && !reader->is_doubtful_section) {
        if (*line == '|' && !is_code)
            read_table_row(reader, line);
        (is_code ? read_code : read_prose)(reader, line);
    }
}

void design_claims_read(struct design_notes *notes, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) signature = g_string_new(NULL);
    struct reader reader = {.notes = notes, .signature = signature};
    bool is_code = false;

    for (int i = 0; lines[i]; i++) {
        g_autofree char *line = design_plain(lines[i]);

        reader.line = i + 1;
        if (g_str_has_prefix(g_strchug(lines[i]), "```")) {
            is_code = !is_code;
            g_string_truncate(signature, 0);
        } else {
            read_line(&reader, line, is_code);
        }
    }
}
