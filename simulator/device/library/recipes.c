/* The formula by which an A2 core computes each function of the library. The formulas, their
 * constants and their need for scratch are those of CANN's asc-devkit, since both the error of a
 * result and its time follow from them. */
#include "simulator/device/library/recipes.h"

#include "simulator/device/element.h"
#include "simulator/device/sync.h"
#include "simulator/device/vector.h"

#include <math.h>

void to_whole(const struct piece *p, place to, place from, enum optim_rounding mode)
{
    piece_issue(p, (struct optim_vector){OPTIM_OP_Cast, OPTIM_FLOAT32, OPTIM_FLOAT32, to,
                                         .from = {from}, .rounding = mode});
}

void clamp(const struct piece *p, place to, place from, float limit)
{
    SCALAR(Mins, to, from, limit);
    SCALAR(Maxs, to, to, -limit);
}

void polynomial(const struct piece *p, place to, place x, const float *terms, size_t count)
{
    if (terms[0] != 1)
        SCALAR(Muls, to, x, terms[0]);
    SCALAR(Adds, to, terms[0] != 1 ? to : x, terms[1]);
    for (size_t i = 2; i < count; i++) {
        BINARY(Mul, to, to, x);
        SCALAR(Adds, to, to, terms[i]);
    }
}

void sign_of(const struct piece *p, place to, place from, place spare)
{
    SCALAR(Muls, to, from, 0x1p62F);
    UNARY(Abs, spare, to);
    SCALAR(Adds, spare, spare, 0x1p-62F);
    BINARY(Div, to, to, spare);
}

/* 1 + e^(factor x) */
static void one_plus_exp(const struct piece *p, place to, place x, float factor)
{
    SCALAR(Muls, to, x, factor);
    UNARY(Exp, to, to);
    SCALAR(Adds, to, to, 1);
}

/* With highPerformance, by the rough reciprocal, which overwrites the divisor. */
static void divide(const struct piece *p, place to, place dividend, place divisor)
{
    if (!p->call->high_performance) {
        BINARY(Div, to, dividend, divisor);
        return;
    }
    UNARY(Reciprocal, divisor, divisor);
    BINARY(Mul, to, dividend, divisor);
}

static void sigmoid(const struct piece *p)
{
    one_plus_exp(p, Y, X, -1);
    SCALAR(Duplicate, A, NULL, 1);
    BINARY(Div, Y, A, Y);
}

static void swish(const struct piece *p)
{
    bool has_beta = p->call->function == OPTIM_FN_Swish;

    one_plus_exp(p, Y, X, has_beta ? -element_to_real(p->call->scalar, p->dtype) : -1);
    BINARY(Div, Y, X, Y);
}

/* (e^2x - 1) / (e^2x + 1), which loses its relative precision near 0. */
static void hyperbolic_tangent(const struct piece *p)
{
    clamp(p, A, X, 8.8F);
    SCALAR(Muls, A, A, 2);
    UNARY(Exp, A, A);
    SCALAR(Adds, Y, A, -1);
    SCALAR(Adds, A, A, 1);
    BINARY(Div, Y, Y, A);
}

/* x P(x^2) / Q(x^2) */
static void error_function(const struct piece *p)
{
    static const float above[] = {0.05344375F, 7.5517017F, 101.62809F,
                                  1393.8062F,  5063.7915F, 29639.385F};
    static const float below[] = {1, 31.212858F, 398.56964F, 3023.1248F, 13243.366F, 26267.225F};

    clamp(p, Y, X, 3.92F);
    BINARY(Mul, A, Y, Y);
    polynomial(p, B, A, above, G_N_ELEMENTS(above));
    BINARY(Mul, B, B, Y);
    polynomial(p, C, A, below, G_N_ELEMENTS(below));
    BINARY(Div, Y, B, C);
}

/* e^(-z^2) R(z) / S(z) for z = |x|, and 2 less that for a negative x. */
static void error_complement(const struct piece *p)
{
    static const float above[] = {1.7353137e-8F, -9.856739e-7F, 2.5170033e-5F,
                                  -3.848015e-4F, 0.56815284F,   5.245623F,
                                  21.077408F,    42.127617F,    43.80524F};
    static const float below[] = {1, 9.349684F, 37.569305F, 80.58269F, 91.556534F, 43.80524F};

    clamp(p, Y, X, 10);
    UNARY(Abs, A, Y);
    SCALAR(Adds, A, A, 0x1p-62F);
    BINARY(Div, Y, Y, A);
    polynomial(p, B, A, above, G_N_ELEMENTS(above));
    polynomial(p, C, A, below, G_N_ELEMENTS(below));
    BINARY(Div, C, B, C);
    BINARY(Mul, A, A, A);
    SCALAR(Muls, A, A, -1);
    UNARY(Exp, A, A);
    BINARY(Mul, C, A, C);
    polynomial(p, B, Y, (const float[]){-1, 1}, 2);
    BINARY(Mul, C, C, Y);
    BINARY(Add, Y, C, B);
}

