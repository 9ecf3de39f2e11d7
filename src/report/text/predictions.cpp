#include "aq/report/predictions.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/rules/binding.hpp"
#include "aq/table/csv_writer.hpp"

namespace aq {
namespace {

constexpr std::size_t rows_per_task = 4 * RowBits::capacity;
/// With fewer conditions, classifying a batch takes little longer than starting a thread.
constexpr std::size_t conditions_worth_threads = 500;

/// The lines of a run of rows, and their score.
struct Lines {
  std::string text;
  ErrorCount errors;
};

void append_number(std::string& out, std::size_t number) {
  std::array<char, 20> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

/// Three decimals.
void append_confidence(std::string& out, double confidence) {
  const auto thousandths = static_cast<unsigned>(std::clamp(confidence, 0.0, 1.0) * 2000 + 1) / 2;
  const auto digit = [&](unsigned place) {
    return static_cast<char>('0' + thousandths / place % 10);
  };
  const std::array text = {digit(1000), '.', digit(100), digit(10), digit(1)};
  out.append(text.data(), text.size());
}

/// The columns that every learner's predictions have.
class PredictionTable {
 public:
  PredictionTable(const CaseReader& reader, const Attribute& decision,
                  const PredictionOptions& options)
      : reader_(reader),
        actual_column_(reader.decision_column()),
        right_(right_classes(decision, reader.schema().decision)),
        rest_(rest_class(decision).value_or(Cell::unseen)),
        predicted_cells_(csv_cells(decision.values)),
        actual_cells_(csv_cells(reader.schema().decision.values)) {
    if (options.id) kept_.push_back(reader.column_named(*options.id, "--id"));
    for (std::size_t column = 0; options.append && column < reader.names().size(); ++column) {
      if (!options.id || column != kept_[0]) kept_.push_back(column);
    }
  }

  /// `added` are the names of the columns after the kept ones.
  std::string header(std::vector<std::string> added, const Monitor& monitor) const {
    std::vector<std::string> names;
    names.reserve(kept_.size());
    for (const std::size_t column : kept_) names.push_back(reader_.names()[column]);
    if (kept_.empty()) names.emplace_back("row");
    if (actual_column_) added.emplace_back("actual");
    for (const std::string& wanted : added) {
      std::string name = wanted;
      for (int copy = 2; std::ranges::count(names, name) > 0; ++copy) {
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

  /// Writes a row of the reader's batch up to its confidence.
  void begin_line(std::size_t row, const Prediction& prediction, std::string& out) const {
    if (kept_.empty()) {
      append_number(out, reader_.rows_before() + row + 1);
      out += ',';
    }
    for (const std::size_t column : kept_) {
      append_csv_cell(out, reader_.text(row, column));
      out += ',';
    }
    out += predicted_cells_[prediction.decision];
    out += ',';
    append_confidence(out, prediction.confidence);
  }

  void end_line(std::size_t row, const Prediction& prediction, Lines& lines) const {
    if (actual_column_) lines.text += ',';
    if (actual_column_ && !reader_.actual()[row].is_missing()) {
      const Code actual = reader_.actual()[row].value();
      if (actual == Cell::unseen) {
        append_csv_cell(lines.text, reader_.text(row, *actual_column_));
      } else {
        lines.text += actual_cells_[actual];
      }
      ++lines.errors.rows;
      lines.errors.wrong += static_cast<std::size_t>(
          prediction.decision != (actual == Cell::unseen ? rest_ : right_[actual]));
    }
    lines.text += '\n';
  }

 private:
  static std::vector<std::string> csv_cells(const std::vector<std::string>& names) {
    std::vector<std::string> cells(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) append_csv_cell(cells[i], names[i]);
    return cells;
  }

  const CaseReader& reader_;
  std::optional<std::size_t> actual_column_;
  std::vector<Code> right_;
  Code rest_;
  std::vector<std::string> predicted_cells_;
  std::vector<std::string> actual_cells_;
  std::vector<std::size_t> kept_;
};

/// Writes what `lines_of_batch` makes of each batch.
ErrorCount stream(CaseReader& reader, const std::function<std::vector<Lines>()>& lines_of_batch,
                  const TextWriter& write) {
  ErrorCount total;
  while (reader.next()) {
    for (const Lines& lines : lines_of_batch()) {
      write(lines.text);
      total.rows += lines.errors.rows;
      total.wrong += lines.errors.wrong;
    }
  }
  return total;
}

/// Writes the `rules` column: `R3 R7`, or `1:R3 2:R7` where there are several sets.
class RuleLabels {
 public:
  explicit RuleLabels(const std::vector<Voter>& voters) : labels_(voters.size()) {
    for (std::size_t set = 0; set < voters.size(); ++set) {
      const RuleSet& rules = voters[set].rules();
      const std::string prefix = voters.size() > 1 ? aq::format("{}:", set + 1) : "";
      for (std::size_t i = 0; i < rules.rules.size(); ++i) {
        Label& label = labels_[set].emplace_back();
        label.size = (prefix + rules.label(i) + " ").copy(label.text.data(), label.text.size());
      }
    }
  }

  void append(std::span<const FiredRule> fired, std::string& out) const {
    if (fired.empty()) return;
    const std::size_t start = out.size();
    out.resize(start + fired.size() * sizeof(Label));
    char* next = out.data() + start;
    for (const FiredRule& rule : fired) {
      const Label& label = labels_[rule.set][rule.rule];
      std::memcpy(next, &label, sizeof label);
      next += label.size;
    }
    out.resize(next - 1 - out.data());
  }

 private:
  /// Of one size, so that each of an ensemble's dozens of labels a row is a single copy.
  struct Label {
    std::array<char, 23> text{};
    std::uint8_t size = 0;
  };

  std::vector<std::vector<Label>> labels_;
};

}  // namespace

std::string error_rate_text(ErrorCount errors) {
  return aq::format("error rate {:.4f} ({} of {})",
                    static_cast<double>(errors.wrong) / static_cast<double>(errors.rows),
                    errors.wrong, counted(errors.rows, "row"));
}

ErrorCount write_predictions(CaseReader& reader, const Classifier& classifier,
                             const Attribute& decision, const PredictionOptions& options,
                             const TextWriter& write, const Monitor& monitor) {
  const PredictionTable table(reader, decision, options);
  write(table.header({"predicted", "confidence"}, monitor));
  const auto lines_of_batch = [&] {
    std::vector<Lines> lines(1);
    const std::vector<Prediction> predictions = classifier.classify(reader.cases());
    for (std::size_t row = 0; row < predictions.size(); ++row) {
      table.begin_line(row, predictions[row], lines[0].text);
      table.end_line(row, predictions[row], lines[0]);
    }
    return lines;
  };
  return stream(reader, lines_of_batch, write);
}

ErrorCount write_rule_predictions(CaseReader& reader, const RuleClassifier& classifier,
                                  const PredictionOptions& options, const TextWriter& write,
                                  const Monitor& monitor) {
  const PredictionTable table(reader, classifier.decision(), options);
  write(table.header({"predicted", "confidence", "match", "rules"}, monitor));
  const RuleLabels labels(classifier.voters());
  const auto lines_of_rows = [&](std::size_t first, std::size_t last) {
    Lines lines;
    const Verdicts verdicts = classifier.judge(reader.cases(), first, last);
    for (std::size_t i = 0; i < last - first; ++i) {
      table.begin_line(first + i, verdicts.predictions[i], lines.text);
      lines.text += ',';
      lines.text += match_name(verdicts.matches[i]);
      lines.text += ',';
      labels.append(verdicts.fired(i), lines.text);
      table.end_line(first + i, verdicts.predictions[i], lines);
    }
    return lines;
  };
  const bool in_parallel =
      options.append || classifier.size().conditions >= conditions_worth_threads;
  const auto lines_of_batch = [&] {
    const std::size_t rows = reader.cases().size();
    std::vector<Lines> parts((rows + rows_per_task - 1) / rows_per_task);
    const auto fill = [&](std::size_t task) {
      parts[task] = lines_of_rows(task * rows_per_task, std::min(rows, (task + 1) * rows_per_task));
    };
    parallel_for(parts.size(), fill, in_parallel);
    return parts;
  };
  return stream(reader, lines_of_batch, write);
}

}  // namespace aq
