/* The recipes of the circular and hyperbolic functions, and of their inverses. */
#include "simulator/device/library/recipes.h"

#include <math.h>

/* The parts are so short that their products with a whole number of turns are exact. */
static const float pi[] = {3.140625F, 9.6702576e-4F, 6.2771142e-7F, 1.2164492e-10F,
                           -1.0290623e-13F};
/* What a float lacks of pi / 2. */
static const float right_angle_rest = (float)(M_PI_2 - (double)(float)M_PI_2);

/* Leaves in A the k for which x - k pi is nearest to 0, and that rest in `rest`. A cosine is the
 * sine of x + pi / 2. */
static void reduce_angle(const struct piece *p, place rest, bool is_cosine)
{
    SCALAR(Muls, A, X, (float)M_1_PI);
    if (is_cosine)
        SCALAR(Adds, A, A, 0.5F);
    to_whole(p, A, A, is_cosine ? OPTIM_ROUND_RINT : OPTIM_ROUND_ROUND);
    for (int i = 0; i < (is_cosine ? 5 : 4); i++) {
        SCALAR(Muls, B, A, pi[i]);
        BINARY(Sub, rest, i == 0 ? X : rest, B);
        if (is_cosine && i == 1)
            SCALAR(Adds, rest, rest, (float)M_PI_2);
    }
    if (is_cosine)
        SCALAR(Adds, rest, rest, right_angle_rest);
}

void recipe_sine(const struct piece *p)
{
    static const float series[] = {2.6049265e-6F, -1.9808945e-4F, 8.333049e-3F, -0.16666658F, 1};
    bool is_cosine = p->call->function == OPTIM_FN_Cos;
    place rest = p->call->reuses_source && p->call->dtype == OPTIM_FLOAT32 ? X : C;

    reduce_angle(p, rest, is_cosine);
    BINARY(Mul, B, rest, rest);

    /* (-1)^k is 4 floor(k / 2) - 2 k + 1. */
    SCALAR(Muls, Y, A, 0.5F);
    to_whole(p, Y, Y, OPTIM_ROUND_FLOOR);
    SCALAR(Muls, Y, Y, 4);
    SCALAR(Muls, A, A, -2);
    BINARY(Add, Y, Y, A);
    SCALAR(Adds, Y, Y, 1);

    polynomial(p, A, B, series, G_N_ELEMENTS(series));
    BINARY(Mul, A, A, rest);
    BINARY(Mul, Y, A, Y);
    if (is_cosine)
        clamp(p, Y, Y, 1);
}

/* r P(r^2) / ((r^2 - c) (r + pi / 2) (r - pi / 2)) for r = x - k pi. The factors of the poles are
 * reduced by themselves, so that they keep their precision near 0. */
void recipe_tangent(const struct piece *p)
{
    static const float above[] = {0.069852084F, -6.871157F, 61.203625F};

    SCALAR(Adds, D, X, 0);
    SCALAR(Muls, A, D, (float)M_1_PI);
    to_whole(p, A, A, OPTIM_ROUND_RINT);
    for (size_t i = 0; i < G_N_ELEMENTS(pi); i++) {
        SCALAR(Muls, Y, A, pi[i]);
        BINARY(Sub, D, D, Y);
        if (i == 1) {
            SCALAR(Adds, B, D, (float)M_PI_2);
            SCALAR(Adds, C, D, (float)-M_PI_2);
        } else if (i > 1) {
            BINARY(Sub, B, B, Y);
            BINARY(Sub, C, C, Y);
        }
        if (i == 2) {
            SCALAR(Adds, B, B, right_angle_rest);
            SCALAR(Adds, C, C, -right_angle_rest);
        }
    }
    BINARY(Mul, A, D, D);
    polynomial(p, Y, A, above, G_N_ELEMENTS(above));
    BINARY(Mul, Y, Y, D);
    SCALAR(Adds, A, A, -24.804893F);
    BINARY(Mul, A, A, B);
    BINARY(Mul, A, A, C);
    BINARY(Div, Y, Y, A);
}

/* The Taylor series of |x| up to the root of 1/2, and beyond it pi / 2 less that of root(1 - x^2).
 * The card works out both and keeps one; here the other is only charged. */
