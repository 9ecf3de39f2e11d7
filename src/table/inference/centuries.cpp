#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "aq/table/dates.hpp"
#include "table/inference/coding.hpp"
#include "table/text/characters.hpp"
#include "table/text/dates.hpp"

namespace aq {
namespace {

/// The hundred years round these or, if they are more, the latest hundred. The usual ones do if
/// they leave a decade on each side.
int first_year_between(int first, int last) {
  if (first >= usual_first_year + 10 && last < usual_first_year + 90) return usual_first_year;
  return std::max((first + last + 1) / 2 - 50, last - 99);
}

bool has_four_digits_together(std::string_view text) {
  return !std::ranges::search_n(text, 4, true, {}, is_digit).empty();
}

}  // namespace

int first_year_around(std::span<const double> dates) {
  if (dates.empty()) return usual_first_year;
  // The ends are often stand-ins for "always" and "never", such as 9999-12-31.
  const auto first = std::ranges::find_if(dates, [](double date) { return year_of(date) > 1900; });
  const auto last =
      std::ranges::partition_point(dates, [](double date) { return year_of(date) < 2200; });
  if (first < last) return first_year_between(year_of(*first), year_of(*(last - 1)));
  return usual_first_year;
}

// Full years in the column show the century. Otherwise the years lie in the recent hundred, unless
// that would cut a run of them in two: then the cut goes where the run has its widest gap.
std::optional<int> century_of_short_years(const RawColumn& column, std::span<const double> dates) {
  const bool is_short_pattern = column.sheet.conventions.date_format().contains("%y");
  std::set<int> years;
  std::vector<double> full;
  for (Code spelling = 0; spelling < dates.size(); ++spelling) {
    if (!std::isfinite(dates[spelling])) continue;
    const std::string_view text = column.spellings().text(spelling);
    if ((is_short_pattern && !parse_date(text)) || !has_four_digits_together(text)) {
      years.insert(in_century(year_of(dates[spelling]), recent_first_year));
    } else {
      full.push_back(dates[spelling]);
    }
  }
  if (years.empty()) return std::nullopt;
  std::ranges::sort(full);
  if (!full.empty()) return first_year_around(full);

  int first = *years.begin();
  int last = *years.rbegin();
  int widest = 3 * (first + 100 - last);
  for (const auto [before, after] : years | std::views::pairwise) {
    if (after - before <= widest) continue;
    widest = after - before;
    const int shift = before + after + 100 >= 2 * (recent_first_year + 100) ? 100 : 0;
    first = after - shift;
    last = before + 100 - shift;
  }
  return first_year_between(first, last);
}

}  // namespace aq
