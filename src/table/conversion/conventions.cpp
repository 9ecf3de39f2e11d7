#include "table/conversion/conventions.hpp"

#include <algorithm>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "table/text/characters.hpp"
#include "table/text/dates.hpp"

namespace aq {
namespace {

std::vector<std::string> all_marks(const ReadOptions& options, const Schema& trained) {
  std::vector<std::string> marks = trained.missing_marks;
  marks.insert(marks.end(), options.missing_marks.begin(), options.missing_marks.end());
  return marks;
}

Convention of_decimal(std::optional<char> mark) {
  if (!mark) return Convention::unknown;
  return *mark == ',' ? Convention::second : Convention::first;
}

Convention of_date_format(const std::string& format) {
  if (format.empty()) return Convention::unknown;
  if (!is_date_format(format)) {
    throw OptionError(
        "--date-format",
        aq::format("must be dmy, mdy, ymd or a pattern such as %d/%m/%Y, not {}", cited(format)));
  }
  const bool is_month_first = format.find("%m") < std::min(format.find("%d"), format.find("%e"));
  return is_month_first || spells(format, "mdy") ? Convention::second : Convention::first;
}

std::optional<Amount> as_amount(std::optional<double> date) {
  return date ? std::optional(Amount{*date}) : std::nullopt;
}

}  // namespace

Convention needed_by(const Readings& readings) {
  const auto& [first, second] = readings;
  if (first && second) {
    return first->value == second->value ? Convention::unknown : Convention::both;
  }
  if (first) return Convention::first;
  return second ? Convention::second : Convention::unknown;
}

Conventions::Conventions(const Header& header, const ReadOptions& options, const Schema& trained)
    : marks_(all_marks(options, trained), options.missing.value_or(trained.missing),
             header.format == Format::lers),
      letter_case_(options.letter_case.value_or(trained.notation.letter_case)),
      may_have_decimal_commas_(header.may_have_decimal_commas),
      date_format_(options.date_format.empty() ? trained.notation.date_format
                                               : options.date_format),
      numbers_{of_decimal(options.decimal), of_decimal(trained.notation.decimal)},
      dates_{of_date_format(options.date_format), of_date_format(trained.notation.date_format)} {}

bool Conventions::is_year_first() const { return spells(date_format_, "ymd"); }

void Conventions::sample(const CellList& cells) {
  for (std::size_t cell = 0; cell < cells.size() && sample_->cells.bytes() < sample_bytes; ++cell) {
    sample_->cells.add(cells[cell]);
  }
}

Convention Conventions::shown(Type type) const {
  std::call_once(sample_->is_read, [this] {
    for (std::size_t cell = 0; cell < sample_->cells.size(); ++cell) {
      const std::string_view text = cell_text(sample_->cells[cell]);
      if (all_digits(text) || std::ranges::none_of(text, is_digit)) continue;
      if (sample_->numbers == Convention::first && plain_number(text)) continue;
      for (const Type kind : {Type::number, Type::date}) {
        const Convention needed = needed_by(readings(text, kind));
        Convention& so_far = kind == Type::date ? sample_->dates : sample_->numbers;
        if (!is_settled(needed) || so_far == needed) continue;
        so_far = so_far == Convention::unknown ? needed : Convention::both;
      }
    }
  });
  return type == Type::date ? sample_->dates : sample_->numbers;
}

Readings Conventions::readings(std::string_view text, Type type, int first_year) const {
  if (type == Type::number) return {read_amount(text, '.'), read_amount(text, ',')};
  const DateOrder first = is_year_first() ? DateOrder::year_first : DateOrder::day_first;
  Readings dates = {as_amount(read_date(text, first, first_year)),
                    as_amount(read_date(text, DateOrder::month_first, first_year))};
  if (const auto date =
          has_date_pattern() ? read_date(text, date_format_, first_year) : std::nullopt) {
    dates[of_date_format(date_format_) == Convention::second ? 1 : 0] = Amount{*date};
  }
  return dates;
}

}  // namespace aq
