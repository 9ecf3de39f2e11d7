#include "aq/report/predictions.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "aq/core/format.hpp"
#include "aq/rules/reasons.hpp"
#include "aq/table/csv_writer.hpp"
#include "report/text/line_buffer.hpp"

namespace aq {
namespace {

std::string csv_cell(std::string_view text) {
  std::string cell;
  append_csv_cell(cell, text);
  return cell;
}

std::uint32_t in_parts(double share, double parts) {
  return static_cast<std::uint32_t>(std::clamp(share, 0.0, 1.0) * 2 * parts + 1) / 2;
}

/// Rounds to millionths. Where those would not sum to 1, the ones that rounding moved most give
/// way.
void round_to_sum(std::span<const double> probabilities, std::vector<std::uint32_t>& rounded) {
  constexpr long million = 1'000'000;
  rounded.resize(probabilities.size());
  long excess = -million;
  for (std::size_t i = 0; i < rounded.size(); ++i) {
    excess += rounded[i] = in_parts(probabilities[i], million);
  }
  if (std::abs(excess) > std::ssize(rounded)) return;
  for (const int way = excess > 0 ? 1 : -1; excess != 0; excess -= way) {
    const auto moved = [&](std::size_t i) {
      return way * (rounded[i] - probabilities[i] * million);
    };
    rounded[std::ranges::max(std::views::iota(0UZ, rounded.size()), {}, moved)] -= way;
  }
}

/// The `rules` and `reason` cells: `R3`, or `2:R3` where there are several sets.
class RuleCells {
 public:
  RuleCells(const std::vector<Voter>& voters, std::size_t reasons)
      : reason_count_(reasons), labels_(voters.size()), reasons_(voters.size()) {
    for (std::size_t set = 0; set < voters.size(); ++set) {
      const RuleSet& rules = voters[set].rules();
      const std::string prefix = voters.size() > 1 ? aq::format("{}:", set + 1) : "";
      for (std::size_t i = 0; i < rules.rules.size(); ++i) {
        Label& label = labels_[set].emplace_back();
        label.size = (prefix + rules.label(i) + " ").copy(label.text.data(), label.text.size());
        if (reasons == 0) continue;
        const std::string text = prefix + reason_text(rules, i);
        reasons_[set].push_back(
            {csv_cell(text), csv_cell(text + std::string(partial_reason_mark))});
      }
    }
  }

  void add_rules(const Verdicts& verdicts, std::size_t row, LineBuffer& out) const {
    out.add_cell(match_name(verdicts.matches[row]));
    const std::span<const FiredRule> fired = verdicts.fired(row);
    if (fired.empty()) return out.add_cell({});
    char* next = out.room(fired.size() * sizeof(Label));
    for (const FiredRule& rule : fired) {
      const Label& label = labels_[rule.set][rule.rule];
      std::memcpy(next, &label, sizeof label);
      next += label.size;
    }
    next[-1] = ',';
    out.keep(next);
  }

  void add_reasons(const Verdicts& verdicts, std::size_t row, LineBuffer& out) const {
    const std::span<const Reason> reasons = verdicts.reasons_for(row);
    for (const auto& [fired, is_partial, effect] : reasons) {
      out.add_cell(reasons_[fired.set][fired.rule][is_partial ? 1 : 0]);
    }
    for (std::size_t i = reasons.size(); i < reason_count_; ++i) out.add_cell({});
  }

 private:
  /// Of one size, so that each of an ensemble's hundreds of labels a row is a single copy.
  struct Label {
    std::array<char, 23> text{};
    std::uint8_t size = 0;
  };

  std::size_t reason_count_;
  std::vector<std::vector<Label>> labels_;
  /// By set and rule: as matched completely, and in part.
  std::vector<std::vector<std::array<std::string, 2>>> reasons_;
};

class PredictionTable {
 public:
  /// `rules` is null for other models.
  PredictionTable(const CaseReader& reader, const Attribute& decision,
                  const PredictionOptions& options, const RuleCells* rules)
      : reader_(reader),
        decision_(decision),
        options_(options),
        rules_(rules),
        actual_column_(reader.decision_column()) {
    for (const std::string& name : decision.values) predicted_cells_.push_back(csv_cell(name));
    for (const std::string& name : reader.schema().decision.values) {
      actual_cells_.push_back(csv_cell(name));
    }
    const std::size_t width = reader.names().size();
    if (options.id) {
      const std::size_t id = reader.column_named(*options.id, "--id");
      kept_ = {{id, id + 1}};
      if (options.append) kept_.insert(kept_.end(), {{0, id}, {id + 1, width}});
    } else if (options.append) {
      kept_ = {{0, width}};
    }
  }

