#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "aq/core/format.hpp"
#include "aq/report/cluster_page.hpp"
#include "aq/report/rules_page.hpp"
#include "aq/report/text_table.hpp"
#include "aq/report/validation_report.hpp"
#include "aq/report/weights_page.hpp"
#include "report/html/html.hpp"
#include "report/html/projection.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace aq {
namespace {

using test::Scratch;

/// The four pages on a small table, with `name` wherever users' text can stand.
std::vector<std::string> pages_with(const std::string& name) {
  const Table plain = test::table_from("x,class\na,p\na,p\nb,q\nb,q\n");
  const Schema schema{{{name, Type::nominal, {name, "b"}}}, {name, Type::nominal, {name, "q"}}};
  const Table table(schema, {plain.column(0)}, {0, 0, 1, 1});
  const RowList rows = table.all_rows();
  const Validation validation = validate(table, draw_plan(table, {}), {.learner = Learner::knn});

  const RuleSet rules{
      .schema = schema, .class_sizes = {2, 2}, .rules = {{1, {{.values = {0}}}, 0, {2, 2}}}};
  const Audit audit{schema.decision.values,
                    validation.scorecard,
                    {},
                    {{{2, 2}, {{name, {name}, name}}}},
                    {{0, 1, 0.5}}};
  return {rules_page(rules, audit, {name, name, name}),
          validation_page({name, {{name, validation}, {name, validation}}}),
          cluster_page(table, name, {}, cluster_rows(table, rows)),
          weights_page(schema, "a " + name, Evaluator::knn, learn_weights(table, rows))};
}

std::string markup_characters(std::string page) {
  for (const std::string_view tag : {"<bdi>", "</bdi>"}) {
    for (std::size_t at = 0; (at = page.find(tag, at)) != std::string::npos;)
      page.erase(at, tag.size());
  }
  std::erase_if(page,
                [](char c) { return std::string_view("<>\"'").find(c) == std::string::npos; });
  return page;
}

/// The number that follows `label` in a page's text.
double figure_after(const std::string& page, const std::string& label) {
  return std::stod(page.substr(page.find_first_of("0123456789", page.find(label))));
}

}  // namespace

