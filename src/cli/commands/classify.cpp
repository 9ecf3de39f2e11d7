#include <charconv>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/report/explain.hpp"
#include "aq/report/lers_summary.hpp"
#include "aq/rules/binding.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/table/text.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/options/prediction_options.hpp"
#include "cli/options/table_options.hpp"
#include "cli/options/voting_options.hpp"

namespace aq::cli {
namespace {

class ClassifyCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Classifies the rows of TABLE by a rule file, ours or one of LERS, and writes CSV with "
        "the columns row, predicted, confidence, match and rules. Columns are matched by name. "
        "If the table has the decision, an actual column follows and the error rate goes to "
        "standard error.",
        {{"Learn rules and apply them", "aq-induce train.csv | lers-classify new.csv"},
         {"Name rows by a column", "lers-classify new.csv --rules rules.txt --id customer"},
         {"Rank rows by risk, with the three main reasons",
          "lers-classify new.csv --rules rules.txt --probabilities --reasons 3"},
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
    options.only({"without --summary", [this] { return !summary_; }},
                 [&] { define_id(options, predictions_); });
    options.only({"without --explain and --summary", [this] { return !explain_ && !summary_; }},
                 [&] {
                   define_prediction_options(options, predictions_);
                   define_reasons(options, predictions_.reasons);
                 });
    options.value("--explain", "ROW", explain_,
                  "Show instead why this row, given by its number or its --id, gets its class, and "
                  "the smallest change that would give another");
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
    CaseReader reader(table_, schema, read_, monitor);
    const RuleClassifier classifier(std::move(sets), schema);
    ErrorCount errors;
    if (explain_) {
      output.write(predictions_.id ? explain_by_id(reader, classifier, *explain_, monitor)
                                   : explain_by_number(reader, classifier, *explain_));
    } else if (summary_) {
      output.write(summary(reader, classifier, monitor));
    } else {
      const auto write = [&](std::string_view text) { output.write(text); };
      errors = write_rule_predictions(reader, classifier, predictions_, write, monitor);
    }
    output.commit();
    print_error_rate(errors, monitor);
  }

 private:
  std::string explain_by_id(CaseReader& reader, const RuleClassifier& classifier,
                            const std::string& id, const Monitor& monitor) const {
    const std::size_t column = reader.column_named(predictions_.id.value_or(""), "--id");
    std::string text;
    std::size_t found = 0;
    while (reader.next()) {
      for (std::size_t row = 0; row < reader.cases().size(); ++row) {
        if (reader.text(row, column) != trimmed(id) || ++found > 1) continue;
        text = explain_row(classifier, reader, row, rule_files_, column);
      }
    }
    const std::string name = cited(reader.names()[column]);
    if (found == 0) {
      throw OptionError("--explain",
                        aq::format("names {}, which no row has as its {}", cited(id), name));
    }
    if (found > 1) {
      monitor.warn(
          aq::format("{} rows have {} as their {}: this is the first", found, cited(id), name));
    }
    return text;
  }

  std::string explain_by_number(CaseReader& reader, const RuleClassifier& classifier,
                                const std::string& text) const {
    std::size_t number = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number).ptr != end || number == 0) {
      throw OptionError("--explain", aq::format("must be a row's number, from 1, not {}: to find a "
                                                "row by its ID, name that column with --id",
                                                cited(text)));
    }
    std::size_t rows = 0;
    while (reader.next()) {
      rows = reader.rows_before() + reader.cases().size();
      if (number > rows) continue;
      return explain_row(classifier, reader, number - 1 - reader.rows_before(), rule_files_);
    }
    throw OptionError("--explain",
                      aq::format("must be at most {}, the table's last row, not {}", rows, number));
  }

  std::string summary(CaseReader& reader, const RuleClassifier& classifier,
                      const Monitor& monitor) const {
    if (!reader.decision_column()) {
      throw DataError(aq::format(
          "--summary needs the decision, and the table has no column {}: name it with --decision",
          cited(classifier.decision().name)));
    }
    return lers_summary(classifier, reader, monitor);
  }

  std::string table_;
  std::vector<std::string> rule_files_;
  PredictionOptions predictions_;
  std::optional<std::string> explain_;
  bool summary_ = false;
  std::string output_;
  VotingArguments voting_;
  ReadOptions read_;
};

}  // namespace

std::unique_ptr<Command> make_classify() { return std::make_unique<ClassifyCommand>(); }

}  // namespace aq::cli
