#include "base/redact_patterns.h"

#include <arpa/inet.h>
#include <string.h>

#define START "(?<![A-Za-z0-9_])"

/* A name must end so: kernels are full of `numTokens` and `tokenIndex`. */
#define PASSWORD_NAME                                                                              \
    "(?i:pass(?:word|wd|phrase)|secret|credentials?|(?:api|access|private)[_-]?key)"
#define TOKEN_NAME "(?:(?i:token)|_KEY|_PASS|SSHPASS|_PWD|_AK|_SK)"
#define QUOTED "\"[^\"\\n]+\"|'[^'\\n]+'"
#define VALUE "(?:" QUOTED "|[^\\s\"'`&=][^\\s\"'`&]*)"
#define NO_NUMBER "(?![0-9]{1,7}(?![A-Za-z0-9]))"

#define FILE_ENDING                                                                                \
    "\\.(?:[ch]|cc|[ch]pp|asc|o|so|py|sh|bash|csv|jsonl?|ya?ml|md|txt|log|info|cfg|ini|cmake|"     \
    "whl|run|diff|patch)"
#define PATH_NAME PATH_CHARACTER "++"
/* A word after a space belongs to a path if more of the path follows, unless a file has ended. */
#define PATH_REST                                                                                  \
    "(?:/++" PATH_NAME "|(?<!\\.[a-z])(?<!\\.[a-z]{2})(?<!\\.[a-z]{3}) " PATH_NAME "(?=/))*+"

#define PUBLIC_SITE                                                                                \
    "(?:www\\.)?(?:github|gitee|gitcode|hiascend)\\.com|(?:pytorch|python|pypi|arxiv)\\.org"

static void put_path(GString *out, const char *match, const GMatchInfo *info);
static void put_ipv4(GString *out, const char *match, const GMatchInfo *info);
static void put_ipv6(GString *out, const char *match, const GMatchInfo *info);

/* In this order. What comes before a \K is kept. */
static const struct form {
    const char *pattern;
    const char *replacement; /* or else: */
    void (*put)(GString *out, const char *match, const GMatchInfo *info);
} forms[] = {
    {"-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*-----|\\z)", REDACTED_SECRET,
     NULL},
    {START "(?:gh[pousr]_|github_pat_|glpat-|sk-|xox[a-z]-|hf_|npm_|pypi-|AIza|A[KS]IA)"
           "[A-Za-z0-9_-]{16,}",
     REDACTED_SECRET, NULL},
    {START "eyJ[A-Za-z0-9_-]{8,}\\.[A-Za-z0-9_.-]+", REDACTED_SECRET, NULL},
    {"(?i:authorization[\"']?: *[\"']?(?:(?:basic|bearer|token) +)?|" START "bearer +)"
     "\\K[A-Za-z0-9._~+/=-]{8,}",
     REDACTED_SECRET, NULL},
    {"(?:--[a-z-]*(?:" PASSWORD_NAME "|token) +(?!-)|sshpass -p *)\\K" VALUE, REDACTED_SECRET,
     NULL},
    {PASSWORD_NAME "[\"']? *[=:] *\\K" VALUE, REDACTED_SECRET, NULL},
    {TOKEN_NAME "(?:[\"']?(?:=|: +)\\K" NO_NUMBER VALUE "| += +\\K(?:" QUOTED "))", REDACTED_SECRET,
     NULL},
    {"://\\K[^\\s/]+(?=@)", REDACTED_SECRET, NULL},
    {"://(?:<secret>@)?+\\K(?!(?:" PUBLIC_SITE ")(?![A-Za-z0-9.-]))[A-Za-z0-9._-]+", REDACTED_HOST,
     NULL},
    {"(?<=[\"'`])(?:~|<path>)?/" PATH_NAME "/(?:" PATH_CHARACTER "|[ /])++(?=[\"'`])", NULL,
     put_path},
    {"(?:<path>|" PATH_START "(?!/dev/null)(?:~[a-z0-9]*)?(?=/" PATH_CHARACTER "{3}|/" PATH_NAME
     "/" PATH_CHARACTER "))(?=/)" PATH_REST,
     NULL, put_path},
    {START "[A-Z]:\\\\(?:" PATH_CHARACTER "|\\\\)++", REDACTED_PATH, NULL},
    /* But not a symbol's version, a repository's commit, or a product of matrices. */
    {"(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]++@(?!GLIBC|CXXABI|plt|[0-9a-f]{7,40}(?![A-Za-z0-9.-]))"
     "(?=[A-Za-z0-9.-]{3})[A-Za-z0-9-]++(?:\\.[A-Za-z0-9-]++)*+(?!\\()",
     REDACTED_USER "@" REDACTED_HOST, NULL},
    {"(?<![A-Za-z0-9._-])[A-Za-z0-9._-]+?(?=_[0-9]+_[0-9]{14,}_ascend_(?:pt|ms))", REDACTED_HOST,
     NULL},
    {"(?<![A-Za-z0-9.])(?:[0-9]{1,3}\\.){3}[0-9]{1,3}(?![A-Za-z0-9]|\\.[A-Za-z0-9])", NULL,
     put_ipv4},
    {START "(?i:[23f][0-9a-f]{3}(?::[0-9a-f]{0,4}){2,7})(?![A-Za-z0-9_])", NULL, put_ipv6},
};

