#include "aq/validate/runs.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ranges>
#include <tuple>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/case_reader.hpp"
#include "aq/table/csv_writer.hpp"
#include "table/text/numbers.hpp"

namespace aq {
namespace {

namespace field {
/// A file may lack those from `prototypes` on.
enum Field : std::uint8_t {
  table,
  label,
  split,
  repeat,
  fold,
  train_rows,
  test_rows,
  errors,
  rules,
  conditions,
  fit_seconds,
  prototypes,
  folds,
  values,
  design_effect,
  count
};
constexpr std::array<std::string_view, count> names = {
    "table",       "label",      "split",  "repeat", "fold",
    "train_rows",  "test_rows",  "errors", "rules",  "conditions",
    "fit_seconds", "prototypes", "folds",  "values", "design_effect"};
}  // namespace field

/// Those with a column of their own, after the fields; a file may lack any.
constexpr auto fold_figures = std::span(figure_names).subspan<1>();

class ResultFile {
 public:
  explicit ResultFile(const std::string& path)
      : name_(path == "-" ? "standard input" : printable(path)),
        reader_(path, Schema{}, {.skip = 0}) {
    for (const FigureName& name : fold_figures) figure_columns_.push_back(column_of(name.key));
    for (std::size_t i = 0; i < field::count; ++i) {
      columns_[i] = column_of(field::names[i]);
      if (columns_[i] || i >= field::prototypes) continue;
      throw DataError(aq::format("{} has no column {}: give the output of aq-validate --format csv",
                                 name_, cited(field::names[i])));
    }
  }

  std::vector<Run> read() {
    std::vector<Run> runs;
    while (reader_.next()) {
      for (row_ = 0; row_ < reader_.cases().size(); ++row_) {
        if (text(field::errors) == field::names[field::errors]) continue;  // Another header.
        auto run = std::ranges::find(runs, text(field::label), &Run::name);
        if (run == runs.end()) run = runs.insert(run, {std::string(text(field::label))});
        run->tables[std::string(text(field::table))].push_back(fold());
      }
    }
    if (runs.empty()) throw DataError(aq::format("{} has only headers, no folds", name_));
    return runs;
  }

 private:
  std::optional<std::size_t> column_of(std::string_view name) const {
    const auto found = std::ranges::find(reader_.names(), name);
    if (found == reader_.names().end()) return std::nullopt;
    return found - reader_.names().begin();
  }

  FoldResult fold() const {
    const auto amount = [this](field::Field which) { return real(*columns_[which]); };
    FoldResult result{std::string(text(field::split)),
                      number(field::folds),
                      number(field::repeat),
                      number<Fold>(field::fold),
                      amount(field::train_rows),
                      amount(field::test_rows),
                      amount(field::errors),
                      {number(field::rules), number(field::conditions), number(field::prototypes),
                       number(field::values)},
                      amount(field::fit_seconds)};
    if (result.train_rows == 0) refuse(columns_[field::train_rows].value(), "above 0");
    if (result.test_rows == 0) refuse(columns_[field::test_rows].value(), "above 0");
    if (result.errors > result.test_rows)
      refuse(columns_[field::errors].value(), "at most test_rows");
    if (columns_[field::design_effect]) result.design_effect = amount(field::design_effect);
    result.figures[Figure::error_rate] = result.error_rate();
    for (const auto& [name, column] : std::views::zip(fold_figures, figure_columns_)) {
      // R writes an empty cell back as NA.
      const std::string_view cell = column ? reader_.text(row_, *column) : "";
      if (!cell.empty() && cell != "NA") result.figures[name.figure] = real(column.value());
    }
    return result;
  }

  std::string_view text(field::Field which) const {
    return columns_[which] ? reader_.text(row_, columns_[which].value()) : "0";
  }

  template <class Number = std::size_t>
  Number number(field::Field which) const {
    const std::string_view cell = text(which);
    Number value{};
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
    if (error != std::errc{} || end != cell.end())
      refuse(columns_[which].value(), "a whole number");
    return value;
  }

  /// A spreadsheet may have saved it with a decimal comma.
  double real(std::size_t column) const {
    const std::optional<double> value =
        parse_number(replaced(reader_.text(row_, column), {{',', "."}}));
    if (!value || *value < 0 || !std::isfinite(*value)) refuse(column, "a number, 0 or more");
    return *value;
  }

  [[noreturn]] void refuse(std::size_t column, std::string_view wanted) const {
    throw DataError(aq::format("{}, row {}: {} must be {}, not {}", name_,
                               reader_.rows_before() + row_ + 1, reader_.names()[column], wanted,
                               cited(reader_.text(row_, column))));
  }

  std::string name_;
  CaseReader reader_;
  std::array<std::optional<std::size_t>, field::count> columns_;
  std::vector<std::optional<std::size_t>> figure_columns_;
  std::size_t row_ = 0;
};

void put_in_order(std::vector<FoldResult>& folds, const std::string& whose,
                  const Monitor& monitor) {
  const auto place = [](const FoldResult& one) {
    return std::tie(one.repeat, one.split, one.fold);
  };
  std::ranges::sort(folds, {}, place);
  if (const auto twice = std::ranges::adjacent_find(folds, {}, place); twice != folds.end()) {
    throw DataError(aq::format(
        "{} has fold {} of repeat {} twice: remove one or, if they are of different runs, give "
        "each its own --label or file",
        whose, twice->fold, twice->repeat));
  }
  const std::size_t absent = summarise(folds).absent_folds;
  if (absent == 0) return;
  monitor.warn(aq::format("{} lacks {} of its {} folds: the figures are for the others alone",
                          whose, absent, absent + folds.size()));
}

}  // namespace

std::string fold_csv_header() {
  std::vector<std::string> names(field::names.begin(), field::names.end());
  for (const FigureName& name : fold_figures) names.emplace_back(name.key);
  return joined(names, ",") + "\n";
}

std::string fold_csv_rows(std::string_view table, std::string_view label,
                          std::span<const FoldResult> folds) {
  std::string names;
  append_csv_cell(names, table);
  names += ',';
  append_csv_cell(names, label);
  std::string text;
  for (const FoldResult& fold : folds) {
    text += aq::format("{},{},{},{},{},{},{},{},{},{:.6f},{},{},{},{}", names, fold.split,
                       fold.repeat, fold.fold, fold.train_rows, fold.test_rows, fold.errors,
                       fold.size.rules, fold.size.conditions, fold.fit_seconds,
                       fold.size.prototypes, fold.fold_count, fold.size.values, fold.design_effect);
    for (const FigureName& name : fold_figures) {
      text += ',';
      if (const Rate figure = fold.figures[name.figure]) text += shortest_decimal(*figure);
    }
    text += '\n';
  }
  return text;
}

std::vector<Run> read_runs(std::span<const std::string> paths, const Monitor& monitor) {
  std::vector<Run> runs;
  std::vector<std::string_view> files;
  std::map<std::string, std::size_t> label_uses;
  for (const std::string& path : paths) {
    for (Run& run : ResultFile(path).read()) {
      ++label_uses[run.name];
      runs.push_back(std::move(run));
      files.emplace_back(path);
    }
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::string& name = runs[i].name;
    if (name.empty()) {
      name = files[i];
    } else if (label_uses[name] > 1) {
      name += aq::format(" ({})", files[i]);
    }
    for (auto& [table, folds] : runs[i].tables) {
      put_in_order(folds, aq::format("{} on {}", cited(name), cited(table)), monitor);
    }
  }
  return runs;
}

}  // namespace aq
