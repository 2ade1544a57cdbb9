#include "checkers/stages/checks.h"

void report_place(struct check *check, const struct syntax *node, bool matters, struct text message)
{
    if (matters)
        check_report(check, syntax_location(node), NAN, message);
    else
        check_report_minor(check, syntax_location(node), message);
}