/* The tanh form, as x e^min(u, 0) / (1 + e^-|u|) so that no exponential overflows. */
static void gelu(const struct piece *p)
{
    BINARY(Mul, A, X, X);
    BINARY(Mul, B, X, A);
    SCALAR(Muls, A, B, 0.044715F);
    BINARY(Add, B, X, A);
    SCALAR(Muls, A, B, 1.5957691F); /* u; the factor is the root of 8 / pi */
    SCALAR(Mins, B, A, 0);
    UNARY(Exp, B, B);
    UNARY(Abs, A, A);
    one_plus_exp(p, A, A, -1);
    divide(p, A, X, A);
    BINARY(Mul, Y, A, B);
}

static void gelu_by_sigmoid(const struct piece *p)
{
    one_plus_exp(p, A, X, -1.702F);
    divide(p, Y, X, A);
}

/* x (sign(x) (1/2 - 0.1444 (min(|x| / root 2, 1.769) - 1.769)^2) + 1/2) */
static void gelu_by_parabola(const struct piece *p)
{
    const float vertex = 1.769F;

    SCALAR(Muls, A, X, 0.7071F);
    UNARY(Abs, A, A);
    SCALAR(Mins, A, A, vertex);
    SCALAR(Adds, A, A, -vertex);
    BINARY(Mul, A, A, A);
    polynomial(p, A, A, (const float[]){-0.1444F, 0.5F}, 2);
    SCALAR(Adds, B, X, 1e-12F);
    UNARY(Abs, C, B);
    divide(p, B, B, C);
    BINARY(Mul, A, A, B);
    SCALAR(Adds, A, A, 0.5F);
    BINARY(Mul, Y, X, A);
}

/* A logarithm or a rounding that takes no scratch has no barrier after its last instruction. */
static void finish(const struct piece *p, struct optim_vector instruction)
{
    instruction.to_dtype = instruction.from_dtype = p->dtype;
    instruction.to = Y;
    instruction.count = p->count;
    vector_issue(&instruction);
    if (p->dtype != p->call->dtype || recipes[p->call->function].parts > 0)
        sync_drain_vector();
}

static void logarithm(const struct piece *p)
{
    float factor = (float)(p->call->function == OPTIM_FN_Log2 ? M_LOG2E : M_LOG10E);

    if (p->call->function == OPTIM_FN_Log) {
        finish(p, (struct optim_vector){OPTIM_OP_Ln, .from = {X}});
        return;
    }
    UNARY(Ln, Y, X);
    finish(p, (struct optim_vector){OPTIM_OP_Muls, .from = {Y},
                                    .scalar = element_of_real(factor, p->dtype)});
}

static void rounding(const struct piece *p)
{
    static const enum optim_rounding modes[] = {[OPTIM_FN_Floor] = OPTIM_ROUND_FLOOR,
                                                [OPTIM_FN_Ceil] = OPTIM_ROUND_CEIL,
                                                [OPTIM_FN_Round] = OPTIM_ROUND_RINT,
                                                [OPTIM_FN_Trunc] = OPTIM_ROUND_TRUNC};

    finish(p,
           (struct optim_vector){OPTIM_OP_Cast, .from = {X}, .rounding = modes[p->call->function]});
}

static void fraction(const struct piece *p)
{
    to_whole(p, Y, X, OPTIM_ROUND_TRUNC);
    BINARY(Sub, Y, X, Y);
}

/* By the rounded quotient, so it is not exact as C's fmod is. */
static void modulo(const struct piece *p)
{
    BINARY(Div, Y, X, X2);
    to_whole(p, Y, Y, OPTIM_ROUND_TRUNC);
    BINARY(Mul, Y, Y, X2);
    BINARY(Sub, Y, X, Y);
}

static double sign_of_number(double x)
{
    return (x > 0) - (x < 0);
}

/* Two comparisons, two selections, their constants and their sum. */
static void sign(const struct piece *p)
{
    piece_charge(p, OPTIM_OP_Select, 8, p->count);
    piece_map(p, sign_of_number);
}

static void bound(const struct piece *p)
{
    bool is_upper = p->call->function == OPTIM_FN_ClampMax;

    finish(p, (struct optim_vector){is_upper ? OPTIM_OP_Mins : OPTIM_OP_Maxs, .from = {X},
                                    .scalar = p->call->scalar});
}

static void exclusive_or(const struct piece *p)
{
    BINARY(And, Y, X, X2);
    BINARY(Or, A, X, X2);
    UNARY(Not, Y, Y);
    BINARY(And, Y, A, Y);
}

/* e^floor(x), times the Taylor series of the rest. */
static void exponential_series(const struct piece *p)
{
    place rest = p->call->reuses_source && p->call->dtype == OPTIM_FLOAT32 ? X : C;

    SCALAR(Adds, rest, X, 0);
    to_whole(p, A, rest, OPTIM_ROUND_FLOOR);
    BINARY(Sub, rest, rest, A);
    UNARY(Exp, A, A);
    SCALAR(Adds, B, rest, 0);
    SCALAR(Adds, Y, rest, 0);
    SCALAR(Adds, Y, Y, 1);
    for (uint64_t term = 2; term <= p->call->scalar; term++) {
        BINARY(Mul, B, rest, B);
        SCALAR(Muls, B, B, 1 / (float)term);
        BINARY(Add, Y, Y, B);
    }
    BINARY(Mul, Y, Y, A);
}

