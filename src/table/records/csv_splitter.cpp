#include "table/records/csv_splitter.hpp"

#include <new>

#include "table/text/characters.hpp"

namespace aq {

std::string with_tabs_for_blanks(std::string_view line, bool starts_in_quotes) {
  std::string tabbed;
  bool is_quoted = starts_in_quotes;
  for (std::size_t at = 0; at + 1 < line.size(); ++at) {
    const bool starts_cell = !is_quoted && (tabbed.empty() || tabbed.back() == '\t');
    if (line[at] == '"' && (starts_cell || is_space(line[at + 1]))) is_quoted = starts_cell;
    if (is_quoted || !is_space(line[at])) {
      tabbed += line[at];
    } else if (!starts_cell) {
      tabbed += '\t';
    }
  }
  if (!is_quoted && tabbed.ends_with('\t')) tabbed.pop_back();
  return tabbed + '\n';
}

void CsvSplitter::abandon() {
  if (has_parser_) csv_fini(&parser_, nullptr, nullptr, nullptr);
  is_in_record_ = false;
}

void CsvSplitter::split_literally(std::string_view line, CellList& cells) const {
  const std::string tabbed = is_aligned_ ? with_tabs_for_blanks(line) : std::string(line);
  line = std::string_view(tabbed).substr(0, tabbed.size() - 1);
  do {
    const std::string_view cell = take_while(line, [this](char c) { return c != delimiter_; });
    const bool is_wrapped = cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"');
    cells.add(is_wrapped ? cell.substr(1, cell.size() - 2) : cell);
  } while (take(line, {&delimiter_, 1}));
}

bool CsvSplitter::split_single_quoted(std::string_view line, CellList& cells) const {
  CsvSplitter single(delimiter_);
  single.quote_ = '\'';
  return !is_aligned_ && single.parse(line, cells) == Outcome::complete;
}

CsvSplitter::~CsvSplitter() {
  if (has_parser_) csv_free(&parser_);
}

// Strict parsing, or an unclosed quote would swallow the rows up to the next quoted cell. A quote
// inside an unquoted cell, as in 5'10", is harmless and is let through.
CsvSplitter::Outcome CsvSplitter::parse(std::string_view line, CellList& cells) {
  if (!is_in_record_ && quote_ == '"' && cells.add_simply_quoted(line, delimiter_))
    return Outcome::complete;
  if (!has_parser_) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, delimiter_);
    csv_set_quote(&parser_, quote_);
    csv_set_blk_size(&parser_, 1U << 16U);
    has_parser_ = true;
  }
  cells_ = &cells;
  is_in_record_ = true;
  for (;;) {
    line.remove_prefix(feed(line, CSV_STRICT));
    if (line.empty()) return is_in_record_ ? Outcome::in_quotes : Outcome::complete;
    if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
    if (parser_.quoted != 0) return Outcome::bad_quote;
    line.remove_prefix(feed(line.substr(0, 1), 0));
  }
}

std::size_t CsvSplitter::feed(std::string_view text, unsigned char options) {
  const auto on_cell = [](void* cell, std::size_t size, void* data) {
    auto& self = *static_cast<CsvSplitter*>(data);
    try {
      self.cells_->add({static_cast<const char*>(cell), size});
    } catch (...) {
      self.failure_ = std::current_exception();
    }
  };
  const auto on_record = [](int, void* data) {
    static_cast<CsvSplitter*>(data)->is_in_record_ = false;
  };
  csv_set_opts(&parser_, options);
  const std::size_t used = csv_parse(&parser_, text.data(), text.size(), on_cell, on_record, this);
  if (failure_) std::rethrow_exception(failure_);
  return used;
}

}  // namespace aq
