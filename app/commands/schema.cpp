#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/printing/output.h"
#include "app/manual/grammar_pages.h"

namespace limen {

void schema(const SchemaOptions& options) {
  options.reference ? fmt::print("{}", grammar_reference()) : print_json(grammar_schema());
}

}  // namespace limen
