#include "aq/report/preparation_report.hpp"

#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/report/text_table.hpp"
#include "aq/table/csv_writer.hpp"
#include "report/phrases.hpp"

namespace aq {
namespace {

constexpr std::size_t most_classes_named = 20;

std::vector<std::string> compression_row(std::string name, std::size_t rows, std::size_t kept) {
  const double removed = 1 - static_cast<double>(kept) / static_cast<double>(rows);
  return {std::move(name), std::to_string(rows), std::to_string(kept),
          aq::format("{:.1f}%", 100 * removed)};
}

}  // namespace

void report_editing(const Table& table, const Representatives& edited, const Monitor& monitor) {
  const std::vector<std::string>& classes = table.schema().decision.values;
  const std::vector<std::size_t> before = table.class_sizes(table.all_rows());
  const std::vector<std::size_t> after = edited.table.class_sizes(edited.rows);
  TextRows lines{{"class", "rows", "kept", "compression"}};
  std::vector<std::string> lost;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    if (before[c] == 0) continue;
    lines.push_back(compression_row(classes[c], before[c], after[c]));
    if (after[c] == 0) lost.push_back(cited(classes[c]));
  }
  lines.push_back(compression_row("all", table.row_count(), edited.rows.size()));
  std::string summary = text_table(lines, "lr");
  summary.pop_back();
  monitor.note(aq::format("kept {} of {}\n{}", edited.rows.size(),
                          counted(table.row_count(), "row"), summary));

  const std::size_t relabelled = std::ranges::count_if(
      edited.rows, [&](Row row) { return edited.table.class_of(row) != table.class_of(row); });
  if (relabelled > 0) {
    monitor.note(aq::format("{} took the majority class of the cluster",
                            counted(relabelled, "representative")));
  }
  if (lost.empty()) return;
  monitor.warn(aq::format("{} lost, with no row left: {}", counted(lost.size(), "class", "classes"),
                          first_few(lost, most_classes_named)));
}

std::string decomposition_summary(const Table& table, const Decomposition& decomposition) {
  const std::vector<std::string>& names = table.schema().decision.values;
  std::vector<std::size_t> subclasses(names.size());
  for (const Code whole : decomposition.class_of) ++subclasses[whole];
  std::vector<std::string> parts(names.size());
  for (Code code = 0; code < names.size(); ++code) {
    parts[code] = aq::format("{} ({})", printable(names[code]), subclasses[code]);
  }
  return aq::format("{} in {}: {}", counted(names.size(), "class", "classes"),
                    counted(decomposition.class_of.size(), "subclass", "subclasses"),
                    first_few(parts, most_classes_named));
}

std::string weights_summary(const LearntWeights& learnt, Evaluator evaluator) {
  const std::size_t rounds = learnt.rounds.size() - 1;
  const std::string source =
      learnt.chosen_round > 0
          ? aq::format("round {} of {}", learnt.chosen_round, rounds)
          : aq::format("no gain in {}, so the weights are unchanged", counted(rounds, "round"));
  return aq::format("{}: {:.4f} before, {:.4f} after ({})", score_name(evaluator),
                    learnt.score_before, learnt.score_after, source);
}

std::string weight_rounds_csv(const Schema& schema, const LearntWeights& learnt) {
  std::vector<std::string> header{"round", "score"};
  for (const Attribute& attribute : schema.attributes) header.push_back(attribute.name);
  std::string text;
  append_csv_row(text, header);
  for (std::size_t round = 0; round < learnt.rounds.size(); ++round) {
    text += aq::format("{},{}", round, learnt.rounds[round].score);
    for (const double weight : learnt.rounds[round].weights) text += aq::format(",{}", weight);
    text += '\n';
  }
  return text;
}

}  // namespace aq
