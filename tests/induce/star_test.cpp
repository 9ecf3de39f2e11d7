// The textbook's star against its definition, multiplied out in full.

#include <algorithm>
#include <functional>
#include <numeric>
#include <stop_token>
#include <tuple>

#include "aq/rules/rule_file.hpp"
#include "induce/exact/textbook_cover.hpp"
#include "induce/star/star.hpp"
#include "reference.hpp"
#include "samples.hpp"
#include "support/catch.hpp"

using namespace aq;
using namespace aq::test;

namespace {

/// A complex as the codes that it allows in each column, a bit each; the highest is `missing`.
using Allowed = std::vector<std::uint32_t>;
constexpr std::uint32_t untested = ~0U;

std::uint32_t allowed_codes(const Column& column, const std::function<bool(Code)>& accepts) {
  std::uint32_t bits = 0;
  for (Code code = 0; code <= column.levels(); ++code) bits |= accepts(code) ? 1U << code : 0;
  return bits;
}

std::uint32_t against(const Table& table, std::size_t column, Code seed, Code negative) {
  const Code missing = table.column(column).levels();
  return allowed_codes(table.column(column), [&](Code code) {
    if (seed == missing || code == missing) return seed == code;
    if (negative == missing || table.attribute(column).type == Type::nominal) {
      return code != negative;
    }
    return seed < negative ? code < negative : code > negative;
  });
}

Allowed allowed_by(const Table& table, const Complex& complex) {
  Allowed allowed(table.attribute_count(), untested);
  for (const Selector& selector : complex.selectors()) {
    const Column& column = table.column(selector.attribute);
    allowed[selector.attribute] &= allowed_codes(column, [&](Code code) {
      return code < column.levels() ? selector.accepts(code)
                                    : selector.relation == Relation::missing;
    });
  }
  return allowed;
}

bool covers(const Table& table, const Allowed& complex, Row row) {
  for (std::size_t column = 0; column < complex.size(); ++column) {
    if ((complex[column] >> table.column(column).code(row) & 1U) == 0) return false;
  }
  return true;
}

CaseSet covered_by(const Table& table, const Allowed& complex) {
  CaseSet cases;
  for (Row row = 0; row < table.row_count(); ++row) cases[row] = covers(table, complex, row);
  return cases;
}

std::vector<std::size_t> columns_of(const Allowed& complex) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < complex.size(); ++column) {
    if (complex[column] != untested) columns.push_back(column);
  }
  return columns;
}

std::vector<Allowed> absorbed(const std::vector<Allowed>& products) {
  std::vector<Allowed> star;
  for (const Allowed& complex : products) {
    const auto absorbs = [&complex](const Allowed& wider) {
      return wider != complex &&
             std::ranges::equal(complex, wider, [](auto a, auto b) { return (a & ~b) == 0; });
    };
    if (std::ranges::none_of(products, absorbs) && !std::ranges::contains(star, complex))
      star.push_back(complex);
  }
  return star;
}

struct PlainStar {
  /// After each negative that changed it, best first.
  std::vector<std::vector<Allowed>> steps;
  Allowed best;
  /// The most complexes that absorption left.
  std::size_t widest = 1;
};

PlainStar plain_star(const Table& table, Row seed, const CaseSet& uncovered, const CaseSet& goal,
                     std::size_t maxstar) {
  PlainStar result;
  std::vector<Allowed> star = {Allowed(table.attribute_count(), untested)};
  for (Row negative = 0; negative < table.row_count(); ++negative) {
    const auto covers_it = [&](const Allowed& complex) { return covers(table, complex, negative); };
    if (goal[negative] || std::ranges::none_of(star, covers_it)) continue;
    std::vector<Allowed> products;
    for (const Allowed& complex : star) {
      for (std::size_t column = 0; column < table.attribute_count(); ++column) {
        const Code own = table.column(column).code(seed);
        const Code other = table.column(column).code(negative);
        if (own != other)
          products.emplace_back(complex)[column] &= against(table, column, own, other);
      }
    }
    std::vector<
        std::tuple<std::size_t, std::size_t, std::vector<std::size_t>, std::size_t, Allowed>>
        ranked;
    for (const Allowed& complex : absorbed(products)) {
      ranked.emplace_back((uncovered & ~covered_by(table, complex)).count(),
                          columns_of(complex).size(), columns_of(complex), ranked.size(), complex);
    }
    std::ranges::sort(ranked);
    result.widest = std::max(result.widest, ranked.size());
    if (maxstar != 0 && ranked.size() > maxstar) ranked.resize(maxstar);
    star.clear();
    for (const auto& entry : ranked) star.push_back(std::get<Allowed>(entry));
    result.steps.push_back(star);
  }
  result.best = star.front();
  return result;
}

Row first_of(const CaseSet& cases) {
  Row row = 0;
  while (!cases[row]) ++row;
  return row;
}

struct PlainCover {
  std::vector<PlainRule> rules;
  std::size_t widest = 1;
};

