#include <algorithm>
#include <tuple>

#include "aq/core/format.hpp"
#include "table/records/csv_layout.hpp"
#include "table/text/characters.hpp"

namespace aq {
namespace {

/// In order of preference: commas are the likeliest to stand inside cells.
constexpr std::string_view delimiters = "\t;|,";

bool is_delimiter(char c) { return std::ranges::find(delimiters, c) != delimiters.end(); }

/// For each line that is not blank, how often `delimiter` stands outside quotes.
std::vector<std::size_t> counts_by_line(std::string_view text, char delimiter) {
  std::vector<std::size_t> counts;
  std::size_t count = 0;
  bool is_quoted = false;
  bool may_open = true;
  bool is_blank = true;
  char previous = '\n';
  for (const char c : text) {
    if (c == '"' && (is_quoted || may_open || previous == '"')) is_quoted = !is_quoted;
    // A tab after another separator is padding.
    const bool is_padding = c == '\t' && (previous == ',' || previous == ';');
    if (c == delimiter && !is_quoted && !is_padding) ++count;
    if (c == '\n' && !is_quoted) {
      if (!is_blank) counts.push_back(count);
      count = 0;
      is_blank = true;
    } else if (!is_space(c)) {
      is_blank = false;
    }
    if (c != ' ') may_open = is_space(c) || is_delimiter(c);
    previous = c;
  }
  return counts;
}

/// The one that splits the most lines into equally many cells.
char guess_delimiter(std::string_view text) {
  std::string present;
  for (const char delimiter : delimiters) {
    if (text.find(delimiter) != std::string_view::npos) present += delimiter;
  }
  if (present.size() == 1) return present.front();
  char best = ',';
  std::ptrdiff_t best_lines = 0;
  for (const char delimiter : present) {
    const std::vector<std::size_t> counts = counts_by_line(text, delimiter);
    const std::size_t count = usual_count(counts);
    const std::ptrdiff_t lines = count == 0 ? 0 : std::ranges::count(counts, count);
    if (lines > best_lines) std::tie(best, best_lines) = std::pair(delimiter, lines);
  }
  return best;
}

/// Takes Excel's `sep=;` line if there is one.
std::optional<char> take_stated_delimiter(Lines& lines) {
  std::string_view line = lines.peek();
  take(line, "\"");
  if (!spells(line.substr(0, 4), "sep=") || line.size() <= 5 || line[4] == '"' ||
      line.find_first_not_of("\"\n ,;\t|", 5) != std::string_view::npos) {
    return std::nullopt;
  }
  const char stated = line[4];
  lines.next();
  return stated;
}

}  // namespace

std::string_view sample_of(Lines& lines) {
  return lines.peek(64, 512,
                    [](std::string_view line) { return std::ranges::none_of(line, is_delimiter); });
}

std::size_t usual_count(std::vector<std::size_t> counts) {
  if (std::ssize(counts) - std::ranges::count(counts, 0) >= 2) std::erase(counts, 0);
  counts.erase(counts.begin(), counts.begin() + std::ssize(counts) / 2);
  std::ranges::sort(counts);
  std::size_t best = 0;
  for (std::size_t i = 0, run = 0, longest = 0; i < counts.size(); ++i) {
    run = i > 0 && counts[i] == counts[i - 1] ? run + 1 : 1;
    if (run >= longest) std::tie(longest, best) = std::pair(run, counts[i]);
  }
  return best;
}

char find_delimiter(Lines& lines, const ReadOptions& options, const Monitor& monitor) {
  const std::optional<char> stated = take_stated_delimiter(lines);
  if (options.delimiter) return *options.delimiter;
  if (stated) return *stated;
  const char guess = guess_delimiter(sample_of(lines));
  if (guess != ',') {
    monitor.note(aq::format("{}: cells are separated by {} (--delimiter overrides)",
                            lines.input().name(), guess == '\t' ? "tabs" : cited({&guess, 1})));
  }
  return guess;
}

}  // namespace aq
