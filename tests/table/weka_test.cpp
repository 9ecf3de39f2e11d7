#include <filesystem>
#include <iomanip>
#include <sstream>

#include "aq/table/cases.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"
#include "table/reading.hpp"

namespace aq::test {
namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw fails the tests, as it should.
const std::string examples = "/usr/share/doc/weka/examples/";

/// Weka's CSV puts single quotes round a cell with spaces or punctuation.
std::string next_cell(std::istream& line) {
  std::string cell;
  if (line.peek() == '\'') {
    line >> std::quoted(cell, '\'');
    line.ignore();
  } else {
    std::getline(line, cell, ',');
  }
  return cell;
}

/// Weka prints six decimals.
bool is_alike(const Attribute& attribute, Cell cell, const std::string& printed) {
  if (cell.is_number())
    return printed != "?" && std::stod(printed) == Approx(cell.number()).margin(1e-6);
  return shown(attribute, cell) == printed;
}

TEST_CASE("Weka's examples read to the rows that Weka reads") {
  if (!std::filesystem::exists(examples + "iris.arff")) {
    return skip("Debian's weka package, with its examples, is not installed");
  }
  const Scratch scratch;
  // Those with a nominal class and no string attribute.
  for (const char* name :
       {"breast-cancer", "contact-lenses", "credit-g", "diabetes", "glass", "ionosphere", "iris",
        "iris.2D", "labor", "segment-challenge", "segment-test", "soybean", "supermarket",
        "unbalanced", "vote", "weather.nominal", "weather.numeric"}) {
    const std::string path = examples + name + ".arff";
    CAPTURE(path);
    const Table table = read_table(path);
    const Cases cases(table, table.all_rows());
    std::istringstream saved(
        scratch.output("java -cp /usr/share/java/weka.jar weka.core.converters.CSVSaver -i " +
                       path + " | sed '1d; /^$/d'"));
    Row row = 0;
    std::size_t differences = 0;
    for (std::string text; std::getline(saved, text); ++row) {
      if (row == table.row_count()) FAIL("Weka reads more rows");
      std::istringstream line(text);
      for (std::size_t i = 0; i < table.attribute_count(); ++i) {
        if (!is_alike(table.attribute(i), cases.at(i, row), next_cell(line))) ++differences;
      }
      if (next_cell(line) != table.schema().decision.values[table.class_of(row)]) ++differences;
    }
    CHECK(row == table.row_count());
    CHECK(differences == 0);
  }
}

}  // namespace
}  // namespace aq::test