/* A file's own name helps the reader and tells little. A folder's may be a person's. */
static void put_path(GString *out, const char *match, const GMatchInfo *info)
{
    const char *name = strrchr(match, '/');

    (void)info;
    g_string_append(out, REDACTED_PATH);
    if (g_regex_match_simple("(?:^/python|" FILE_ENDING ")[.0-9]*$", name, 0, 0))
        g_string_append(out, name);
    else if (g_str_has_suffix(name, "."))
        g_string_append_c(out, '.'); /* it ended a sentence */
}

/* Four numbers are a version after a word that says so, or in the range of drivers and toolkits. */
static bool is_version(const char *match, const GMatchInfo *info)
{
    enum { NEAR = 24 };
    const char *text = g_match_info_get_string(info);
    int start = 0;

    g_match_info_fetch_pos(info, 0, &start, NULL);
    g_autofree char *before = g_utf8_make_valid(text + MAX(start - NEAR, 0), MIN(start, NEAR));

    if (g_regex_match_simple("(?i)(?:@|host|address|addr|ip|ssh|from|to)[ :=]*$", before, 0, 0))
        return false;
    return g_regex_match_simple("(?i)(?:version|driver|firmware|cann|npu-smi|版本|驱动|==)\\W*$",
                                before, 0, 0) ||
           g_regex_match_simple("^(?:2[0-9]|[5-9])\\.[0-5]\\.[0-9]\\.[0-9]$", match, 0, 0);
}

static void put_ipv4(GString *out, const char *match, const GMatchInfo *info)
{
    struct in_addr address;
    bool is_address = inet_pton(AF_INET, match, &address) == 1 && !is_version(match, info);

    g_string_append(out, is_address ? REDACTED_HOST : match);
}

static void put_ipv6(GString *out, const char *match, const GMatchInfo *info)
{
    struct in6_addr address;

    (void)info;
    g_string_append(out, inet_pton(AF_INET6, match, &address) == 1 ? REDACTED_HOST : match);
}

static gboolean replace(const GMatchInfo *info, GString *out, void *data)
{
    const struct form *form = data;
    g_autofree char *match = g_match_info_fetch(info, 0);

    if (form->put)
        form->put(out, match, info);
    else
        g_string_append(out, form->replacement);
    return FALSE;
}

/* A text that cannot be searched is not let through. */
static void apply(GString *text, const GRegex *pattern, const struct form *form)
{
    g_autofree char *result =
        g_regex_replace_eval(pattern, text->str, -1, 0, 0, replace, (void *)form, NULL);

    g_string_assign(text, result ? result : REDACTED_SECRET);
}

void redact_matches(GString *text, const GRegex *pattern, const char *replacement)
{
    apply(text, pattern, &(struct form){.replacement = replacement});
}

static void *compile_forms(void *patterns)
{
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        ((GRegex **)patterns)[i] = g_regex_new(forms[i].pattern, 0, 0, NULL);
    return patterns;
}

void redact_by_patterns(GString *text)
{
    static GOnce once = G_ONCE_INIT;
    static GRegex *patterns[G_N_ELEMENTS(forms)];

    g_once(&once, compile_forms, patterns);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        apply(text, patterns[i], &forms[i]);
}

bool redact_is_secret_name(const char *name)
{
    return g_regex_match_simple("(?:" PASSWORD_NAME "|" TOKEN_NAME ")$", name, 0, 0);
}
