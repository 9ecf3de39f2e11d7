#include <algorithm>

#include "aq/core/format.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace aq {
namespace {

using test::Scratch;
using test::skip;

constexpr std::string_view no_browser = "chromium, python3 or pdftotext is not on the PATH";

bool has_browser(const Scratch& scratch) {
  return scratch.run("command -v chromium && command -v python3 && command -v pdftotext").status ==
         0;
}

/// What browser.py prints for these commands.
std::string browse(const Scratch& scratch, std::string_view commands) {
  scratch.write("commands", commands);
  return scratch.output(aq::format("timeout 600 python3 '{}' < commands",
                                   test::source_path("tests/report/browser.py")));
}

/// One page of each kind, on tables whose names are long and whose classes are many.
constexpr std::string_view make_pages = R"(set -e
  sed '1s/[a-z]\+/&_as_measured_at_the_first_visit/g
       s/tested_/the_glucose_tolerance_test_of_this_patient_came_out_/' diabetes.csv > long.csv
  awk 'BEGIN { print "x,y,class"
    for (i = 0; i < 3000; ++i) print i % 31 "," i % 7 ",a rather long name for class " i % 31 % 30 }' > many.csv
  aq-induce long.csv | aq report long.csv --rows new -o cover.html
  aq-induce long.csv --mode ensemble | aq report long.csv -o ensemble.html
  aq-induce many.csv | aq report many.csv -o classes.html
  aq-validate long.csv vote.csv --mode compact --folds 3 --html validation.html
  aq cluster long.csv --html clusters.html
  aq weights long.csv --rounds 3 --html weights.html)";

constexpr std::string_view card_rules = R"(# aq-rules 2
decision class: tested_positive (268), tested_negative (500)
attribute plas: number
attribute age: number
voting odds
point-worth 0.5
base tested_positive = -1, tested_negative = 0
R1: IF plas > 127 THEN class = tested_positive  [174 of 283] weight 3
R2: IF age <= 28 THEN class = tested_positive  [71 of 367] weight -2
OTHERWISE class = tested_negative
)";

}  // namespace

