#pragma once

#include <functional>

#include "paradigms/expression/graph.h"

namespace limen::expression {

/// Gives what a name stands for, or refuses it.
using Resolver = std::function<Expression(const std::string& name)>;

/// `text` is all or part of `source`, which must outlive the graph. A general library such as
/// muparser would not do: these expressions have units, text, and a range over all trials.
Expression parse(Graph& graph, std::string_view text, const Setting& source,
                 const Resolver& resolve);

}  // namespace limen::expression
