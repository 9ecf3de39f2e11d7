#include <algorithm>
#include <tuple>

#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/records/csv_layout.hpp"
#include "table/records/csv_splitter.hpp"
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

/// How well a delimiter splits the sample.
struct Fit {
  Fit() = default;
  Fit(char candidate, const std::vector<std::size_t>& counts)
      : delimiter(candidate),
        count(usual_count(counts)),
        lines(count == 0 ? 0 : std::ranges::count(counts, count)),
        all_lines(counts.size()),
        fits_last(lines > 1 && counts.back() == count) {}

  char delimiter = ',';
  /// How often it stands in most lines, and how many lines those are.
  std::size_t count = 0;
  std::size_t lines = 0;
  std::size_t all_lines = 0;
  /// As it does below any number of titles.
  bool fits_last = false;
};

/// Runs of blanks; or single spaces, where those stand for empty cells.
Fit fit_of_blanks(std::string_view text) {
  std::string tabbed;
  for (std::string_view rest = text; !rest.empty();)
    tabbed += with_tabs_for_blanks(take_line(rest));
  std::vector<std::size_t> counts;
  for (std::string_view rest = tabbed; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (line.size() > 1) counts.push_back(std::ranges::count(line, '\t'));
  }
  const Fit runs(blank_runs, counts);
  const Fit single(' ', counts_by_line(text, ' '));
  return single.lines > runs.lines && single.lines == single.all_lines ? single : runs;
}

/// Whether a line is one of the `names` as it stands, and so the header of a single column.
bool has_lone_name(std::string_view text, const std::vector<std::string>& names) {
  const NameIndex index(names);
  while (!text.empty()) {
    if (index.find(trimmed(take_line(text)))) return true;
  }
  return false;
}

/// The one that splits the most lines into equally many cells. On a tie a later one wins only if it
/// is commoner than decimal commas could be.
char guess_delimiter(std::string_view text, const std::vector<std::string>& expected) {
  Fit best;
  for (const char delimiter : delimiters) {
    if (!text.contains(delimiter)) continue;
    const Fit fit(delimiter, counts_by_line(text, delimiter));
    const bool wins_tie = fit.lines == best.lines && fit.count > best.count + 1;
    if (fit.lines > best.lines || best.all_lines == 0 || wins_tie) best = fit;
  }
  const bool is_poor = 2 * best.lines <= best.all_lines && !best.fits_last;
  if (!is_poor && best.delimiter != '\t') return best.delimiter;
  if (has_lone_name(text, expected)) return best.delimiter;
  // Tabs may be doubled, or mixed with runs of spaces, to line the columns up.
  const Fit blanks = fit_of_blanks(text);
  const bool are_tabs_doubled = blanks.count == best.count && blanks.lines > best.lines &&
                                blanks.lines == blanks.all_lines && text.contains("\t\t");
  const bool are_mixed =
      blanks.count > 2 * best.count && blanks.lines >= best.lines && text.contains("  ");
  const bool is_better = is_poor ? 2 * blanks.lines >= blanks.all_lines && blanks.lines > best.lines
                                 : are_tabs_doubled || are_mixed;
  return is_better ? blanks.delimiter : best.delimiter;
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

bool has_c45_comments(std::string_view text) {
  bool has_rows = false;
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    if (line.empty()) continue;
    const std::string_view row = line.substr(0, line.find('|'));
    if (row.size() == line.size() || !row.ends_with('.') || !row.contains(',')) return false;
    has_rows = true;
  }
  return has_rows;
}

char find_delimiter(Lines& lines, const ReadOptions& options, const Monitor& monitor,
                    const std::vector<std::string>& expected) {
  const std::optional<char> stated = take_stated_delimiter(lines);
  if (options.delimiter == ' ') {
    const std::string_view text = sample_of(lines);
    return text.contains('\t') ? ' ' : fit_of_blanks(text).delimiter;
  }
  if (options.delimiter) return *options.delimiter;
  if (stated) return *stated;
  const std::string_view text = sample_of(lines);
  const char guess = has_c45_comments(text) ? ',' : guess_delimiter(text, expected);
  if (guess != ',') {
    const bool is_blank = guess == blank_runs || guess == ' ';
    monitor.note(aq::format("{}: cells are separated by {} (--delimiter overrides)",
                            lines.input().name(),
                            is_blank ? "spaces" : (guess == '\t' ? "tabs" : cited({&guess, 1}))));
  }
  return guess;
}

}  // namespace aq