/* The gates: the first source, times an activation of the second. */
static void gate_by_swish(const struct piece *p)
{
    one_plus_exp(p, Y, X2, -element_to_real(p->call->scalar, OPTIM_FLOAT32));
    BINARY(Div, Y, X2, Y);
    BINARY(Mul, Y, X, Y);
}

static void gate_by_gelu(const struct piece *p)
{
    BINARY(Mul, Y, X2, X2);
    SCALAR(Adds, Y, Y, 22.36386F);
    BINARY(Mul, Y, Y, X2);
    one_plus_exp(p, Y, Y, -0.071354816F);
    BINARY(Div, Y, X2, Y);
    BINARY(Mul, Y, X, Y);
}

static void gate_by_relu(const struct piece *p)
{
    SCALAR(Maxs, Y, X2, 0);
    BINARY(Mul, Y, X, Y);
}

#define RECIPE(name, run, parts, widened_parts, ...)                                               \
    [OPTIM_FN_##name] = {#name, run, parts, widened_parts, .in_place = IN_PLACE_##__VA_ARGS__}

/* Some leave parts unused, but still work in pieces of their size. */
/* clang-format off */
const struct recipe recipes[OPTIM_FUNCTION_COUNT] = {
    RECIPE(Sigmoid,      sigmoid,            1,  0, UNPROMISED),
    RECIPE(Tanh,         hyperbolic_tangent, 1,  2, UNPROMISED),
    RECIPE(Silu,         swish,              0,  0, WRONG),
    RECIPE(Swish,        swish,              0,  0, WRONG),
    RECIPE(Erf,          error_function,     3,  4, UNPROMISED),
    RECIPE(Erfc,         error_complement,   5,  6, UNPROMISED),
    RECIPE(Gelu,         gelu,               2,  3, ALLOWED, .widens_on_request = true),
    RECIPE(FasterGelu,   gelu_by_sigmoid,    1,  2, ALLOWED, .widens_on_request = true),
    RECIPE(FasterGeluV2, gelu_by_parabola,   3,  4, ALLOWED, .widens_on_request = true),
    RECIPE(SwiGLU,       gate_by_swish,      0,  3, WRONG),
    RECIPE(GeGLU,        gate_by_gelu,       0,  3, WRONG),
    RECIPE(ReGlu,        gate_by_relu,       0,  3, WRONG),
    RECIPE(Exp,          exponential_series, 3,  4, UNPROMISED, .may_reuse_source = true),
    RECIPE(Log,          logarithm,          0,  0, UNPROMISED),
    RECIPE(Log2,         logarithm,          0,  1, UNPROMISED),
    RECIPE(Log10,        logarithm,          0,  0, UNPROMISED),
    RECIPE(Sin,          recipe_sine,        3,  4, UNPROMISED, .may_reuse_source = true),
    RECIPE(Cos,          recipe_sine,        3,  4, UNPROMISED, .may_reuse_source = true),
    RECIPE(Tan,          recipe_tangent,     4,  5, UNPROMISED),
    RECIPE(Asin,         recipe_arcsine,     4,  3, UNPROMISED),
    RECIPE(Acos,         recipe_arcsine,     4,  3, UNPROMISED),
    RECIPE(Atan,         recipe_arctangent,  5,  6, UNPROMISED),
    RECIPE(Sinh,         recipe_sinh,        1,  2, UNPROMISED),
    RECIPE(Cosh,         recipe_cosh,        2,  3, UNPROMISED),
    RECIPE(Asinh,        recipe_asinh,       3,  3, UNPROMISED),
    RECIPE(Acosh,        recipe_acosh,       1,  2, UNPROMISED),
    RECIPE(Atanh,        recipe_atanh,       1,  2, UNPROMISED),
    RECIPE(Lgamma,       recipe_log_gamma,   8, 13, UNPROMISED, .may_reuse_source = true),
    RECIPE(Digamma,      recipe_digamma,     7,  8, UNPROMISED, .may_reuse_source = true),
    RECIPE(Power,        recipe_power,       4,  7, WRONG),
    RECIPE(Floor,        rounding,           0,  1, UNPROMISED),
    RECIPE(Ceil,         rounding,           1,  1, UNPROMISED),
    RECIPE(Round,        rounding,           0,  1, ALLOWED),
    RECIPE(Trunc,        rounding,           1,  1, ALLOWED),
    RECIPE(Frac,         fraction,           0,  2, WRONG),
    RECIPE(Fmod,         modulo,             0,  4, WRONG),
    RECIPE(Sign,         sign,               3,  0, WRONG),
    RECIPE(ClampMax,     bound,              0,  0, UNPROMISED),
    RECIPE(ClampMin,     bound,              0,  0, UNPROMISED),
    RECIPE(Xor,          exclusive_or,       1,  0, WRONG),
};
/* clang-format on */
