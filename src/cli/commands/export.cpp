#include <utility>

#include "aq/export/csv.hpp"
#include "aq/export/json.hpp"
#include "aq/export/sql.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/lers_file.hpp"
#include "aq/rules/rule_file.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/options/prediction_options.hpp"
#include "cli/options/table_options.hpp"
#include "cli/options/voting_options.hpp"

namespace aq::cli {
namespace {

enum class ExportFormat : std::uint8_t { text, sql, json, csv, lers };

class ExportCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Writes a rule file, ours or one of LERS, in another format. The SQL is one SELECT that "
        "returns the table's columns and the class that lers-classify would predict. Where "
        "LERS's format cannot say what the rules say, a warning tells what differs.",
        {{"Score a database table",
          "aq export rules.txt --to sql --dialect postgres --table customers"},
         {"Refresh the counts after editing rules",
          "aq export rules.txt --recount train.csv -o new.txt"},
         {"Hand rules to LERS", "aq export rules.txt --to lers --negation never"},
         {"Read rules from a script", "aq-induce train.csv | aq export --to json"}}};
  }

  void define(Options& options) override {
    options.value("RULES", "RULES", rules_, "The rule file").input();
    options.choice<ExportFormat>("--to", "FORMAT", format_,
                                 {{"text", ExportFormat::text},
                                  {"sql", ExportFormat::sql},
                                  {"json", ExportFormat::json},
                                  {"csv", ExportFormat::csv},
                                  {"lers", ExportFormat::lers}},
                                 "The format to write; text is our rule file");
    options.only({"with --to sql", [this] { return format_ == ExportFormat::sql; }}, [&] {
      options.choice<Dialect>(
          "--dialect", "ENGINE", sql_.dialect,
          {{"sqlite", Dialect::sqlite}, {"postgres", Dialect::postgres}, {"spark", Dialect::spark}},
          "The engine that will run the SQL");
      options.value("--table", "NAME", sql_.table,
                    "The table or view to select from, or SCHEMA.NAME");
      define_probabilities(options, sql_.probabilities);
      define_reasons(options, sql_.reasons);
      options.value("--prefix", "TEXT", sql_.prefix,
                    "Put this before the new columns' names, if the table has them already");
    });
    options
        .choice<Negation>("--negation", "WHEN", negation_,
                          {negation_names.begin(), negation_names.end()},
                          "Restate nominal conditions: in the shorter form, negated, or positive")
        .defaults_to("as they are");
    options
        .value("--recount", "TABLE", recount_,
               "Count the rules and the classes again on this table")
        .input();
    define_output(options, output_);
    voting_.define(options);
    options.only({"with --recount", [this] { return recount_.has_value(); }}, [&] {
      define_case_options(options, read_);
      options.value("--row-weights", "COLUMN", read_.row_weights,
                    "The weights that training had: a row of weight 0 is not counted");
    });
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    // The reader's only warning is of rules without counts.
    RuleSet rules = read_rules(rules_, recount_ ? monitor.silenced() : monitor);
    override_voting(rules, voting_.over(rules.voting));
    if (negation_ && format_ != ExportFormat::lers) {
      const std::vector<Rule> before = rules.rules;
      restate(rules, *negation_);
      if (rules.rules != before) {
        monitor.note("values that the rule file does not list now match differently");
      }
    }
    output.write(format_ == ExportFormat::lers ? lers_text(std::move(rules), monitor)
                                               : text(std::move(rules), monitor));
    output.commit();
  }

 private:
  void count(RuleSet& rules, const Monitor& monitor) const {
    if (!recount_) return;
    CaseReader reader(*recount_, rules.schema, read_, monitor);
    recount(rules, reader);
  }

  std::string text(RuleSet rules, const Monitor& monitor) const {
    count(rules, monitor);
    if (format_ == ExportFormat::sql) return rules_as_sql(rules, sql_);
    if (format_ == ExportFormat::csv) return rules_as_csv(rules);
    return format_ == ExportFormat::json ? rules_as_json(rules) : rule_file_text(rules);
  }

  /// Rules may be split on the way, so they are counted after that.
  std::string lers_text(RuleSet rules, const Monitor& monitor) const {
    std::function<void(RuleSet&)> counter;
    if (recount_) counter = [&](RuleSet& stated) { count(stated, monitor); };
    return lers_file_text(std::move(rules), negation_.value_or(Negation::automatic), monitor,
                          counter);
  }

  std::string rules_ = "-";
  ExportFormat format_ = ExportFormat::text;
  SqlOptions sql_;
  std::optional<Negation> negation_;
  std::optional<std::string> recount_;
  std::string output_;
  VotingArguments voting_;
  ReadOptions read_;
};

}  // namespace

std::unique_ptr<Command> make_export() { return std::make_unique<ExportCommand>(); }

}  // namespace aq::cli
