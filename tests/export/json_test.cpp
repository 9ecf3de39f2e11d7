#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq::test {
namespace {

TEST_CASE("the JSON holds the whole model") {
  const Scratch scratch;
  scratch.write("r.txt", R"(decision d: a (6), "é\u001b" (2)
attribute x: number
attribute on: date
attribute k: p, q
voting precision
cost a = 2
R4: IF 1 < x <= 2.5 AND on > 2024-01-31 AND k != p THEN d = a [3 of 4]
R9: IF x is missing THEN d = "é\u001b" [0 of 0] weight -0.5
OTHERWISE d = a
)");
  scratch.write("check.py", R"(
import json, sys
model = json.load(sys.stdin)
assert (model["format"], model["version"], model["otherwise"]) == ("aq-rules", 1, "a")
assert (model["case"], model["decimal"], model["date_format"]) == ("auto", None, None)
assert model["decision"]["classes"] == [
    {"name": "a", "rows": 6, "cost": 2, "base": 0},
    {"name": "\u00e9\x1b", "rows": 2, "cost": 1, "base": 0}]
assert [a["type"] for a in model["attributes"]] == ["number", "date", "nominal"]
first, second = model["rules"]
x, on, k = first["conditions"]
assert x == {"attribute": "x", "test": "interval", "low": 1, "low_closed": False,
             "high": 2.5, "high_closed": True}
assert (on["low"], on["high"]) == ("2024-01-31", None)
assert k == {"attribute": "k", "test": "not in", "values": ["p"]}
assert (first["id"], first["right"], first["matched"], first["lift"]) == ("R4", 3, 4, 1)
assert first["vote"] * 3 == model["voting"]["unit"] * 4
assert (second["weight"], second["precision"], second["precision_interval"]) == (-0.5, None, None)
print("whole")
)");
  CHECK(scratch.output("aq export r.txt --to json | python3 check.py") == "whole\n");
}

}  // namespace
}  // namespace aq::test