  /// Writes the header, and returns what writes the rest.
  VerdictSink begin(const TextWriter& write, const Monitor& monitor) const {
    write(header(monitor));
    return {[this](std::size_t first, const Verdicts& verdicts) { return lines(first, verdicts); },
            write, options_.append};
  }

 private:
  struct Columns {
    std::size_t first;
    std::size_t end;
  };

  std::vector<std::string> added_names() const {
    std::vector<std::string> names = {"predicted", "confidence"};
    if (rules_ != nullptr) names.insert(names.end(), {"match", "rules"});
    if (actual_column_) names.emplace_back("actual");
    if (options_.probabilities) {
      for (const std::string& name : decision_.values) names.push_back("p_" + name);
    }
    for (std::size_t i = 1; rules_ != nullptr && i <= options_.reasons; ++i) {
      names.push_back(aq::format("reason_{}", i));
    }
    return names;
  }

  std::string header(const Monitor& monitor) const {
    std::vector<std::string> names;
    for (const auto [first, end] : kept_) {
      names.append_range(std::span(reader_.names()).subspan(first, end - first));
    }
    if (kept_.empty()) names.emplace_back("row");
    for (const std::string& wanted : added_names()) {
      std::string name = wanted;
      for (int copy = 2; std::ranges::contains(names, name); ++copy) {
        name = aq::format("{}_{}", wanted, copy);
      }
      if (name != wanted) {
        monitor.warn(aq::format("the table has a column {}, so the new one is {}", cited(wanted),
                                cited(name)));
      }
      names.push_back(name);
    }
    std::string line;
    append_csv_row(line, names);
    return line;
  }

  std::string lines(std::size_t first, const Verdicts& verdicts) const {
    constexpr std::size_t sample_lines = 16;
    LineBuffer out;
    std::string typed;
    std::vector<std::uint32_t> millionths;
    for (std::size_t i = 0; i < verdicts.predictions.size(); ++i) {
      const std::size_t row = first + i;
      const auto add_as_typed = [&](Columns columns) {
        typed.clear();
        reader_.append_csv(typed, row, columns.first, columns.end);
        out.add_cells(typed);
      };
      if (kept_.empty()) out.add_number(reader_.rows_before() + row + 1);
      std::ranges::for_each(kept_, add_as_typed);
      out.add_cell(predicted_cells_[verdicts.predictions[i].decision]);
      out.add_share<3>(in_parts(verdicts.predictions[i].confidence, 1000));
      if (rules_ != nullptr) rules_->add_rules(verdicts, i, out);
      if (actual_column_) {
        const Cell actual = reader_.actual()[row];
        if (actual == Cell::of_value(Cell::unseen)) {
          add_as_typed({*actual_column_, *actual_column_ + 1});
        } else {
          out.add_cell(actual.is_missing() ? std::string_view() : actual_cells_[actual.value()]);
        }
      }
      if (options_.probabilities) {
        round_to_sum(verdicts.of(i), millionths);
        millionths.resize(predicted_cells_.size());
        for (const std::uint32_t count : millionths) out.add_share<6>(count);
      }
      if (rules_ != nullptr) rules_->add_reasons(verdicts, i, out);
      out.end_line();
      if (i + 1 == sample_lines) out.expect_in_all(verdicts.predictions.size() / sample_lines);
    }
    return out.take();
  }

  const CaseReader& reader_;
  const Attribute& decision_;
  const PredictionOptions& options_;
  const RuleCells* rules_;
  std::optional<std::size_t> actual_column_;
  std::vector<std::string> predicted_cells_;
  std::vector<std::string> actual_cells_;
  std::vector<Columns> kept_;
};

}  // namespace

std::string error_rate_text(ErrorCount errors) {
  return aq::format("error rate {:.4f} ({} of {})",
                    static_cast<double>(errors.wrong) / static_cast<double>(errors.rows),
                    errors.wrong, counted(errors.rows, "row"));
}

ErrorCount write_predictions(CaseReader& reader, const Classifier& classifier,
                             const Attribute& decision, const PredictionOptions& options,
                             const TextWriter& write, const Monitor& monitor, DriftWatch drift) {
  const PredictionTable table(reader, decision, options, nullptr);
  return score_rows(reader, classifier, decision, options.probabilities, std::move(drift),
                    table.begin(write, monitor), monitor);
}

ErrorCount write_rule_predictions(CaseReader& reader, const RuleClassifier& classifier,
                                  const PredictionOptions& options, const TextWriter& write,
                                  const Monitor& monitor) {
  const RuleCells cells(classifier.voters(), options.reasons);
  const PredictionTable table(reader, classifier.decision(), options, &cells);
  const Grounds wanted{.probabilities = options.probabilities, .reasons = options.reasons};
  return score_rows(reader, classifier, wanted, table.begin(write, monitor), monitor);
}

}  // namespace aq