PlainCover plain_aq(const Table& table, Conflicts conflicts, std::size_t maxstar) {
  PlainCover cover;
  for (const CaseSet& goal : approximations(table, conflicts)) {
    for (CaseSet uncovered = goal; uncovered.any(); uncovered &= ~cover.rules.back().matched) {
      const PlainStar star = plain_star(table, first_of(uncovered), uncovered, goal, maxstar);
      cover.rules.push_back({columns_of(star.best), covered_by(table, star.best)});
      cover.widest = std::max(cover.widest, star.widest);
    }
  }
  return cover;
}

std::vector<PlainRule> plain_rules(const Table& table, const RuleSet& rules) {
  std::vector<PlainRule> found;
  for (const Rule& rule : rules.rules) {
    PlainRule& plain = found.emplace_back(PlainRule{{}, matched_by(rules, rule, table)});
    for (const Condition& condition : rule.conditions)
      plain.columns.push_back(
          column_named(table, rules.schema.attributes[condition.attribute].name));
  }
  return found;
}

Table sample_table(std::uint64_t seed, std::size_t rows) {
  const std::array<std::string, 4> columns = {"nxonx", "nnnn", "xxd", "nxon"};
  return random_sample(seed, {.rows = rows,
                              .columns = columns[seed % 4],
                              .few = 2 + seed % 5,
                              .marks = seed % 3 == 0 ? "?" : ""})
      .table();
}

/// The stars of the first case, step by step.
void check_steps(const Table& table, std::size_t maxstar) {
  const RowList rows = table.all_rows();
  const TrainingSet cases(table, rows);
  const CaseSet goal = approximations(table, Conflicts::possible)[table.class_of(0)];
  const CaseList all = in_table_order(cases);
  RowSet inside(rows.size());
  for (const Row row : rows) {
    if (goal[row]) inside.insert(row);
  }
  const SparseRows negatives(cases.all() - inside);
  ListBlocks positives(all);
  std::vector<std::vector<Allowed>> steps;
  const Monitor monitor;
  Star(all, negatives, maxstar, monitor)
      .best_complex(cases.describe(0), positives, SparseRows(inside), [&](const Star::Step& step) {
        steps.emplace_back();
        for (const Complex& complex : step.kept) steps.back().push_back(allowed_by(table, complex));
      });
  REQUIRE(steps == plain_star(table, 0, goal, goal, maxstar).steps);
}

}  // namespace

TEST_CASE("each step of a star is that of the definition, at every MAXSTAR") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const Table table = sample_table(seed, seed % 5 == 0 ? 150 : 25);
    for (const std::size_t maxstar : {0, 1, 2, 3, 4, 5, 7, 10, 20}) {
      CAPTURE(seed, maxstar);
      if (maxstar != 0 || table.row_count() < 100) check_steps(table, maxstar);
    }
  }
}

TEST_CASE("earlier columns win ties beyond the first 64 too") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    CAPTURE(seed);
    const SampleShape shape = {.rows = 12, .columns = std::string(66, 'n') + "xxnn", .few = 2};
    check_steps(random_sample(seed, shape).table(), 2 + 2 * seed);
  }
}

TEST_CASE("a textbook cover is that of the definition, whatever the seed") {
  constexpr std::array policies = {Conflicts::majority, Conflicts::certain, Conflicts::possible};
  for (std::uint64_t seed = 0; seed < 36; ++seed) {
    const Table table = sample_table(seed, seed % 12 == 2 ? 250 : 30);
    const InduceOptions options = {
        .maxstar = 1 + seed % 7, .conflicts = policies[seed / 4 % 3], .seed = seed};
    CAPTURE(seed);
    REQUIRE((plain_rules(table, induce_rules(table, table.all_rows(), options)) ==
             plain_aq(table, options.conflicts, *options.maxstar).rules));
  }
}

TEST_CASE("a MAXSTAR that no star exceeds changes nothing") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const Table table = sample_table(seed, 16);
    const auto traced = [&table](std::size_t maxstar) {
      std::string text;
      const Monitor monitor = {.on_trace = [&text](std::string_view line) { text += line; }};
      const RuleSet rules = induce_rules(table, table.all_rows(), {.maxstar = maxstar}, monitor);
      return std::pair(text, plain_rules(table, rules));
    };
    const PlainCover whole = plain_aq(table, Conflicts::majority, 0);
    REQUIRE((traced(whole.widest) == traced(0)));
    REQUIRE((traced(0).second == whole.rules));
    if (whole.widest > 1) REQUIRE(traced(whole.widest - 1).first.contains("Trimming drops"));
  }
}

TEST_CASE("a star stops at its next step when it is cancelled") {
  const Table table = sample_table(0, 200);
  std::stop_source source;
  std::size_t steps = 0;
  const auto stop_in_first_step = [&](std::string_view line) {
    if (line.starts_with("  G(") && !line.contains("trimmed"))
      steps += source.request_stop() ? 1 : 2;
  };
  CHECK_THROWS_AS(induce_rules(table, table.all_rows(), {.maxstar = 5},
                               {.on_trace = stop_in_first_step, .stop = source.get_token()}),
                  Cancelled);
  CHECK(steps == 1);
}
