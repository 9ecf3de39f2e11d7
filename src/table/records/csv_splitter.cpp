#include "table/records/csv_splitter.hpp"

#include <new>

namespace aq {

CsvSplitter::~CsvSplitter() {
  if (has_parser_) csv_free(&parser_);
}

// Strict parsing, or an unclosed quote would swallow the rows up to the next quoted cell. A quote
// inside an unquoted cell, as in 5'10", is harmless and is let through.
CsvSplitter::Outcome CsvSplitter::parse(std::string_view line, CellList& cells) {
  if (!is_in_record_ && cells.add_simply_quoted(line, delimiter_)) return Outcome::complete;
  if (!has_parser_) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, delimiter_);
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
