#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "aq/core/monitor.hpp"
#include "aq/table/cases.hpp"
#include "aq/table/read_options.hpp"
#include "aq/table/table.hpp"

// Tables and cases from typed columns in memory. Both come out as from the same rows in a CSV file,
// with the same notes and errors; those count rows from 1.

namespace aq {

/// A view of one column's cells, which is needed only during the call that takes it.
struct FrameColumn {
  /// NaN is missing. Give whole numbers beyond 2^53 as text.
  struct Numbers {
    std::span<const double> values;
  };
  /// Seconds since 1970 in UTC, kept to the millisecond. NaN is missing.
  struct Dates {
    std::span<const double> seconds;
  };
  /// 0 is `False`, a positive value `True`, and a negative one missing.
  struct Booleans {
    std::span<const std::int8_t> values;
  };
  /// UTF-8, read like a file's cells: an empty one is missing, and `1,5` may be a number.
  struct Texts {
    std::span<const std::string_view> values;
  };
  /// Texts as indices into `names`, which may repeat or go unused. A negative code is missing.
  struct Categories {
    std::span<const std::int32_t> codes;
    std::span<const std::string> names;
    /// For a decision whose classes must come back as they went in: each name but the empty one is
    /// a class, spelt as it is here, however many there are.
    bool is_verbatim = false;
  };

  std::string name;
  std::variant<Numbers, Dates, Booleans, Texts, Categories> cells;

  std::size_t size() const;
};

/// Columns of equal length.
using Frame = std::span<const FrameColumn>;

/// As read_table. The options about a file's layout and encoding play no part.
Table make_table(Frame frame, const ReadOptions& options = {}, const Monitor& monitor = {});

/// Codes frames as a CaseReader codes files. It indexes the schema's values once, so keep it for
/// later calls, which may come from several threads at once.
class CaseCoder {
 public:
  explicit CaseCoder(Schema schema, ReadOptions options = {});

  const Schema& schema() const;

  /// Columns are matched by name, and extra ones are not read. There may be no rows.
  Cases code(Frame frame, const Monitor& monitor = {}) const;

 private:
  struct Indexed;
  std::shared_ptr<const Indexed> indexed_;
};

}  // namespace aq
