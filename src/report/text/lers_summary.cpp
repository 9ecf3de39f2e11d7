#include "aq/report/lers_summary.hpp"

#include "aq/classify/scoring.hpp"
#include "aq/core/format.hpp"
#include "aq/report/predictions.hpp"
#include "aq/report/text_table.hpp"

namespace aq {
namespace {

constexpr auto complete = static_cast<std::size_t>(Match::complete);
constexpr auto partial = static_cast<std::size_t>(Match::partial);
constexpr auto unmatched = static_cast<std::size_t>(Match::none);

std::size_t unclassified(const MatchCounts& counts) {
  return counts.right[unmatched] + counts.wrong[unmatched];
}

std::string concept_table(const RuleCheck& outcomes, const std::vector<std::string>& names) {
  TextRows rows = {{"", "", "complete", "complete", "partial", "partial", ""},
                   {"concept", "cases", "right", "wrong", "right", "wrong", "unclassified"}};
  const auto add = [&](const std::string& name, const MatchCounts& counts) {
    rows.push_back({name});
    for (const std::size_t count :
         {counts.cases(), counts.right[complete], counts.wrong[complete], counts.right[partial],
          counts.wrong[partial], unclassified(counts)}) {
      rows.back().push_back(std::to_string(count));
    }
  };
  for (Code code = 0; code < names.size(); ++code) add(names[code], outcomes.by_class[code]);
  const bool shows_unknown = outcomes.counts_unknown && outcomes.unknown_classes.cases() > 0;
  if (shows_unknown) add("(not in the rules)", outcomes.unknown_classes);
  add("all", outcomes.all);
  return text_table(rows, "lr");
}

}  // namespace

std::string lers_summary(const RuleClassifier& classifier, CaseReader& reader,
                         const Monitor& monitor) {
  const RuleCheck outcomes = check_rules(classifier, reader, monitor);
  const MatchCounts& all = outcomes.all;
  const ModelSize size = classifier.size();
  std::string text = aq::format("{}, {}, {}\n\n{}\n", counted(all.cases(), "case"),
                                counted(size.rules, "rule"), counted(size.conditions, "condition"),
                                concept_table(outcomes, classifier.decision().values));
  if (all.cases() > 0) {
    text += aq::format("Wrong or unclassified: {}\n",
                       error_rate_text({all.errors() + all.right[unmatched], all.cases()}));
  }
  if (unclassified(all) > 0) {
    text += aq::format("With OTHERWISE for the unclassified: {}\n",
                       error_rate_text({all.errors(), all.cases()}));
  }
  if (!outcomes.counts_unknown && outcomes.unknown_classes.cases() > 0) {
    text += aq::format("Left out: {} whose class the rules do not know\n",
                       counted(outcomes.unknown_classes.cases(), "row"));
  }
  if (outcomes.without_decision > 0) {
    text +=
        aq::format("Left out: {} without a decision\n", counted(outcomes.without_decision, "row"));
  }
  return text;
}

}  // namespace aq
