#include "paradigms/input/error.h"

#include <fmt/core.h>

namespace limen {

InputError::InputError(const Location& where, std::string_view problem, std::string_view remedy)
    : std::runtime_error(fmt::format("{}{}: {}. {}{}", where.source,
                                     where.line > 0 ? fmt::format(":{}", where.line) : "", problem,
                                     remedy, remedy.ends_with('?') ? "" : ".")) {}

}  // namespace limen
