#include "orchestrator/report/phrases.h"

#include "orchestrator/gate/speed.h"

#include <math.h>
#include <string.h>

const char *say_ratio(double ratio)
{
    return isnan(ratio) ? "-" : internf(ratio >= 10 ? "%.1fx" : "%.2fx", ratio);
}

const char *say_time(double time_us)
{
    return isnan(time_us) ? "-" : internf("%.2f", time_us);
}

struct text say_tested_time(double time_us)
{
    return isnan(time_us) ? text_lookup("word.not_tested") : text_plain(say_time(time_us));
}

const char *say_share(double share)
{
    return isnan(share) ? "-" : internf("%.0f%%", 100 * share);
}

const char *say_bytes(double bytes)
{
    return isnan(bytes) ? "-" : text_bytes(bytes);
}

const char *say_location(struct location at)
{
    if (!at.file)
        return "-";
    return at.line > 0 ? internf("%s:%d", at.file, at.line) : at.file;
}

struct text say_at(struct location at, struct text text)
{
    return at.file ? text_join(text_plain(say_location(at)), text_plain(": "), text) : text;
}

struct text say_known(const char *fact)
{
    return fact ? text_plain(fact) : text_lookup("word.unknown");
}

const char *say_argument(const char *word)
{
    const char *plain = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./=:,+@";
    g_autofree char *quoted = g_shell_quote(word);

    return intern(*word && !word[strspn(word, plain)] ? word : quoted);
}

struct text say_clock(const struct backend_facts *backend)
{
    return text_lookup(backend->simulated ? "clock.simulated" : "clock.measured");
}

struct text say_chip(const struct backend_facts *backend)
{
    if (backend->simulated && backend->chip_file)
        return SAY(backend->is_calibrated ? "chip.calibrated" : "chip.from_file",
                   WITH("soc", "%s", backend->soc));
    return strcmp(backend->soc, SOC_UNKNOWN) == 0 ? text_lookup("word.unknown_chip")
                                                  : text_plain(backend->soc);
}

struct text say_caption(const struct backend_facts *backend)
{
    return text_lookup(backend->simulated ? "times.caption" : "times.measured");
}

struct text say_named(const char *prefix, const char *name)
{
    return text_lookup(internf("%s.%s", prefix, name));
}

struct text say_then(struct text first, struct text second)
{
    return text_join(first, text_lookup("join.sentences"), second);
}

struct text say_and(struct text first, struct text second)
{
    return text_join(first, text_lookup("join.list"), second);
}

struct text say_labelled(const char *key, struct text text)
{
    return text_join(text_lookup(key), text_lookup("join.label"), text);
}

struct text say_regression(const struct run *run, const struct round *round, int position)
{
    g_autoptr(GArray) rows = round_rows(run, round);
    const struct time_row *row = AT(rows, struct time_row, position);

    return SAY(
        "gate.regression",
        WITH("case", "%s", row->shapes ? internf("%s (%s)", row->name, row->shapes) : row->name),
        WITH("before", "%.2f", row->before_us), WITH("after", "%.2f", row->after_us));
}

struct text say_simulated(const struct run *run, struct text text)
{
    return run->backend.simulated ? text : say_labelled("label.simulated", text);
}

struct text say_decision(const struct run *run, const struct round *round)
{
    if (round->decision == DECISION_REVERTED)
        return SAY("decision.reverted",
                   WITH_TEXT("reason", say_named("reason", reason_names[round->reason])));
    if (round->decision == DECISION_OPEN)
        return text_lookup("decision.open");
    return text_lookup(run->backend.simulated && round->speedup < SPEED_CERTAIN_FROM
                           ? "decision.probable"
                           : "decision.kept");
}
