#pragma once

#include <string>

namespace aq::test {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw fails the tests, as it should.
inline const std::string flu_header = R"(# aq-rules 1
decision Flu: yes (4), no (3)
attribute Temperature: very_high, high, normal
attribute Headache: yes, no
attribute Weakness: yes, no
voting lers
)";

/// The chapter's four rules.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw fails the tests, as it should.
inline const std::string flu_rules = flu_header + R"(
R1: IF Headache = yes THEN Flu = yes  [3 of 3]
R2: IF Temperature != normal AND Weakness = yes THEN Flu = yes  [2 of 2]
R3: IF Temperature != high AND Headache = no THEN Flu = no  [2 of 2]
R4: IF Headache = no AND Weakness = no THEN Flu = no  [2 of 2]
OTHERWISE Flu = yes
)";

}  // namespace aq::test
