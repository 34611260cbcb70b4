#pragma once

#include "paradigms/paradigm.h"

namespace limen {

/// An experiment that the protocol itself spells out.
ParadigmKind custom_paradigm();

namespace custom {
inline constexpr std::string_view paradigm_name = "custom";
}  // namespace custom

}  // namespace limen
