# Fills the blanks of accuracy.md, beside this file.
include "figures";

def fixed($places): pow(10; $places) as $scale | (fabs * $scale | round) as $units
  | (if . < 0 and $units > 0 then "-" else "" end) + ($units / $scale | floor | tostring)
    + (if $places > 0 then "." + ($units % $scale + $scale | tostring)[1:] else "" end);
def percent: (100 * . | fixed(1)) + "%";
def signed: (if . >= 0.0005 then "+" else "" end) + percent;
def time: fixed(if . < 100 then 2 elif . < 10000 then 1 else 0 end);
def ratio: fixed(if . < 10 then 2 else 1 end) + "x";

def line: "| " + (map(tostring | gsub("\\|"; "\\|")) | join(" | ")) + " |";
def lines(cells): map(cells | line) | join("\n");

def score_line($title):
  [$title, (.median | percent), (.worst | percent),
   "\(.pairs - (.wrong_pairs | length)) of \(.pairs)"] | line;

def headline:
  [(score(.us) | score_line("The model")),
   (score(.left_out_us) | score_line("With the row's family left out of the fit")),
   (score(.before_us) | score_line("The priors, with no fit at all")),
   (score(.roofline_us) | score_line("A plain roofline"))] | join("\n");

def families:
  def cells(time): errors(time) | (.median | percent), (.worst | percent);
  group_by(.family) | lines([.[0].family, (map(.grade) | unique | join(", ")), length,
                             (map(.soc | ltrimstr("Ascend")) | unique | join(", ")),
                             cells(.us), cells(.left_out_us), (errors(.roofline_us).median | percent)]);

def row_start: .id, .grade, (.card_us | time), (.us | time), (error_of(.us) | signed);
def row_lines: lines([row_start, (error_of(.left_out_us), error_of(.roofline_us) | signed)]);

def pair_lines:
  def judged(time): (speedup(time) | ratio) + (if is_clear and (is_right(time) | not) then " **wrong**" else "" end);
  pairs | lines([.before.id, .after.id, (speedup(.card_us) | ratio) + (if is_clear then "" else " (close)" end),
                 judged(.us), judged(.left_out_us)]);

def close_pairs: pairs | map(select(is_clear | not))
  | "\(map(select(is_right(.us))) | length) of \(length)";

def other_line($title; time):
  [$title, length, (errors(time).median | percent), (share_within_twofold(time) | percent),
   (errors(time).worst | percent), (rank_correlation(time) | fixed(3))] | line;

def other_lines: map(select(.us))
  | [other_line("All that run"; .us),
     (map(select(.fit != "yes")) | other_line("Of those, the rows that no fit saw"; .us)),
     (map(.card_us += (.floor_us | tonumber)) | other_line("With no floor subtracted"; .us)),
     other_line("A plain roofline, on all that run"; .roofline_us)] | join("\n");

def not_run_lines: map(select(.not_run != "")) | group_by(.not_run) | sort_by(-length)
  | lines([length, .[0].not_run]);

def outliers: map(select(.us and (is_within_twofold(.us) | not)))
  | if length == 0 then "none" else map("`\(.id)` (\(.us / .card_us | ratio))") | join(", ") end;

def constant_lines:
  def support: {
    fixed: "not fitted", undetermined: "too little: the prior stands",
    bounded: "they only bound it", one_row: "**one row**, \(.sole_row)",
    determined: "\(.rows) rows, ±\(100 * (.standard_error // 0) | ceil)%"}[.standing];
  lines(["`\(.key)`", .value, (if .calibrated then "yes" else "**no**" end), support, .before,
         (if .before_calibrated then "" else "A guess: " end) + .before_basis]);

def sources: group_by(.family)
  | map("- **\(.[0].family)**: " + (map("`\(.source)`") | unique | join(", "))) | join("\n");

def in_words: "\(.median | percent) in the median and \(.worst | percent) at worst";

# The figures of "Read this first".
def caveats: (.rows | distinct_calls) as $distinct | (.rows | map(select(.card_us < 10))) as $short | {
    distinct_count: ($distinct | length),
    distinct_median: ($distinct | errors(.us).median | percent),
    distinct_left_out: ($distinct | errors(.left_out_us).median | percent),
    strict_left_out: ($distinct | map(select(.family != "ub-bank")) | errors(.left_out_us).median | percent),
    moved_count: (.constants | map(select(.standing != "fixed" and .standing != "undetermined")) | length),
    one_row_count: (.constants | map(select(.standing == "one_row")) | length),
    close_pairs: (.rows | close_pairs),
    speedup_errors: (.rows | speedup_errors(.us) | in_words),
    speedup_errors_left_out: (.rows | speedup_errors(.left_out_us) | in_words),
    short_count: ($short | length),
    short_firm_count: ($short | map(select(is_firm)) | length),
    short_median: ($short | map(select(is_firm | not)) | errors(.us).median | percent)
  };

def page($template): (caveats + {
    firm_count: (.rows | map(select(is_firm)) | length),
    headline: (.rows | headline),
    families: (.rows | families),
    rows: (.rows | row_lines),
    pairs: (.rows | pair_lines),
    sources: (.rows | sources),
    others: (.others | other_lines),
    floor: (.others | map(.floor_us) | unique | join(" or ")),
    other_count: (.others | length),
    other_fit_count: (.others | map(select(.fit == "yes")) | length),
    not_run_count: (.others | map(select(.not_run != "")) | length),
    not_run: (.others | not_run_lines),
    outliers: (.others | outliers),
    staleness: (if all(.others[] | select(.us); .is_current) then "They were made with the constants on this page."
                else "**They were made with other constants than those on this page.**" end),
    constants: (.constants | constant_lines)
  }) as $blanks
  | $template | rtrimstr("\n") | split("\n")
  | map(gsub("{{(?<name>\\w+)}}"; $blanks[.name] // error("no blank \(.name)") | tostring))[];
