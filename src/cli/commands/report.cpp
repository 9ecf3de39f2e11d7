#include "aq/report/rules_page.hpp"
#include "aq/rules/rule_file.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

class ReportCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Writes one self-contained HTML page on how a rule set fares on a table: each rule's "
        "coverage, precision and example rows, the confusion matrix, and the attributes that "
        "matter. Two classes get ROC, precision-recall and gains curves; a weighted model, plots "
        "of "
        "how risk changes with each attribute; a scorecard, a card to print.",
        {{"Look at a rule set", "aq report table.csv --rules rules.txt -o report.html"},
         {"See how rules hold up on rows that they were not learnt from",
          "aq-induce train.csv --mode compact | aq report test.csv --rows new -o report.html"}}};
  }

  void define(Options& options) override {
    options.value("TABLE", "TABLE", table_, "Rows with their decisions").required().input();
    options.value("--rules", "FILE", rules_, "The rule file, ours or LERS's").input();
    options
        .choice("--rows", "KIND", training_, Choices<bool>{{"training", true}, {"new", false}},
                "Whether the rules were learnt from these rows")
        .defaults_to("training if the table gives back the rules' counts, else unknown");
    options
        .value("--examples", "N", audit_.examples,
               "Show N rows that each rule gets right and N that it gets wrong; 0 keeps all rows "
               "out of the page")
        .at_most(100);
    options.value("--id", "COLUMN", id_, "Name the example rows by this column")
        .defaults_to("by number")
        .only("with example rows", [this] { return audit_.examples > 0; });
    define_output(options, output_);
    define_case_options(options, read_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    const RuleSet rules = read_rules(rules_, monitor);
    CaseReader reader(table_, rules.schema, read_, monitor);
    if (id_) audit_.id_column = reader.column_named(*id_, "--id");
    const Audit audit = audit_rules(rules, reader, audit_, monitor);
    if (!training_) {
      monitor.note(is_training_table(rules, audit)
                       ? "the rules' counts fit the table, so its rows are reported as training "
                         "rows; --rows new overrides that"
                       : "the page says that its rows may include training rows; if they do not, "
                         "add --rows new");
    }
    output.write(rules_page(rules, audit, {table_, rules_, id_.value_or("row"), training_}));
    output.commit();
  }

 private:
  std::string table_;
  std::string rules_ = "-";
  std::optional<bool> training_;
  std::optional<std::string> id_;
  AuditOptions audit_;
  ReadOptions read_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_report() { return std::make_unique<ReportCommand>(); }

}  // namespace aq::cli
