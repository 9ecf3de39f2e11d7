#include "tables.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "aq/core/parallel.hpp"
#include "aq/table/text.hpp"

namespace aq::python {
namespace {

/// Cells worth another thread.
constexpr std::size_t many_cells = 20'000;

/// Whether one of an option's `lists` names the column.
bool is_listed(const std::string& column, const std::vector<std::string>& lists) {
  return std::ranges::any_of(lists, [&](const std::string& list) {
    return list == column || std::ranges::contains(listed(list), name_key(column), name_key);
  });
}

Cells blank(std::size_t rows) { return {.owned = std::vector(rows, no_number)}; }

std::vector<NamedCells> read_all(const std::vector<const NamedSource*>& columns, const auto& read) {
  std::vector<NamedCells> cells(columns.size());
  parallel_for(
      columns.size(), [&](std::size_t i) { cells[i] = {columns[i]->first, read(*columns[i])}; },
      !columns.empty() && columns.size() * columns.front()->second.rows > many_cells);
  return cells;
}

/// The `count` rows from `first`, or all of them.
std::vector<FrameColumn> views_of(const std::vector<NamedCells>& columns, std::size_t first = 0,
                                  std::size_t count = std::dynamic_extent) {
  std::vector<FrameColumn> frame;
  for (const auto& [name, cells] : columns) {
    if (cells.kind == Cells::Kind::texts) {
      const auto codes = std::span(cells.codes).subspan(first, count);
      frame.emplace_back(name, FrameColumn::Categories{codes, cells.texts});
    } else if (cells.kind == Cells::Kind::dates) {
      frame.emplace_back(name, FrameColumn::Dates{cells.numbers().subspan(first, count)});
    } else {
      frame.emplace_back(name, FrameColumn::Numbers{cells.numbers().subspan(first, count)});
    }
  }
  return frame;
}

bool is_plain_number(const std::string& text) {
  double number = 0;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end;
}

void declare_categories(const NamedCells& column, ReadOptions& read) {
  const auto& [name, cells] = column;
  const auto key_of = [](const Attribute& ordinal) { return name_key(ordinal.name); };
  if (cells.declared == Cells::Declared::nothing || cells.texts.empty() ||
      is_listed(name, read.ignore) || is_listed(name, read.nominal) ||
      is_listed(name, read.numeric) ||
      std::ranges::contains(read.ordinal, name_key(name), key_of)) {
    return;
  }
  if (cells.declared == Cells::Declared::ordered) {
    read.ordinal.push_back({name, Type::ordinal, cells.texts});
  } else if (std::ranges::all_of(cells.texts, is_plain_number)) {
    // Words are categories anyway, and to say so would keep a column of names from being left out.
    read.nominal.push_back(name);
  }
}

/// Batches let Ctrl-C in between them.
void in_batches(const Cases& cases, const Monitor& monitor, const NewRows::Use& use) {
  constexpr std::size_t most_rows = 32'768;
  if (cases.size() <= most_rows) return use(cases);
  Cases batch(cases.attribute_count(), most_rows);
  for (std::size_t first = 0; first < cases.size(); first += most_rows) {
    monitor.check_stop();
    batch.resize(std::min(most_rows, cases.size() - first));
    for (std::size_t attribute = 0; attribute < cases.attribute_count(); ++attribute) {
      std::ranges::copy(cases.column(attribute).subspan(first, batch.size()),
                        &batch.at(attribute, 0));
    }
    use(batch);
  }
}

}  // namespace

std::vector<NamedCells> training_cells(const Sources& columns, const ReadOptions& read) {
  std::vector<const NamedSource*> all;
  for (const NamedSource& column : columns) all.push_back(&column);
  return read_all(all, [&read](const NamedSource& column) {
    const auto& [name, source] = column;
    try {
      return source.read(name);
    } catch (const DataError&) {
      if (!is_listed(name, read.ignore)) throw;
      return blank(source.rows);
    }
  });
}

Table table_of(const std::vector<NamedCells>& columns, ReadOptions read, const Monitor& monitor) {
  std::vector<FrameColumn> frame = views_of(columns);
  read.decision = frame.back().name;
  std::get<FrameColumn::Categories>(frame.back().cells).is_verbatim = true;
  for (const NamedCells& column : columns | std::views::take(columns.size() - 1)) {
    declare_categories(column, read);
  }
  return make_table(frame, read, monitor);
}

NewRows::NewRows(const Schema& schema, DriftWatch drift)
    : coder_(schema), drift_(std::move(drift)) {
  for (const Attribute& attribute : schema.attributes) {
    names_.insert({attribute.name, name_key(attribute.name)});
  }
}

std::vector<NamedCells> NewRows::needed_cells(const Sources& columns) const {
  std::vector<const NamedSource*> needed;
  for (const NamedSource& column : columns) {
    if (names_.contains(column.first) || names_.contains(name_key(column.first))) {
      needed.push_back(&column);
    }
  }
  // Rules that test nothing must still be told how many rows there are.
  if (needed.empty() && !columns.empty()) return {{columns[0].first, blank(row_count(columns))}};
  return read_all(needed,
                  [](const NamedSource& column) { return column.second.read(column.first); });
}

void NewRows::for_batches(const Sources& columns, std::size_t threads, const Use& use) const {
  constexpr std::size_t few_rows = 1'000;
  run({.is_brief = row_count(columns) < few_rows, .threads = threads}, [&](const Monitor& monitor) {
    const Cases cases = coder_.code(views_of(needed_cells(columns)), monitor);
    DriftWatch drift = drift_;
    drift.add(cases);
    for (const std::string& warning : drift.warnings()) monitor.warn(warning);
    if (cases.size() > 0) in_batches(cases, monitor, use);
  });
}

void NewRows::for_row(const Sources& columns, std::size_t row, const Use& use) const {
  run({.is_brief = true}, [&](const Monitor& monitor) {
    use(coder_.code(views_of(needed_cells(columns), row, 1), monitor));
  });
}

NumpyVector<Code> NewRows::classify(const Classifier& classifier, const Sources& columns,
                                    std::size_t threads) const {
  std::vector<Code> codes;
  codes.reserve(row_count(columns));
  for_batches(columns, threads, [&](const Cases& cases) {
    codes.append_range(classifier.classify(cases) | std::views::transform(&Prediction::decision));
  });
  return to_numpy(std::move(codes));
}

}  // namespace aq::python
