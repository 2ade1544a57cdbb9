/* What the recipes of the library's maths are written in, and those that have files of their own.
 */
#pragma once

#include "simulator/device/library/pieces.h"

/* Within a recipe, `p` is its piece. */
#define Y (p->to)
#define X (p->from[0])
#define A (p->temporary[0])
#define B (p->temporary[1])
#define C (p->temporary[2])
#define D (p->temporary[3])
#define E (p->temporary[4])
#define X2 (p->from[1])
#define UNARY(name, to, a) piece_step(p, OPTIM_OP_##name, to, a, NULL, 0)
#define BINARY(name, to, a, b) piece_step(p, OPTIM_OP_##name, to, a, b, 0)
#define SCALAR(name, to, a, scalar) piece_step(p, OPTIM_OP_##name, to, a, NULL, scalar)

typedef const struct optim_local *place;

void to_whole(const struct piece *p, place to, place from, enum optim_rounding mode);
void clamp(const struct piece *p, place to, place from, float limit);
/* The polynomial in x with these coefficients, the highest first. A leading 1 costs nothing. */
void polynomial(const struct piece *p, place to, place x, const float *terms, size_t count);
/* -1, 0 or 1, by a division. It overwrites `spare`. */
void sign_of(const struct piece *p, place to, place from, place spare);

void recipe_sine(const struct piece *p);
void recipe_tangent(const struct piece *p);
void recipe_arcsine(const struct piece *p);
void recipe_arctangent(const struct piece *p);
void recipe_sinh(const struct piece *p);
void recipe_cosh(const struct piece *p);
void recipe_asinh(const struct piece *p);
void recipe_acosh(const struct piece *p);
void recipe_atanh(const struct piece *p);
void recipe_power(const struct piece *piece);
void recipe_log_gamma(const struct piece *p);
void recipe_digamma(const struct piece *p);
