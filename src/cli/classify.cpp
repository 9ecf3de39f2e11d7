#include <utility>

#include "aq/core/error.hpp"
#include "aq/report/explain.hpp"
#include "aq/report/lers_summary.hpp"
#include "aq/report/text_table.hpp"
#include "aq/rules/binding.hpp"
#include "aq/rules/rule_file.hpp"
#include "cli/command.hpp"
#include "cli/predictions.hpp"
#include "cli/table_options.hpp"
#include "cli/voting_options.hpp"

namespace aq::cli {
namespace {

/// The cells that the rules look at, and the decision.
std::string row_values(const CaseReader& reader, std::size_t row) {
  TextRows lines;
  const auto add = [&](std::size_t column, Cell cell, std::string remark) {
    if (cell.is_missing()) remark = "(missing)";
    lines.push_back({"", reader.names()[column], std::string(reader.text(row, column)), remark});
  };
  for (std::size_t attribute = 0; attribute < reader.cases().attribute_count(); ++attribute) {
    const Cell cell = reader.cases().at(attribute, row);
    const bool is_unseen = cell == Cell::of_value(Cell::unseen);
    if (const auto column = reader.column_of(attribute)) {
      add(*column, cell, is_unseen ? "(not among the rules' values)" : "");
    }
  }
  if (const auto column = reader.decision_column()) add(*column, reader.actual()[row], "(actual)");
  return text_table(lines, "l");
}

class Classify final : public Command {
 public:
  Manual manual() const override {
    return {
        "Classifies the rows of TABLE by a rule file, ours or one of LERS, and writes CSV with "
        "the columns row, predicted, confidence, match and rules. Columns are matched by name. "
        "If the table has the decision, an actual column follows and the error rate goes to "
        "standard error.",
        {{"Learn rules and apply them", "aq-induce train.csv | lers-classify new.csv"},
         {"Name rows by a column", "lers-classify new.csv --rules rules.txt --id customer"},
         {"See why row 7 got its class", "lers-classify new.csv --rules rules.txt --explain 7"},
         {"Let three rule sets vote",
          "lers-classify new.csv --rules a.txt --rules b.txt --rules c.rul"},
         {"Check LERS rules on LERS data", "lers-classify iris.d --rules iris.rul --summary"}}};
  }

  void define(Options& options) override {
    options.value("TABLE", "TABLE", table_, "The rows to classify").required().input();
    options.value("--rules", "FILE", rule_files_, "The rule file; several vote, each with one vote")
        .defaults_to("-")
        .input();
    options.only({"without --explain and --summary", [this] { return !explain_ && !summary_; }},
                 [&] { predictions_.define(options); });
    options
        .value("--explain", "ROW", explain_,
               "Show this row's values, the rules that fired and the support arithmetic instead")
        .at_least(1);
    options
        .flag(
            "--summary", summary_,
            "Count right, wrong and unclassified cases by concept instead, as LERS's checker does")
        .only("without --explain", [this] { return !explain_; });
    define_output(options, output_);
    voting_.define(options);
    define_case_options(options, read_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    if (rule_files_.empty()) rule_files_.emplace_back("-");
    std::vector<RuleSet> sets;
    for (const std::string& path : rule_files_) {
      RuleSet& rules = sets.emplace_back(read_rules(path, monitor));
      override_voting(rules, voting_.over(rules.voting));
    }
    const Schema schema = common_schema(sets);
    CaseReader reader(table_, schema, read_, reading_monitor(sets.front(), monitor));
    const RuleClassifier classifier(std::move(sets), schema);
    if (!explain_ && !summary_) {
      return write_rule_predictions(reader, classifier, predictions_, output, monitor);
    }
    output.write(explain_ ? explanation(reader, classifier, *explain_)
                          : summary(reader, classifier));
    output.commit();
  }

 private:
  std::string explanation(CaseReader& reader, const RuleClassifier& classifier,
                          std::size_t number) const {
    std::size_t rows = 0;
    while (reader.next()) {
      rows = reader.rows_before() + reader.cases().size();
      if (number > rows) continue;
      const std::size_t row = number - 1 - reader.rows_before();
      return aq::format("Row {}\n{}\n{}", number, row_values(reader, row),
                        explain_case(classifier, reader.cases(), row, rule_files_));
    }
    throw UsageError(
        aq::format("--explain must be at most {}, the table's last row, not {}", rows, number));
  }

  std::string summary(CaseReader& reader, const RuleClassifier& classifier) const {
    if (!reader.decision_column()) {
      throw DataError(aq::format(
          "--summary needs the decision, and {} has no column {}: name it with --decision",
          printable(table_), cited(classifier.decision().name)));
    }
    LersSummary counts(classifier);
    while (reader.next()) {
      counts.add(classifier.judge(reader.cases(), 0, reader.cases().size()), reader.actual());
    }
    return counts.text();
  }

  std::string table_;
  std::vector<std::string> rule_files_;
  PredictionOptions predictions_;
  std::optional<std::size_t> explain_;
  bool summary_ = false;
  std::string output_;
  VotingArguments voting_;
  ReadOptions read_;
};

}  // namespace

std::unique_ptr<Command> make_classify() { return std::make_unique<Classify>(); }

}  // namespace aq::cli
