#include <cmath>
#include <iostream>
#include <sstream>
#include <string>

#include "aq/classify/rule_classifier.hpp"
#include "aq/table/case_reader.hpp"
#include "aq/table/frame.hpp"
#include "aq/table/read.hpp"
#include "aq/validate/validation.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq::test {
namespace {

/// The body is the first example in docs/library.md.
void validate_and_classify(const std::string& train_path, const std::string& new_path,
                           std::ostream& out) {
  aq::Monitor monitor;
  monitor.on_note = [](std::string_view text) { std::clog << text << '\n'; };
  const aq::Table table = aq::read_table(train_path, {}, monitor);

  // Estimate the error rate of compact rules.
  aq::Pipeline pipeline;
  pipeline.rules.mode = aq::Mode::compact;
  const aq::Validation validation = aq::validate(table, aq::draw_plan(table, {}), pipeline);
  out << validation.scorecard.error_rate() << '\n';

  // Learn them from all the rows, and stream new rows through them.
  const aq::RuleSet rules = aq::induce_rules(table, table.all_rows(), pipeline.rules);
  const aq::RuleClassifier classifier(rules, rules.schema);
  for (aq::CaseReader reader(new_path, rules.schema); reader.next();) {
    for (const aq::Prediction& prediction : classifier.classify(reader.cases())) {
      out << classifier.decision().values[prediction.decision] << '\n';
    }
  }
}

TEST_CASE("the library's example gives what the programs do") {
  const Scratch scratch;
  std::stringstream out;
  validate_and_classify(scratch.path("vote.csv"), scratch.path("vote.csv"), out);

  std::string error_rate;
  std::getline(out, error_rate);
  const std::string printed =
      scratch.output("aq-validate vote.csv --mode compact --print error-rate");
  CHECK(std::stod(error_rate) == Approx(std::stod(printed)).margin(1e-4));
  CHECK(out.str().substr(error_rate.size() + 1) ==
        scratch.output("aq-induce vote.csv --mode compact | lers-classify vote.csv | "
                       "tail -n +2 | cut -d, -f2"));
}

TEST_CASE("the library's example of columns in memory makes a table and cases") {
  const std::vector<double> ages = {34, 61, NAN, 47};  // NaN is missing.
  const std::vector<std::string_view> risks = {"low", "high", "low", "high"};
  const std::vector<aq::FrameColumn> frame = {{"age", aq::FrameColumn::Numbers{ages}},
                                              {"risk", aq::FrameColumn::Texts{risks}}};
  const aq::Table table = aq::make_table(frame);
  const aq::Cases cases = aq::CaseCoder(table.schema()).code(frame);
  CHECK(table.class_count() == 2);
  CHECK(table.column(0).has_missing());
  CHECK(cases.size() == 4);
}

}  // namespace
}  // namespace aq::test
