#include "samples.hpp"

#include <array>
#include <cctype>

#include "aq/core/format.hpp"
#include "aq/core/random.hpp"

namespace aq::test {
namespace {

constexpr double missing_share = 0.15;

std::string cell_text(char type, std::size_t level) {
  if (type == 'x') return shortest_decimal(static_cast<double>(level * level) / 8 - 3);
  if (type != 'd') return aq::format("v{}", level);
  return aq::format("{}-{:02}-{:02}", 1965 + level / 12, 1 + level % 12, 1 + level % 28);
}

std::size_t levels_of(const SampleShape& shape, char letter) {
  return std::isupper(letter) != 0 ? shape.many : shape.few;
}

char type_of(char letter) { return static_cast<char>(std::tolower(letter)); }

void declare_columns(Sample& sample, const SampleShape& shape) {
  std::vector<std::string> names;
  for (const char letter : shape.columns) {
    const char type = type_of(letter);
    const std::string& name = names.emplace_back(aq::format("{}{}", type, names.size()));
    if (type == 'n') sample.options.nominal.push_back(name);
    if (type == 'x') sample.options.numeric.push_back(name);
    if (type != 'o') continue;
    Attribute& ordinal = sample.options.ordinal.emplace_back(Attribute{name, Type::ordinal});
    for (std::size_t level = 0; level < levels_of(shape, letter); ++level) {
      ordinal.values.push_back(cell_text(type, level));
    }
  }
  names.emplace_back("class");
  sample.options.nominal.emplace_back("class");
  if (!shape.is_lers) sample.options.skip = 0;
  sample.header = shape.is_lers ? "[ " + joined(names, " ") + " ]" : joined(names, ",");
}

}  // namespace

Table Sample::table(RowSpan rows) const {
  std::string text = header + "\n";
  for (const Row row : rows) text += lines[row] + "\n";
  return parse_table(text, options);
}

Sample random_sample(std::uint64_t seed, const SampleShape& shape) {
  Random random(seed);
  Sample sample;
  declare_columns(sample, shape);
  for (std::size_t row = 0; row < shape.rows; ++row) {
    std::vector<std::string> cells;
    std::size_t decision = 0;
    for (const char letter : shape.columns) {
      const std::size_t levels = levels_of(shape, letter);
      const std::size_t level = random.below(levels);
      if (cells.size() < 2) decision += level * shape.classes / levels;
      const bool is_missing = !shape.marks.empty() && random.unit() < missing_share;
      cells.push_back(is_missing ? shape.marks.substr(random.below(shape.marks.size()), 1)
                                 : cell_text(type_of(letter), level));
    }
    if (random.unit() < shape.noise) decision = random.below(shape.classes);
    cells.push_back(aq::format("c{}", decision % shape.classes));
    sample.lines.push_back(joined(cells, shape.is_lers ? " " : ","));
  }
  return sample;
}

SampleShape varied_shape(std::uint64_t seed) {
  constexpr std::array columns = {"nnnn", "xxX", "nox", "Dnd", "Nnx", "Onn", "nX", "xnoxnx", "NN"};
  constexpr std::array marks = {"", "?", "?", "*", "-", "?*-", ""};
  const std::size_t kind = seed % marks.size();
  Random random(seed);
  return {.rows = 12 + random.below(90),
          .columns = columns[seed % columns.size()],
          .few = 2 + random.below(4),
          .classes = 2 + random.below(3),
          .marks = marks[kind],
          .is_lers = kind >= 2 && kind <= 5};
}

}  // namespace aq::test