void recipe_arcsine(const struct piece *p)
{
    static const float series[] = {143.0F / 10240, 231.0F / 13312, 63.0F / 2816, 35.0F / 1152,
                                   5.0F / 112,     3.0F / 40,      1.0F / 6,     1};

    BINARY(Mul, A, X, X);
    polynomial(p, B, A, (const float[]){-1, 1}, 2);
    BINARY(Min, A, A, B);
    polynomial(p, B, A, series, G_N_ELEMENTS(series));
    UNARY(Sqrt, A, A);
    BINARY(Mul, B, B, A);

    /* A becomes 1 for a small |x| and -1 for a large one. */
    UNARY(Abs, A, X);
    SCALAR(Mins, A, A, (float)M_SQRT1_2);
    SCALAR(Adds, A, A, (float)-M_SQRT1_2);
    to_whole(p, A, A, OPTIM_ROUND_FLOOR);
    polynomial(p, A, A, (const float[]){-2, -1}, 2);
    BINARY(Mul, B, B, A);
    polynomial(p, A, A, (const float[]){(float)-M_PI_4, (float)M_PI_4}, 2);
    BINARY(Add, B, B, A);

    piece_charge(p, OPTIM_OP_Mul, 21, p->count);
    sign_of(p, Y, X, A);
    BINARY(Mul, Y, Y, B);
    if (p->call->function == OPTIM_FN_Acos)
        polynomial(p, Y, Y, (const float[]){-1, (float)M_PI_2}, 2);
}

/* An angle, plus the first terms of the arctangent's series, which end too high. */
static void arctangent_above(const struct piece *p, place to, place x, size_t terms, float angle)
{
    static const float series[] = {1.0F / 13, -1.0F / 11, 1.0F / 9, -1.0F / 7,
                                   1.0F / 5,  -1.0F / 3,  1};

    BINARY(Mul, E, x, x);
    polynomial(p, to, E, series + G_N_ELEMENTS(series) - terms, terms);
    BINARY(Mul, to, to, x);
    SCALAR(Adds, to, to, angle);
}

/* |tan(atan(x) - atan(tangent))| */
static void turn_back(const struct piece *p, place to, place x, float tangent)
{
    SCALAR(Adds, E, x, -tangent);
    polynomial(p, to, x, (const float[]){tangent, 1}, 2);
    BINARY(Div, to, E, to);
    UNARY(Abs, to, to);
}

/* The least of four upper bounds, made about 0, 1/8, 2/8 and 3/8 of pi. */
void recipe_arctangent(const struct piece *p)
{
    const float eighth = (float)(M_PI / 8), tangent = (float)(M_SQRT2 - 1);

    clamp(p, B, X, 1e4F);
    UNARY(Abs, C, B);
    arctangent_above(p, Y, C, 5, 0);
    turn_back(p, A, C, tangent);
    arctangent_above(p, D, A, 5, eighth);
    BINARY(Min, Y, Y, D);
    turn_back(p, A, C, 1);
    arctangent_above(p, D, A, 5, 2 * eighth);
    BINARY(Min, Y, Y, D);
    turn_back(p, D, A, tangent);
    arctangent_above(p, A, D, 7, 3 * eighth);
    BINARY(Min, Y, Y, A);
    sign_of(p, A, B, D);
    BINARY(Mul, Y, Y, A);
}

/* e^x / 2, without an overflow of e^x. */
static void half_exponential(const struct piece *p, place to, place x)
{
    SCALAR(Adds, to, x, (float)-M_LN2);
    UNARY(Exp, to, to);
}

void recipe_sinh(const struct piece *p)
{
    SCALAR(Muls, A, X, -1);
    half_exponential(p, A, A);
    half_exponential(p, Y, X);
    BINARY(Sub, Y, Y, A);
}

void recipe_cosh(const struct piece *p)
{
    half_exponential(p, A, X);
    SCALAR(Duplicate, Y, NULL, 0.25F);
    BINARY(Div, B, Y, A);
    BINARY(Add, Y, A, B);
}

/* x + root(x^2 + constant) */
static void plus_root(const struct piece *p, place to, place x, float constant)
{
    BINARY(Mul, to, x, x);
    SCALAR(Adds, to, to, constant);
    UNARY(Sqrt, to, to);
    BINARY(Add, to, to, x);
}

void recipe_asinh(const struct piece *p)
{
    UNARY(Abs, A, X);
    plus_root(p, B, A, 1);
    UNARY(Ln, B, B);
    sign_of(p, Y, X, A);
    BINARY(Mul, Y, B, Y);
}

/* The quotient makes NaN of a sum that is 0. */
void recipe_acosh(const struct piece *p)
{
    plus_root(p, A, X, -1);
    BINARY(Div, Y, A, A);
    BINARY(Mul, A, A, Y);
    UNARY(Ln, Y, A);
}

void recipe_atanh(const struct piece *p)
{
    SCALAR(Adds, A, X, 1);
    polynomial(p, Y, X, (const float[]){-1, 1}, 2);
    BINARY(Div, Y, A, Y);
    UNARY(Ln, Y, Y);
    SCALAR(Muls, Y, Y, 0.5F);
}
