#include "aq/report/lers_summary.hpp"

#include <array>
#include <numeric>

#include "aq/core/format.hpp"
#include "aq/report/predictions.hpp"
#include "aq/report/text_table.hpp"

namespace aq {
namespace {

constexpr auto complete = static_cast<std::size_t>(Match::complete);
constexpr auto partial = static_cast<std::size_t>(Match::partial);
constexpr auto unmatched = static_cast<std::size_t>(Match::none);

/// Cases by how they were matched.
struct Counts {
  std::array<std::size_t, 3> right{};
  std::array<std::size_t, 3> wrong{};

  void add(Match match, bool is_right) {
    ++(is_right ? right : wrong)[static_cast<std::size_t>(match)];
  }
  std::size_t errors() const { return std::accumulate(wrong.begin(), wrong.end(), std::size_t{0}); }
  std::size_t cases() const { return std::accumulate(right.begin(), right.end(), errors()); }
  std::size_t unclassified() const { return right[unmatched] + wrong[unmatched]; }
};

struct Outcomes {
  std::vector<Counts> by_class;
  Counts unknown_classes;
  Counts all;
  std::size_t without_decision = 0;
};

Outcomes count_outcomes(const RuleClassifier& classifier, CaseReader& reader) {
  Outcomes outcomes{std::vector<Counts>(classifier.decision().values.size())};
  while (reader.next()) {
    const std::span<const Cell> actual = reader.actual();
    const Verdicts verdicts = classifier.judge(reader.cases(), 0, actual.size());
    for (std::size_t row = 0; row < actual.size(); ++row) {
      if (actual[row].is_missing()) {
        ++outcomes.without_decision;
        continue;
      }
      const Code truth = classifier.scored_as(actual[row].value());
      const bool is_right = verdicts.predictions[row].decision == truth;
      Counts& own = truth == Cell::unseen ? outcomes.unknown_classes : outcomes.by_class[truth];
      own.add(verdicts.matches[row], is_right);
      outcomes.all.add(verdicts.matches[row], is_right);
    }
  }
  return outcomes;
}

std::string concept_table(const Outcomes& outcomes, const std::vector<std::string>& names) {
  TextRows rows = {{"", "", "complete", "complete", "partial", "partial", ""},
                   {"concept", "cases", "right", "wrong", "right", "wrong", "unclassified"}};
  const auto add = [&](const std::string& name, const Counts& counts) {
    rows.push_back({name});
    for (const std::size_t count :
         {counts.cases(), counts.right[complete], counts.wrong[complete], counts.right[partial],
          counts.wrong[partial], counts.unclassified()}) {
      rows.back().push_back(std::to_string(count));
    }
  };
  for (Code code = 0; code < names.size(); ++code) add(names[code], outcomes.by_class[code]);
  if (outcomes.unknown_classes.cases() > 0) add("(not in the rules)", outcomes.unknown_classes);
  add("all", outcomes.all);
  return text_table(rows, "lr");
}

}  // namespace

std::string lers_summary(const RuleClassifier& classifier, CaseReader& reader) {
  const Outcomes outcomes = count_outcomes(classifier, reader);
  const Counts& all = outcomes.all;
  const ModelSize size = classifier.size();
  std::string text = aq::format("{}, {}, {}\n\n{}\n", counted(all.cases(), "case"),
                                counted(size.rules, "rule"), counted(size.conditions, "condition"),
                                concept_table(outcomes, classifier.decision().values));
  if (all.cases() > 0) {
    text += aq::format("Wrong or unclassified: {}\n",
                       error_rate_text({all.errors() + all.right[unmatched], all.cases()}));
  }
  if (all.unclassified() > 0) {
    text += aq::format("With OTHERWISE for the unclassified: {}\n",
                       error_rate_text({all.errors(), all.cases()}));
  }
  if (outcomes.without_decision > 0) {
    text +=
        aq::format("Left out: {} without a decision\n", counted(outcomes.without_decision, "row"));
  }
  return text;
}

}  // namespace aq
