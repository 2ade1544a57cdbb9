# The sheet's data, and the figures that are worked out from it.

# The text of a CSV file, as a list of objects.
def table:
  def cells: [("," + .) | scan(",(\"(?:[^\"]|\"\")*\"|[^,]*)")[0]
              | if startswith("\"") then .[1:-1] | gsub("\"\""; "\"") else . end];
  split("\n") | map(rtrimstr("\r") | select(. != "") | cells)
  | .[0] as $header | .[1:] | map([$header, .] | transpose | map({(.[0]): .[1]}) | add);

# Each published row, with `us` from optim bench and the rest from the fit, which may be null.
def rows($published; $bench; $fit):
  def bench_us($case): . as $row
    | first($bench[] | select(.op == $row.op and .soc == $row.soc)).cases[$case | tonumber]
    | .latency_us // error("\($row.id) has no time: \(.message)");
  $published | table | map(
    .id as $id
    | (first($fit.rows[]? | select(.id == $id)) // {}) as $fitted
    | . + ($fitted | {before_us, left_out_us, roofline_us})
    | .card_us |= tonumber
    | .us = bench_us(.case) - (if .less_case == "" then 0 else bench_us(.less_case) end)
    | if $fit and (.us / $fitted.after_us - 1 | fabs) > 0.001
      then error("\($id): optim bench gives \(.us), and the fit's replay \($fitted.after_us)")
      else . end);

# Other people's kernels. Their harness's floor is taken off the measured time.
def others($text; $bench):
  $text | table | map(
    .card_us = (.card_us | tonumber) - (.floor_us | tonumber)
    | .model as $model
    | .is_current = any($bench[]; .chip_digest == $model)
    | if .not_run == "" then .us = (.predicted_us | tonumber) | .roofline_us |= tonumber else . end);

def error_of(time): time / .card_us - 1;
def is_firm: .grade == "A" or .grade == "B";
def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
def mean: add / length;

# Each row that has a `before`, as {before, after}.
def pairs: . as $rows
  | map(select(.before != "") | . as $after
        | {after: ., before: first($rows[] | select(.id == $after.before))});
def speedup(time): (.before | time) / ([.after | time, 1e-9] | max);
def is_clear: speedup(.card_us) | [., 1 / .] | max >= 1.05;
def is_right(time): (speedup(.card_us) - 1) * (speedup(time) - 1) > 0;

def spread: {count: length, median: median, worst: max};
def speedup_errors(time): pairs | map(select(is_clear) | speedup(time) / speedup(.card_us) - 1 | fabs) | spread;

# The rows of grades A and B, with the first of those that time the same call.
def distinct_calls: map(select(is_firm)) | unique_by([.soc, .op, .case, .less_case]);

def errors(time): map(error_of(time) | fabs) | spread;

# The headline figures of a list of rows, with `time` as the prediction.
def score(time):
  (map(select(is_firm)) | errors(time))
  + (pairs | map(select(is_clear))
     | {pairs: length, wrong_pairs: map(select(is_right(time) | not) | .after.id)});

# Spearman's coefficient. Equal values share their mean rank.
def rank_correlation(time):
  def ranks: . as $all
    | map(. as $x | ($all | map(select(. < $x)) | length) + ($all | map(select(. == $x)) | length) / 2)
    | mean as $mean | map(. - $mean);
  def dot($a; $b): [$a, $b] | transpose | map(.[0] * .[1]) | add;
  (map(.card_us) | ranks) as $a | (map(time) | ranks) as $b
  | dot($a; $b) / (dot($a; $a) * dot($b; $b) | sqrt);

def is_within_twofold(time): time / .card_us | . >= 0.5 and . <= 2;
def share_within_twofold(time): map(if is_within_twofold(time) then 1 else 0 end) | mean;
