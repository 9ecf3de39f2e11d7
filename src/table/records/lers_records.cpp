#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/limits.hpp"
#include "table/records/records.hpp"
#include "table/text/characters.hpp"

// A LERS data file is a stream of words: optionally `< a x d >`, then `[ names ]`, then the cases.

namespace aq {
namespace {

std::string_view without_comment(std::string_view line) { return line.substr(0, line.find('!')); }

class LersReader : public RecordReader {
 public:
  explicit LersReader(Lines source) : RecordReader(std::move(source)) {
    Header header;
    header.format = Format::lers;
    const std::vector<std::string> kinds =
        next_is('<') ? read_list('>') : std::vector<std::string>();
    if (!next_is('[')) lines().fail(lines().number(), "the list of names, [ ... ], is missing");
    header.line = lines().number();
    header.names = read_list(']');
    if (!kinds.empty()) declare(kinds, header);
    set_header(std::move(header));
  }

 private:
  /// Moves to the next word of the header, and takes `bracket` from it.
  bool next_is(char bracket) {
    while (trimmed(rest_).empty()) {
      const std::string_view line = lines().next();
      rest_ = without_comment(line);
      if (line.empty()) return false;
    }
    rest_ = trimmed(rest_);
    return take(rest_, {&bracket, 1});
  }

  std::vector<std::string> read_list(char closing) {
    const std::size_t line = lines().number();
    std::vector<std::string> words;
    while (!next_is(closing)) {
      if (trimmed(rest_).empty() || words.size() > limits::columns) {
        lines().fail(line, aq::format("the list is not closed by '{}' within the limit of {} "
                                      "columns",
                                      closing, limits::columns));
      }
      // A bracket closes the list unless the word itself opened it, as in length[cm].
      int depth = 0;
      words.emplace_back(take_while(rest_, [&](char c) {
        depth += static_cast<int>(c == '[') - static_cast<int>(c == closing);
        return !is_space(c) && depth >= 0;
      }));
    }
    return words;
  }

  void declare(const std::vector<std::string>& kinds, Header& header) {
    if (kinds.size() != header.names.size()) {
      lines().fail(header.line, aq::format("there are {} but < ... > declares {}",
                                           counted(header.names.size(), "name"), kinds.size()));
    }
    std::size_t decisions = 0;
    for (const std::string& kind : kinds) {
      if (spells(kind, "d")) {
        header.decision = header.roles.size();
        ++decisions;
      } else if (!spells(kind, "a") && !spells(kind, "x")) {
        lines().fail(header.line, aq::format("{} in < ... > is not a, x or d", cited(kind)));
      }
      header.roles.push_back(spells(kind, "a") ? Role::unstated : Role::ignored);
    }
    // A sole decision is an attribute if the user names another; one of several never is.
    if (header.decision && decisions == 1) header.roles[*header.decision] = Role::unstated;
  }

  void add_records(Records& records, std::size_t bytes) override {
    CellList& cells = records.cells;
    for (const std::string& cell : unfinished_) cells.add(cell);
    if (!unfinished_.empty()) records.lines.push_back(unfinished_line_);
    unfinished_.clear();
    bool has_ended = false;
    while (!has_ended && (cells.bytes() < bytes || cells.size() < records.width)) {
      cells.add_words(rest_);
      while (records.lines.size() * records.width < cells.size()) {
        records.lines.push_back(lines().number());
      }
      const bool is_uneven = records.lines.size() * records.width != cells.size();
      if (is_uneven && first_uneven_line_ == 0) first_uneven_line_ = lines().number();
      if (cells.bytes() > bytes + 2 * limits::line_bytes) {
        lines().fail(records.lines.back(), "the case is longer than the limit of 16 MB");
      }
      const std::string_view line = lines().next();
      has_ended = line.empty();
      rest_ = without_comment(line);
    }
    const std::size_t whole = cells.size() - cells.size() % records.width;
    if (whole == cells.size()) return;
    unfinished_line_ = records.lines.back();
    if (has_ended) {
      lines().fail(unfinished_line_,
                   aq::format("the last case has {} of {} values: one is missing or extra, on line "
                              "{} if each case has its own line",
                              cells.size() - whole, records.width, first_uneven_line_));
    }
    for (std::size_t cell = whole; cell < cells.size(); ++cell)
      unfinished_.emplace_back(cells[cell]);
    records.lines.pop_back();
    cells.truncate(whole);
  }

  /// What is still to be used of the current line.
  std::string_view rest_;
  /// The start of a case that the last batch ended in.
  std::vector<std::string> unfinished_;
  std::size_t unfinished_line_ = 0;
  std::size_t first_uneven_line_ = 0;
};

}  // namespace

bool starts_like_lers(std::string_view text) {
  std::string words;
  // As far as the first line of values.
  for (bool is_closed = false; !text.empty();) {
    const std::string_view line = trimmed(without_comment(take_line(text)));
    if (line.empty()) continue;
    if (words.empty() && line.front() != '<' && line.front() != '[') return false;
    words.append(line).append(" ");
    if (is_closed) break;
    is_closed = line.find(']') != std::string_view::npos;
  }
  if (words.starts_with('<')) {
    const std::string_view kinds = std::string_view(words).substr(1, words.find('>') - 1);
    return !trimmed(kinds).empty() && kinds.find_first_not_of("axdAXD \t") == std::string::npos;
  }
  // Several names, and no separator after them as in [a b],[c] or a [CSV title] above a header.
  const std::size_t close = words.find(']');
  if (words.empty() || words.find("]\t[") != std::string::npos) return false;
  if (close == std::string::npos) return words.find_first_of(",;|\t") == std::string::npos;
  const std::string_view names = trimmed(std::string_view(words).substr(1, close - 1));
  return std::ranges::any_of(names, is_space) &&
         words.find_first_of(",;|", close) == std::string::npos;
}

std::unique_ptr<RecordReader> open_lers(Lines lines) {
  return std::make_unique<LersReader>(std::move(lines));
}

}  // namespace aq
