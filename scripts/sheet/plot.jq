# The sheet's plot, as SVG: predicted against measured time, and each row's error.
include "figures";

def blue: "#0b62a4";
def orange: "#d9730d";
def grey: "#8a8f98";
def side: 340;

def at: . * 10 | round / 10;
def words($x; $y; $anchor; $words):
  "<text x='\($x | at)' y='\($y | at)' text-anchor='\($anchor)'>\($words | @html)</text>";
def title($words): "<g font-weight='bold' font-size='14'>\(words(0; -12; "start"; $words))</g>";
def stroke($x1; $y1; $x2; $y2; $style):
  "<line x1='\($x1 | at)' y1='\($y1 | at)' x2='\($x2 | at)' y2='\($y2 | at)' \($style)/>";
def grid: "stroke='#e3e5e8'";
def solid: "stroke='#444'";
def dashed: "stroke='#444' stroke-dasharray='4 4'";
def disc($colour): "r='3.2' fill='\($colour)' fill-opacity='.75'";
def ring($colour): "r='3.2' fill='none' stroke='\($colour)' stroke-width='1.2'";
def mark($x; $y; $style): "<circle cx='\($x | at)' cy='\($y | at)' \($style)/>";
def panel($x; $y; parts): "<g transform='translate(\($x) \($y))'>", parts, "</g>";
def y_title($height; $words): "<g transform='rotate(-90)'>\(words(-$height / 2; -52; "middle"; $words))</g>";

# Of a list of [style, words].
def legend($x; $y):
  to_entries[] | ($y + 17 * .key) as $row
  | mark($x; $row - 4; .value[0]), words($x + 10; $row; "start"; .value[1]);

def decade_name: . as $power | ($power / 3 | floor) as $unit
  | "\(pow(10; $power - 3 * $unit)) \(["ns", "µs", "ms", "s"][$unit + 1])";

# Of a list of {card_us, us, style}. The dashed lines are a factor of two from the truth.
def scatter:
  (map(.card_us, .us | log10) | [(min | floor), (max | ceil)]) as [$low, $high]
  | def x: (log10 - $low) / ($high - $low) * side;
    (pow(10; $low) * 2 | x) as $twofold
  | (range($low; $high + 1) | (pow(10; .) | x) as $place
     | stroke($place; 0; $place; side; grid), stroke(0; $place; side; $place; grid),
       (select($high - $low < 7 or . % 2 == 0) | words($place; side + 17; "middle"; decade_name)),
       words(-6; side - $place + 4; "end"; decade_name)),
    stroke(0; side; side; 0; solid),
    stroke($twofold; side; side; $twofold; dashed), stroke(0; side - $twofold; side - $twofold; 0; dashed),
    (.[] | mark(.card_us | x; side - (.us | x); .style)),
    words(side / 2; side + 37; "middle"; "measured (dashed: a factor of two)"), y_title(side; "simulated");

def published_panel:
  title("Our operators for published measurements"),
  (map(.style = disc(if is_firm then blue else grey end)) | scatter),
  ([[disc(blue), "grades A and B"], [disc(grey), "grade C"]] | legend(14; 20));

def others_panel:
  title("Other people's kernels, unchanged"),
  (map(select(.us) | .style = if .fit == "yes" then disc(blue) else ring(orange) end) | scatter),
  ([[disc(blue), "in a fit"], [ring(orange), "seen by no fit"]] | legend(14; 20));

# The rows side by side, with a gap between families.
def error_panel($width; $height):
  (map(error_of(.us), error_of(.left_out_us) | fabs) | max * 5 | ceil / 5) as $limit
  | def y: (1 - . / $limit) * $height / 2;
    group_by(.family) as $families
  | ($width / (length + 3 * ($families | length))) as $pitch
  | title("The error of each row"), y_title($height; "simulated against measured"),
    (range(-2; 3) * $limit / 2
     | stroke(0; y; $width; y; if . == 0 then solid else grid end),
       words(-6; y + 4; "end"; "\(if . > 0 then "+" else "" end)\(100 * . | round)%")),
    (range($families | length) as $index | $families[$index]
     | ($pitch * ($families[:$index] | map(length + 3) | add // 0)) as $left
     | stroke($left; 0; $left; $height; grid),
       words($left + $pitch * (length + 3) / 2; $height + 17; "middle"; .[0].family),
       (to_entries[] | ($left + $pitch * (.key + 2)) as $x | .value
        | mark($x; error_of(.left_out_us) | y; ring(orange)),
          mark($x; error_of(.us) | y; disc(if is_firm then blue else grey end)))),
    ([[disc(blue), "fitted"]] | legend($width - 270; -12)),
    ([[ring(orange), "with its family left out of the fit"]] | legend($width - 205; -12));

def plot:
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 900 730' width='900' height='730' font-family='sans-serif' font-size='12' fill='#222'>",
  "<rect width='900' height='730' fill='#fff'/>",
  panel(80; 36; .rows | published_panel),
  panel(530; 36; .others | others_panel),
  panel(80; 466; .rows | error_panel(790; 230)),
  "</svg>";
