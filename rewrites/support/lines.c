/* The strides are known only at run time, so the kernel does the rounding itself. */
#include "rewrites/support/lines.h"

#include "base/chip.h"
#include "base/text.h"
#include "rewrites/support/style.h"

const char *lines_are_split(struct patch *patch, struct line_writer *writer, const char *turns)
{
    g_autoptr(GArray) tests = NULL;

    if (!writer->constant)
        writer->constant =
            patch_add_constant(patch, writer->user, "cache line bytes", CHIP_CACHE_LINE_BYTES,
                               "Scalar stores reach GM a whole line at a time.");
    EACH (const struct line_use, use, writer->uses)
        strings_add_once(&tests,
                         internf("%s%s%s * sizeof(%s) %% %s != 0", turns, use->stride ? " * " : "",
                                 use->stride ? use->stride : "", use->element, writer->constant));
    return strings_join(tests, " || ");
}

const char *lines_share(struct patch *patch, struct line_writer *writer, const char *share,
                        const char *turns, const char *cores)
{
    const char *even = internf("int64_t %s = (%s + %s - 1) / %s;", share, turns, cores, cores);

    if (!LENGTH(writer->uses))
        return internf("const %s", even);
    return internf("%s\n%s\nwhile (%s) {\n\t++%s;\n}",
                   style_comment(writer->user->file,
                                 "Each core's outputs fill whole cache lines, so no two cores "
                                 "store into one."),
                   even, lines_are_split(patch, writer, share), share);
}