TEST_CASE("in a browser, no page is cut off on a phone, a tablet, a laptop or A4") {
  const Scratch scratch;
  if (!has_browser(scratch)) return skip(no_browser);
  scratch.output(make_pages);
  std::string commands;
  std::string expected;
  for (const char* page : {"cover", "ensemble", "classes", "validation", "clusters", "weights"}) {
    commands += aq::format("open {}.html\njs openRules()\n", page);
    for (const char* medium : {"paper", "width 390", "width 800", "width 1280"}) {
      commands += aq::format("{1}\njs '{0}, {1}: ' + cutOff()\n", page, medium);
      expected += aq::format("{}, {}: nothing cut\n", page, medium);
    }
  }
  CHECK(browse(scratch, commands + R"(
    open clusters.html
    js hiddenRings()
    js getComputedStyle(one('.legend li'), '::before').printColorAdjust
    open classes.html
    pdf classes.pdf
    js listed().split(' ')[0])") == expected + "0 hidden\nexact\n25\n");
  const std::string printed = scratch.output("pdftotext -layout classes.pdf -");
  CHECK_THAT(printed, ContainsSubstring("Precision") && ContainsSubstring("R30 ") &&
                          ContainsSubstring("(29) (30)") && !ContainsSubstring("Show more"));
}

TEST_CASE("in a browser, the headings of a pair's table break between numbers, not inside one") {
  const Scratch scratch;
  if (!has_browser(scratch)) return skip(no_browser);
  scratch.output("aq-induce diabetes.csv --mode ensemble | aq report diabetes.csv -o page.html");
  std::string commands = "open page.html\n";
  std::string expected;
  for (const char* medium : {"paper", "width 390", "width 800", "width 1280"}) {
    commands += aq::format("{0}\njs '{0}: ' + brokenNumbers('.heat th')\n", medium);
    expected += aq::format("{}: none broken\n", medium);
  }
  CHECK(browse(scratch, commands) == expected);
}

TEST_CASE("in a browser, names that read from right to left keep their places") {
  const Scratch scratch;
  if (!has_browser(scratch)) return skip(no_browser);
  scratch.write("rules", R"(# aq-rules 1
decision סוג: טוב (2), רע (1)
attribute גיל: number
attribute עיר: חיפה, "תל אביב", عمان
voting lers
R1: IF 30.5 < גיל <= 50.5 THEN סוג = טוב  [2 of 2]
R2: IF עיר in {חיפה, "תל אביב", عمان} THEN סוג = רע  [1 of 3]
OTHERWISE סוג = טוב
)");
  scratch.write("t.csv", "גיל,עיר,סוג\n40,חיפה,טוב\n45,حلب,טוב\n60,عمان,רע\n");
  scratch.output("aq report t.csv --rules rules -o page.html");
  // The two words of one value still read from the right.
  CHECK(browse(scratch, R"(open page.html
    js leftToRight('.rules tr:nth-child(1) code')
    js leftToRight('.rules tr:nth-child(2) code'))") ==
        "30.5 < גיל <= 50.5\nעיר in חיפה אביב תל عمان\n");
}

TEST_CASE("in a browser, the filter takes conditions as people type them, and survives Back") {
  const Scratch scratch;
  if (!has_browser(scratch)) return skip(no_browser);
  scratch.write("rules", R"(# aq-rules 1
decision class: good (2), bad (1)
attribute purpose: "new car", "used car", radio
attribute age: number
voting lers
R1: IF purpose = "new car" THEN class = bad  [1 of 1]
R2: IF purpose in {"used car", radio} AND 30 < age <= 50 THEN class = good  [2 of 2]
R3: IF age > 50 THEN class = bad  [1 of 1]
OTHERWISE class = good
)");
  scratch.write("t.csv", "purpose,age,class\nnew car,60,bad\nradio,40,good\n");
  scratch.output("aq report t.csv --rules rules -o page.html");
  CHECK(browse(scratch, R"(open page.html
    js found('class = bad')
    js found('purpose = new car')
    js found('Purpose="used car" and age > 30')
    js found('IF age > 50 THEN class = bad')
    js found('class = bad, radio')
    js found('car')
    back
    js one('.filters input').value + ': ' + listed())") ==
        "R1 R3\nR1\nR2\nR3\nnone\nR1 R2\ncar: 2 from R1\n");
}

TEST_CASE("in a browser, 5,000 rules can be paged, sorted, filtered and opened") {
  const Scratch scratch;
  if (!has_browser(scratch)) return skip(no_browser);
  std::string rules =
      "# aq-rules 1\ndecision class: \"<img src=x>\" (1), b (1)\nattribute x: number\nvoting "
      "first\n";
  std::string table = "x,class\n";
  for (int i = 1; i <= 5000; ++i) {
    rules += aq::format("R{0}: IF x > {1} THEN class = {2}  [1 of 1]\n", i, 5000 - i,
                        i % 2 == 0 ? "\"<img src=x>\"" : "b");
    table += aq::format("{},<img src=x>\n", i);
  }
  scratch.write("rules", rules + "OTHERWISE class = b\n");
  scratch.write("t.csv", table);
  scratch.output(R"(set -e; aq report t.csv --rules rules -o page.html
    sed 's/^voting first/voting odds/' rules | aq report t.csv -o odds.html)");
  CHECK(browse(scratch, R"(open odds.html
    js enter('select', '0'), found('x > 499') + ', ' + words(one('.unlisted pre')).match(/R\d+/g)
    open page.html
    js listed()
    js click('Show more'), listed()
    js click('Coverage'), listed()
    js click('Coverage'), listed()
    js found('X > 499, x'), listed()
    js enter('select', '0'), listed()
    js enter('select', ''), found('x > 49'), button('Show more').focus()
    enter
    js button('Show more').hidden + ' ' + document.activeElement.sectionRowIndex
    js found('4999'), openRules(), words(one('.examples tr + tr'))
    js performance.getEntriesByType('resource').length + ' fetched, ' + all('img').length)") ==
        "none, R10,R8,R6,R4,R2\n25 from R1\n125 from R1\n125 from R5000\n125 from R1\n11 from "
        "R1\n5 from R2\n"
        "true 25\n5000 5000 <img src=x> wrong\n0 fetched, 0\n");
}

TEST_CASE("in a browser, the slider redoes the matrix, and a scorecard adds up and fits a sheet") {
  const Scratch scratch;
  if (!has_browser(scratch)) return skip(no_browser);
  scratch.write("rules", card_rules);
  scratch.output("aq report diabetes.csv --rules rules -o page.html");
  // The matrix at the threshold that flags the rows with plas > 127.
  const std::string by_glucose =
      scratch.output(R"(awk -F, 'NR > 1 { ++n[$9 == "tested_negative", $2 <= 127] }
    END { print n[0, 0], n[0, 1], n[1, 0], n[1, 1] }' diabetes.csv)");
  CHECK(browse(scratch, R"(open page.html
    js const matrix = () => all('.matrix tbody td').map(words).join(' '), own = matrix()
    js enter('.threshold input', 0), matrix()
    js words(one('.classes tbody tr'))
    js enter('.threshold input', 2), matrix()
    js click('Reset'), String(matrix() === own)
    js all('.lines input').forEach((box) => box.click())
    js words(one('.total')) + ': ' + words(one('[aria-current] span'))
    pdf card.pdf
    js one('#print-all').click()
    pdf all.pdf)") ==
        "268 0 500 0\ntested_positive 268 100.0% 34.9%\n" + by_glucose + "true\nTotal 1: 37.8%\n");
  const std::string card = scratch.output("pdftotext -layout card.pdf -");
  CHECK(std::ranges::count(card, '\f') == 1);
  CHECK_THAT(card, ContainsSubstring("plas > 127") && ContainsSubstring("62.2%"));
  CHECK_THAT(scratch.output("pdftotext all.pdf -"), ContainsSubstring("Confusion matrix"));
}

}  // namespace aq
