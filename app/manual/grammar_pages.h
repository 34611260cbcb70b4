#pragma once

#include <string>

#include "app/store/json.h"

// The grammar that the parser follows, in the forms that editors and people read.
namespace limen {

/// JSON Schema, draft 7. It knows keys and shapes, and leaves units and ranges to `limen check`.
Json grammar_schema();
/// Markdown.
std::string grammar_reference();

}  // namespace limen
