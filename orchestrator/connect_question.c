#include "orchestrator/connect_question.h"

#include "base/process.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/document.h"

#include <poll.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 100 };

static const char *const ways_to_agree[] = {"y", "yes", "是", "好", NULL};

bool question_is_possible(void)
{
    return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

/* A read would be restarted after Ctrl-C, so it waits in a poll. It takes a byte at a time, to
 * leave an answer that was typed ahead for the next question. */
static bool read_line(GString *line, GError **err)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    char byte = 0;

    while (interrupt_check(err)) {
        if (poll(&input, 1, POLL_MILLISECONDS) <= 0)
            continue;
        if (read(STDIN_FILENO, &byte, 1) != 1 || byte == '\n')
            return true;
        g_string_append_c(line, byte);
    }
    return false;
}

bool question_ask(const GArray *lines, struct text question, enum language language, bool *yes,
                  GError **err)
{
    g_auto(Document) document = {0};
    g_autoptr(GString) line = g_string_new("");

    EACH (const struct text, text, lines)
        add_paragraph(&document, *text);
    progress_rest();
    document_print(&document, language, stderr);
    fprintf(stderr, "%s [y/N] ", question.in[language]);
    fflush(stderr);
    if (!read_line(line, err))
        return false;
    *yes = g_strv_contains(ways_to_agree, g_strstrip(g_string_ascii_down(line)->str));
    return true;
}
