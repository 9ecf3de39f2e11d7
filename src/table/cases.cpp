#include "aq/table/cases.hpp"

namespace aq {

Cases::Cases(std::size_t attributes, std::size_t rows)
    : attributes_(attributes), stride_(rows), size_(rows), cells_(attributes * rows) {}

Cases::Cases(const Table& table, RowSpan rows) : Cases(table.attribute_count(), rows.size()) {
  Cell* cell = cells_.data();
  for (std::size_t attribute = 0; attribute < attributes_; ++attribute) {
    const Column& source = table.column(attribute);
    source.with_codes([&](const auto* codes) {
      for (const Row row : rows) *cell++ = source.decode(codes[row]);
    });
  }
}

}  // namespace aq
