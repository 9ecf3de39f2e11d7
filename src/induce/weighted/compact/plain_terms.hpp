#pragma once

#include "induce/weighted/compact/selection.hpp"

namespace aq::weighted {

/// Restates the rules of the concept in focus for a reader, where that loses next to nothing: a
/// threshold moves to a rounder number, and a lone condition names the exception and not the rule.
void make_terms_plain(const Problem& problem, Selection& selection);

}  // namespace aq::weighted
