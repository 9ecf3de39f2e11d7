#include "aq/report/lers_summary.hpp"

#include <algorithm>
#include <numeric>

#include "aq/core/format.hpp"
#include "aq/report/text_table.hpp"

namespace aq {
namespace {

constexpr auto complete = static_cast<std::size_t>(Match::complete);
constexpr auto partial = static_cast<std::size_t>(Match::partial);
constexpr auto unmatched = static_cast<std::size_t>(Match::none);

std::size_t sum(const std::array<std::size_t, 3>& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

}  // namespace

LersSummary::LersSummary(const RuleClassifier& classifier)
    : classifier_(classifier), counts_(classifier.decision().values.size() + 2) {}

void LersSummary::add(const Verdicts& verdicts, std::span<const Cell> actual) {
  for (std::size_t row = 0; row < actual.size(); ++row) {
    if (actual[row].is_missing()) {
      ++unscored_;
      continue;
    }
    const Code truth = classifier_.scored_as(actual[row].value());
    const bool is_right = verdicts.predictions[row].decision == truth;
    for (Counts* counts :
         {&counts_[std::min<std::size_t>(truth, counts_.size() - 2)], &counts_.back()}) {
      ++(is_right ? counts->right : counts->wrong)[static_cast<std::size_t>(verdicts.matches[row])];
    }
  }
}

std::string LersSummary::text() const {
  TextRows rows = {{"", "", "complete", "complete", "partial", "partial", ""},
                   {"concept", "cases", "right", "wrong", "right", "wrong", "unclassified"}};
  std::vector<std::string> names = classifier_.decision().values;
  names.insert(names.end(), {"(not in the rules)", "all"});
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto& [right, wrong] = counts_[i];
    const std::size_t cases = sum(right) + sum(wrong);
    if (cases == 0 && i + 2 == names.size()) continue;
    rows.push_back({names[i]});
    for (const std::size_t count : {cases, right[complete], wrong[complete], right[partial],
                                    wrong[partial], right[unmatched] + wrong[unmatched]}) {
      rows.back().push_back(std::to_string(count));
    }
  }

  const auto& [right, wrong] = counts_.back();
  const std::size_t cases = sum(right) + sum(wrong);
  const ModelSize size = classifier_.size();
  std::string text =
      aq::format("{}, {}, {}\n\n{}\n", counted(cases, "case"), counted(size.rules, "rule"),
                 counted(size.conditions, "condition"), text_table(rows, "lr"));
  if (cases > 0) {
    text +=
        "Wrong or unclassified: " + error_rate_text(sum(wrong) + right[unmatched], cases) + "\n";
  }
  if (right[unmatched] + wrong[unmatched] > 0) {
    text += "With OTHERWISE for the unclassified: " + error_rate_text(sum(wrong), cases) + "\n";
  }
  if (unscored_ > 0) text += "Left out: " + counted(unscored_, "row") + " without a decision\n";
  return text;
}

std::string error_rate_text(std::size_t wrong, std::size_t rows) {
  return aq::format("error rate {:.4f} ({} of {})",
                    static_cast<double>(wrong) / static_cast<double>(rows), wrong,
                    counted(rows, "row"));
}

}  // namespace aq