TEST_CASE("any names survive in the pages, as text") {
  const std::vector<std::string> harmless = pages_with("name");
  const auto piece = rc::gen::oneOf(
      rc::gen::arbitrary<std::string>(),
      rc::gen::element<std::string>("</script>", "<!--", "\"", "'", "&amp;", "{{title}}",
                                    "{{> body}}", "<img src=x onerror=alert(1)>", "é雪", "\n"));
  CHECK(rc::check([&] {
    const std::string name = joined(*rc::gen::container<std::vector<std::string>>(3, piece), "|");
    const std::string escaped =
        replaced(printable(name),
                 {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&apos;"}});
    const std::vector<std::string> pages = pages_with(name);
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): CHECK makes this lambda look like one.
    for (std::size_t i = 0; i < pages.size(); ++i) {
      RC_ASSERT(markup_characters(pages[i]) == markup_characters(harmless[i]));
      RC_ASSERT(pages[i].find(">" + escaped + "</td>") != std::string::npos);
    }
  }));
}

TEST_CASE("text columns align by display width, and hold no control codes") {
  CHECK(text_table({{"雪", "1"}, {"é", "22"}, {"\x1b", ""}}, "lr") ==
        "雪       1\né       22\n\\u001b\n");
}

TEST_CASE("the projection keeps the distances of rows that lie in a plane") {
  const Table table = test::random_table(1, {.rows = 500, .nominal = 0, .missing = 0});
  const Metric metric(table, table.all_rows(), {Norm::euclidean});
  const Points points = metric.embed(table, table.all_rows());
  const auto places = project(metric, points);
  for (std::size_t i = 1; i < places.size(); i += 10) {
    CHECK(std::hypot(places[i][0] - places[0][0], places[i][1] - places[0][1]) ==
          Approx(metric.distance(points, 0, points, i)).margin(1e-3));
  }
}

TEST_CASE("the report says whether its rows are the training rows") {
  const Scratch scratch;
  scratch.output(
      "awk 'NR % 2' iris.csv > a.csv; awk 'NR == 1 || NR % 2 == 0' iris.csv > b.csv\n"
      "aq-induce a.csv -o rules");
  const auto training = ContainsSubstring("figures are on training rows");
  CHECK_THAT(scratch.output("aq report a.csv --rules rules"), training);
  CHECK_THAT(scratch.output(R"(sed '/^R2:/s/of [0-9]*\]/of 70]/' rules | aq report a.csv)"),
             training);
  CHECK_THAT(
      scratch.output("aq report b.csv --rules rules"),
      ContainsSubstring("may include training rows") && !ContainsSubstring("are on new rows"));
  CHECK_THAT(scratch.output("aq report b.csv --rules rules --rows new"),
             ContainsSubstring("are on new rows"));
  CHECK_THAT(scratch.output("aq report b.csv --rules rules --rows training"), training);
}

TEST_CASE("the report's figures, worked by hand") {
  const Scratch scratch;
  scratch.write(
      "rules",
      "# aq-rules 1\ndecision class: p (9), q (10)\nattribute x: a, b\nattribute y: c, d\n"
      "voting precision\nR1: IF x = a THEN class = p  [9 of 9]\n"
      "R2: IF y = d THEN class = q  [1 of 2]\nOTHERWISE class = q\n");
  scratch.write("t.csv",
                "who,x,y,secret,class\nann,a,c,hidden,p\nbo,a,c,hidden,p\ncy,a,c,hidden,other\n"
                "di,b,c,hidden,q\ned,b,c,hidden,q\nflo,a,c,hidden,?\n");
  const std::string page = scratch.output("aq report t.csv --rules rules --id who");
  CHECK(figure_after(page, "<dt>Accuracy") == 80);
  CHECK(figure_after(page, "<dt>Rows matched") == 60);
  CHECK_THAT(page, ContainsSubstring("</span>66.7% "));
  CHECK_THAT(page, ContainsSubstring(R"(>cy</td><td>a</td><td>other<)"));
  CHECK_THAT(page, !ContainsSubstring(">hidden<") && !ContainsSubstring(">flo<"));
  const std::string attributes = page.substr(page.find("Attributes that matter"));
  CHECK_THAT(attributes, ContainsSubstring("AUC lost"));
  // p has a in both its rows, and the others in one of three: shuffled, AUC falls from 5/6 to 1/2.
  CHECK(figure_after(attributes, R"(>x</td><td data-sort=)") == Approx(1.0 / 3).margin(0.03));
  CHECK(figure_after(attributes, R"(>y</td><td data-sort=)") == 0);
  CHECK_THAT(scratch.output("aq report t.csv --rules rules --examples 0"),
             !ContainsSubstring(R"(<table class="examples">)"));

  const test::Outcome undecided = scratch.run("cut -d, -f1-3 t.csv | aq report - --rules rules");
  CHECK(undecided.status == 1);
  CHECK_THAT(undecided.err, ContainsSubstring("no column 'class'"));
}

TEST_CASE("the report takes all spellings of a class that the rules lack for one class") {
  const Scratch scratch;
  scratch.write("old.csv", "x,class\n1,p\n2,p\n8,q\n9,q\n");
  scratch.write("new.csv", "x,class\n1,p\n1,p\n5,caf\u00e9\n5,cafe\u0301\n5,CAF\u00c9\n");
  const std::string page = scratch.output("aq-induce old.csv | aq report new.csv");
  CHECK(figure_after(page, "<dt>Majority baseline") == 60);
}

TEST_CASE("the option --html writes a page with pictures beside the usual output") {
  const std::string command =
      GENERATE("aq-validate iris.csv --method loo", "aq cluster iris.csv", "aq weights iris.csv");
  const Scratch scratch;
  CHECK(scratch.output(command + " --html page.html") == scratch.output(command));
  CHECK(std::stoi(scratch.output("grep -c '<path d=.M[0-9]' page.html")) > 5);
  CHECK(scratch.run("grep -E '[^a-z](nan|inf)[^a-z]|https?:' page.html").out.empty());
}

TEST_CASE("a rule that is pure by design has no precision or interval, except on new rows") {
  const Scratch scratch;
  scratch.output("aq-induce iris.csv -o rules; sed 2d iris.csv > less.csv");
  const auto interval = ContainsSubstring("–100.0%");
  for (const std::string table : {"iris.csv", "less.csv"}) {
    CHECK_THAT(scratch.output("aq report --rules rules " + table),
               ContainsSubstring("(by design)") && !interval);
  }
  CHECK_THAT(scratch.output("aq report --rules rules less.csv --rows new"), interval);
}

TEST_CASE("the page of a large additive model leads with its plots, and is small") {
  const Scratch scratch;
  std::string rules =
      "# aq-rules 2\ndecision class: tested_positive (268), tested_negative (500)\n"
      "attribute plas: number\nattribute age: number\nvoting odds\n";
  for (int i = 1; i <= 5000; ++i) {
    rules += aq::format(
        "R{}: IF plas > {} AND age > {} THEN class = tested_positive  [1 of 1] weight {}\n", i,
        90 + i % 100, 20 + i / 100, i == 2020 ? -3 : 0.001);
  }
  scratch.write("rules", rules + "OTHERWISE class = tested_negative\n");
  const std::string page = scratch.output("aq report diabetes.csv --rules rules");
  CHECK(page.size() < 1'500'000);
  CHECK(page.find("How risk changes") < page.find("Strongest pairs"));
  CHECK(page.find("Strongest pairs") < page.find("<h2>Rules"));
  CHECK(figure_after(page.substr(page.find("<h2>Rules")), ">R2") == 2020);
  CHECK_THAT(page, ContainsSubstring("The 500 of 5000 rules") && ContainsSubstring("\nR5000: IF") &&
                       ContainsSubstring(" ×0.05<"));
}

TEST_CASE("tables of one name are told apart, and a holdout has no chart of folds") {
  CHECK(file_titles({"/home/a/x/data.csv", "/home/b/x/data.csv", "y/data.csv", "data.csv",
                     "/tmp/t.csv"}) == std::vector<std::string>{"a/x/data.csv", "b/x/data.csv",
                                                                "y/data.csv", "data.csv", "t.csv"});
  const Scratch scratch;
  scratch.output("mkdir a b; cp iris.csv a/data.csv; cp vote.csv b/data.csv");
  CHECK_THAT(scratch.output("aq-validate a/data.csv b/data.csv --method holdout -o out --html -"),
             ContainsSubstring(">a/data.csv<") && ContainsSubstring(">b/data.csv<") &&
                 ContainsSubstring("Precision-recall") && !ContainsSubstring("Errors by"));
}

TEST_CASE("the largest classes get the colours") {
  const std::vector<std::string> styles = class_styles({1, 1, 5, 5, 5, 5, 5, 5, 5, 5, 5, 9});
  CHECK(styles[1] == "other");
  CHECK(styles[2] == "c0");
  CHECK(styles[11] == "c9");
}

TEST_CASE("the command that the weights page recommends runs") {
  const Scratch scratch;
  CHECK_THAT(scratch.output(R"(set -e; cp iris.csv 'my iris.csv'
    aq weights 'my iris.csv' --method random --rounds 2 --html page.html > /dev/null
    sed -n "s/&apos;/'/g; s|.*<code>\(.*\)</code>.*|\1|p" page.html | sh)"),
             ContainsSubstring("--learn-weights random"));
}

}  // namespace aq
