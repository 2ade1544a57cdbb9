#include "rewrites/knobs/calculate.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static double compare(const char *sign, double a, double b)
{
    if (sign[0] == '=' || sign[0] == '!') /* only a test for zero is not about dtypes or modes */
        return b == 0 ? (a == 0) == (sign[0] == '=') : NAN;
    return a == b ? sign[1] == '=' : (a < b) == (sign[0] == '<');
}

double probe_calculate(const char *sign, double a, double b)
{
    bool is_doubled = sign[1] == sign[0];

    if (is_doubled && strchr("&|", sign[0])) {
        double decisive = sign[0] == '|';

        return a == decisive || b == decisive ? decisive : isnan(a + b) ? NAN : 1 - decisive;
    }
    if (isnan(a + b))
        return NAN;
    if (is_doubled && strchr("<>", sign[0]))
        return floor(a * exp2(sign[0] == '<' ? b : -b));
    switch (sign[0]) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a == floor(a) && b == floor(b) ? floor(a / fmax(b, 1)) : a / b;
    case '%':
        return fmod(a, fmax(b, 1));
    case '&':
        return b < 0 ? a - fmod(a, -b) : fmod(a, b + 1); /* the masks of a power of two */
    default:
        return strchr("<>=!", sign[0]) ? compare(sign, a, b) : NAN;
    }
}
