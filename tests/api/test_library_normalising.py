"""The softmaxes and the normalisations, with the tilings that the host makes for them."""
import numpy as np

from library import calls, family, near, padded, padding_masked, pitch_of
from operands import Out, Scratch, half, random, single

cases = family("constexpr SoftmaxConfig PACKED = "
               "{false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};")
EPSILON = 2 ** -7


def blocks(column, dtype):
    return np.repeat(column.reshape(-1, 1), 32 // np.dtype(dtype).itemsize, 1)


def softmax_tiling(family_name, sizes="false", tiling="", scratch="Min"):
    return f"""ge::Shape shape({{m, k}});
SoftMaxShapeInfo info{{uint32_t(m), uint32_t(k), uint32_t(m), uint32_t(n)}};
uint32_t bytes = Get{family_name}{scratch}TmpSize(shape, sizeof(T), {sizes});
{"Log" if "Log" in family_name else ""}SoftMaxTiling t; auto room = Room(pipe, bytes);
{family_name}TilingFunc(shape, sizeof(T), {tiling or "bytes, t"});
"""


def check_softmaxes(dtype, rows, width):
    pitch = pitch_of(width, dtype)
    x = padded(random(dtype, (rows, width)), pitch, 9)
    of = dict(T=dtype, m=rows, k=pitch, n=width, x=x)
    title = f"{np.dtype(dtype).name} [{rows}, {width}]"
    data = x[:, :width].astype(float)
    top = data.max(1, keepdims=True)
    e = np.exp(data - top)
    total = e.sum(1, keepdims=True)

    def result(values, slack=1):
        return near(padding_masked(padded(values, pitch), width), dtype, slack)

    def statistic(column, of_type=dtype):
        return near(blocks(column, of_type), of_type)

    cases.check(f"SoftMax of {title} leaves out the padding",
                softmax_tiling("SoftMax") + "SoftMax(y, sum, max, x, room, t, info);",
                y=result(e / total), sum=statistic(total), max=statistic(top), **of)
    cases.check(f"LogSoftMax of {title} is to the base of 10",
                softmax_tiling("LogSoftMax") + "LogSoftMax(y, sum, max, x, room, t, info);",
                y=result(np.log10(e / total)), sum=statistic(total), max=statistic(top), **of)
    cases.check(f"SimpleSoftMax of {title}",
                softmax_tiling("SoftMax") + "SimpleSoftMax<T>(y, sum, max, x, t, info);",
                y=result(e / total), sum=blocks(total, single).astype(single),
                max=blocks(top, single).astype(single), **of)

    old_top, old_total = random(single, (rows, 1), 2, 5), random(single, (rows, 1), 1, 9)
    new_top = np.maximum(top, old_top)
    new_e, factor = np.exp(data - new_top), np.exp(old_top - new_top)
    new_total = factor * old_total + new_e.sum(1, keepdims=True)
    running = dict(old_sum=blocks(old_total, single), old_max=blocks(old_top, single),
                   sum=statistic(new_total, single), max=statistic(new_top, single), **of)
    flash_v2 = softmax_tiling("SoftMaxFlashV2", "4, true", "4, bytes, t, true")
    cases.check(f"SoftmaxFlashV2 of {title} updates", flash_v2 +
                "SoftmaxFlashV2<T, true>(y, sum, max, x, factor, old_sum, old_max, room, t, info);",
                y=result(new_e), factor=statistic(factor), **running)
    cases.check(f"SoftmaxFlash of {title} updates",
                softmax_tiling("SoftMaxFlash", "true, false", "bytes, t, true") +
                "SoftmaxFlash(y, sum, max, x, factor, old_sum, old_max, room, t, true, info);",
                y=result(new_e / new_total), factor=statistic(factor * old_total / new_total),
                **running)
    if dtype == single:
        cases.check(f"SoftmaxFlashV2 of {title} packs its statistics", flash_v2 +
                    "SoftmaxFlashV2<T, true, false, false, false, PACKED>("
                    "y, own, sum, max, x, factor, sum, max, t, info);",
                    y=result(new_e), own=near(top, dtype), factor=near(factor, dtype),
                    sum=near(new_total, dtype, before=old_total),
                    max=near(new_top, dtype, before=old_top), **of)

    dy = padded(random(dtype, (rows, width), -0.1, 0.1), pitch, 9)
    dot = (dy[:, :width] * data).sum(1, keepdims=True)
    cases.check(f"SoftmaxGrad and its front of {title}",
                softmax_tiling("SoftMaxGrad", "false, false") +
                "SoftmaxGrad(y, dy, x, room, t, false, info);"
                "SoftmaxGradFront(dot, dy, x, t, info);",
                dy=dy, y=result((dy[:, :width] - dot) * data, 4), dot=statistic(dot), **of)


def normalised(x, axes):
    mean, variance = x.mean(axes, keepdims=True), x.var(axes, keepdims=True)
    return (x - mean) / np.sqrt(variance + EPSILON), mean, variance


def check_layer_norms(dtype, rows, width, is_roomy):
    x, other = random(dtype, (rows, width), -1, 3), random(dtype, (rows, width), -1, 1)
    gamma, beta = random(dtype, width, -1, 1), random(dtype, width)
    of = dict(T=dtype, m=rows, n=width, x=x, gamma=gamma, e=dtype(EPSILON), roomy=is_roomy)
    title = f"{np.dtype(dtype).name} [{rows}, {width}] "
    title += f"with {'ample' if is_roomy else 'least'} scratch"
    data = x.astype(float)
    normal, mean, variance = normalised(data, 1)
    rstd = 1 / np.sqrt(variance + EPSILON)

    def tiled(name, shape, sizes, tiling):
        return (f"ge::Shape s({{{shape}}}); Get{name}MaxMinTmpSize({sizes});\n"
                f"uint32_t bytes = roomy ? most : least; auto room = Room(pipe, bytes); {tiling}\n")

    def layer(name):
        return tiled(name, "1, m, n, n", "s, sizeof(T), false, most, least",
                     f"{name}Tiling t; Get{name}NDTilingInfo(s, bytes, sizeof(T), false, t);")

    cases.check(f"RmsNorm of {title}",
                tiled("RmsNorm", "1, m, n", "s, sizeof(T), most, least",
                      "RmsNormTiling t; GetRmsNormTilingInfo(s, s, bytes, sizeof(T), t);") +
                "RmsNorm(y, x, gamma, room, e, t);",
                y=near(data * gamma / np.sqrt((data ** 2).mean(1, keepdims=True) + EPSILON), dtype),
                **of)
    cases.check(f"LayerNorm of {title}",
                layer("LayerNorm") + "LayerNorm(y, mean, variance, x, gamma, beta, room, e, t);",
                beta=beta, y=near(normal * gamma + beta, dtype), mean=near(mean, dtype),
                variance=near(variance, dtype), **of)
    cases.check(f"LayerNorm of {title} yields the inverse deviation",
                tiled("LayerNorm", "m, n", "s, sizeof(T), false, true, false, most, least",
                      "LayerNormSeparateTiling t; "
                      "GetLayerNormNDTilingInfo(s, bytes, sizeof(T), false, true, t);") +
                "LayerNorm(y, mean, rstd, x, gamma, beta, float(e), room, "
                "{uint32_t(m), uint32_t(n), uint32_t(n)}, t);",
                beta=beta, y=near(normal * gamma + beta, dtype), mean=near(mean, single),
                rstd=near(rstd, single), **of)
    cases.check(f"Normalize of {title} without beta",
                tiled("Normalize", "m, n",
                      "s, sizeof(T), sizeof(T), false, true, false, most, least",
                      "") +
                "Normalize<T, T, false, NLCFG_NOBETA>(y, rstd, mean, variance, x, gamma, "
                "gamma, room, float(e), {uint32_t(m), uint32_t(n), uint32_t(n)});",
                y=near(normal * gamma, dtype), mean=mean.astype(single), rstd=near(rstd, single),
                variance=variance.astype(single), **of)

    deep, deep_mean, deep_variance = normalised(2 * data + other, 1)
    cases.check(f"DeepNorm of {title}",
                tiled("DeepNorm", "1, m, n", "s, sizeof(T), false, false, most, least",
                      "DeepNormTiling t; "
                      "GetDeepNormTilingInfo(s, s, bytes, sizeof(T), false, false, t);") +
                "DeepNorm(y, mean, variance, x, other, beta, gamma, room, T(2), e, t);",
                other=other, beta=beta, y=near(deep * gamma + beta, dtype),
                mean=near(deep_mean, dtype), variance=near(deep_variance, dtype), **of)
    if is_roomy:
        return

    scaled, centred = other.astype(float) * gamma, data - mean
    by_variance = (-0.5 * scaled * centred * rstd ** 3).sum(1, keepdims=True)
    by_mean = (-scaled * rstd).sum(1, keepdims=True)
    cases.check(f"LayerNormGrad of {title}", layer("LayerNormGrad") +
                "LayerNormGrad(dx, normal, dy, x, variance, mean, gamma, room, e, t);",
                dy=other, mean=mean.astype(dtype), variance=variance.astype(dtype),
                dx=near(scaled * rstd + (2 * by_variance * centred + by_mean) / width, dtype),
                normal=near(normal, dtype), **of)
    cases.check(f"LayerNormGradBeta of {title}", layer("LayerNormGradBeta") +
                "LayerNormGradBeta(of_gamma, of_beta, x, dy, room, t);", dy=other,
                of_gamma=near((data * other).sum(0), dtype),
                of_beta=near(other.astype(float).sum(0), dtype), **of)


def check_other_axes(dtype):
    x = random(dtype, (2, 2, 3, 20))
    gamma, beta = random(dtype, (2, 3, 1)), random(dtype, (2, 3, 1))
    normal, mean, variance = normalised(x.astype(float), (2, 3))
    pitch = pitch_of(20, dtype)
    result = near(padding_masked(padded(normal * gamma + beta, pitch), 20), dtype, 2)
    cases.check(f"GroupNorm of {np.dtype(dtype).name}", """ge::Shape s({2, 6, 4, 5});
GroupNormTiling t;
GetGroupNormMaxMinTmpSize(s, sizeof(T), false, 2, most, least);
GetGroupNormNDTilingInfo(s, least, sizeof(T), false, 2, t);
GroupNorm(y, mean, variance, x, gamma, beta, Room(pipe, least), e, t);""", T=dtype,
                e=dtype(EPSILON), x=padded(x, pitch), gamma=gamma, beta=beta, y=result,
                mean=near(mean, dtype), variance=near(variance, dtype))

    x, gamma, beta = random(dtype, (5, 48)), random(dtype, (5, 1)), random(dtype, (5, 1))
    normal, mean, variance = normalised(x.astype(float), 0)
    cases.check(f"BatchNorm of {np.dtype(dtype).name}", """ge::Shape s({5, 3, 16});
BatchNormTiling t;
GetBatchNormMaxMinTmpSize(s, s, sizeof(T), false, most, least);
GetBatchNormNDTilingInfo(s, s, least, sizeof(T), false, t);
BatchNorm(y, mean, variance, x, gamma, beta, Room(pipe, least), e, t);""", T=dtype,
                e=dtype(EPSILON), x=x, gamma=gamma, beta=beta,
                y=near(normal * gamma + beta, dtype, 2), mean=near(mean, dtype),
                variance=near(variance, dtype))


for dtype in half, single:
    for shape in (1, 5), (9, 64), (3, 300):
        check_softmaxes(dtype, *shape)
    check_layer_norms(dtype, 11, 144, False)
    check_layer_norms(dtype, 3, 32, True)
    check_other_axes(dtype)

x = random(half, (8, 512))
old_mean, old_top = random(single, (8, 1), -0.1, 0.1), random(single, (8, 1), 5, 9)
parts, own_mean = x.astype(float).reshape(8, 8, 64), x.astype(float).mean(1, keepdims=True)
mean = (own_mean + 2 * old_mean) / 3
shifted = (parts + 15 * parts.mean(2, keepdims=True)).reshape(x.shape) - 15 * mean
old_shifted = old_top + 15 * (old_mean - mean)
top = np.maximum(shifted.max(1, keepdims=True), old_shifted)
e, factor = np.exp(shifted - top), np.exp(old_shifted - top)
cases.check("SoftmaxFlashV3 shifts each part of a row by its mean", """
ge::Shape s({8, 512}); SoftMaxTiling t;
GetSoftMaxFlashV3MaxMinTmpSize(s, 2, 4, most, least, true);
SoftMaxFlashV3TilingFunc(s, 2, 4, least, t, true);
SoftmaxFlashV3<half, float, true>(y, mean, sum, max, x, factor, mean, sum, max,
    Room(pipe, least), t,
    {8, 512, 8, 512, 3, 8, 0.9375f});""",
            x=x, y=near(e, half), factor=near(blocks(factor, half), half),
            mean=near(blocks(mean, single), single, before=blocks(old_mean, single)),
            max=near(blocks(top, single), single, before=blocks(old_top, single)),
            sum=near(blocks(2 * factor + e.sum(1, keepdims=True), single), single, 4,
                     before=np.full(64, 2, single)))

x = random(single, (3, 72))
lanes = x.reshape(-1)[:200]
cases.check("Welford's steps give the mean and variance of a row with a short tail", """
Duplicate(means, 0.0f, 72); Duplicate(sums, 0.0f, 72);
for (uint32_t i = 0; i < 3; i++)
    WelfordUpdate(means, sums, means, sums, x[72 * i], {1, 72, i < 2 ? 72u : 56u, 1.0f / (i + 1)});
WelfordFinalize(mean, variance, means, sums, {3, 72, 3, 56, 2, 16, 1.0f / 72, 1.0f / 200});""",
            x=x, means=Scratch(single, 72), sums=Scratch(single, 72),
            mean=near([lanes.mean()], single), variance=near([lanes.var()], single))

x = random(single, (16, 64))
softmax = np.exp(x) / np.exp(x).sum(1, keepdims=True)
for scratch, holds in ("Min", lambda n: n > 100), ("Max", lambda n: n < 30):
    cases.check(f"SoftMax with the {scratch} scratch takes its number of instructions",
                softmax_tiling("SoftMax", scratch=scratch) +
                "SoftMax(y, x, room, t, info); // here",
                evidence=lambda sites, holds=holds: holds(calls(sites)), T=single, m=16, k=64, n=64,
                x=x, y=near(softmax, single))
cases.check("SoftMax in place takes its source's shape, and passes over another's tiling",
            "uint32_t dims[] = {2, 8, 64}; x.SetShapeInfo(ShapeInfo(3, dims));"
            "SoftMax(x, x, SoftMaxTiling());",
            x=near(softmax, single, before=x))
tops = blocks(single([1, 2, 1]), single)
cases.check("AdjustSoftMaxRes fills the rows that have a given maximum",
            "found.SetValue(0, AdjustSoftMaxRes(y, max, 0x3f800000, 7.0f, {3, 64, 3, 64}));",
            y=Out(np.where(tops[:, :1] == 1, single(7), x[:3]), before=x[:3]), max=tops,
            found=Out(np.int32([1])))

out = dict(x=x, y=Scratch(single, x.size))
cases.fault("SoftMax needs a shape", "SoftMax(y, x, SoftMaxTiling());", "api_limit", "shape", **out)
cases.fault("SoftMax needs rows of whole blocks",
            "SoftMax(y, x, SoftMaxTiling(), {2, 12, 2, 12});", "misaligned",
            "rows of 12", **out)
cases.fault("a tiling for more scratch than there is overruns it",
            softmax_tiling("SoftMax", scratch="Max") +
            "SoftMax(y, x, Room(pipe, 512), t, info); // here",
            "out_of_bounds", T=single, m=16, k=64, n=64, **out)
cases.fault("scratch may not be an operand",
            "SoftMax(y, x, y.ReinterpretCast<uint8_t>(), SoftMaxTiling(), {2, 64, 2, 64});",
            "api_limit",
            "overlaps its destination", **out)
cases.fault("a tiling that was never filled is found", "RmsNorm(y, x, x, 1.0f, {});", "api_limit",
            "never filled", **out)
cases.fault("isBasicBlock needs rows of whole stripes in a softmax",
            "SimpleSoftMax<float, false, true>(y, x, x, x, SoftMaxTiling(), {8, 72, 8, 72});",
            "api_limit", "isBasicBlock", **out)
cases.fault("isBasicBlock needs rows of whole stripes in a norm",
            "ge::Shape s({1, 8, 72}); RmsNormTiling t; GetRmsNormTilingInfo(s, s, 8192, 4, t);"
            "RmsNorm<float, true>(y, x, x, 1.0f, t);", "api_limit", "isBasicBlock", **out)
cases.unsupported("an unchecked tiling for another shape is refused by name",
                  "SoftmaxFlashV2<float, false, false, false, false, PACKED>("
                  "y, y[512], y[520], x, y, y, y, SoftMaxTiling(), {8, 64, 8, 64});",
                  "isCheckTiling", **out)
cases.refuse("isOnlyOutput fails to build, as on the card",
             "static constexpr NormalizeConfig only = {.isOnlyOutput = true};"
             "Normalize<float, float, false, only>(y, y, x, x, x, x, x, 1.0f, {1, 8, 8});",
             "isOnlyOutput", slow=True, **out)
cases.refuse("SoftMax in fractals is refused by name",
             "SoftMax<float, false, false, true>(y, y, y, x, SoftMaxTiling());", "isDataFormatNZ",
             status=4,
             slow=True, **out)
cases.main()
