#pragma once

namespace limen {

inline constexpr int bad_input_status = 2;

/// Parses the arguments and carries out their verb. Gives the exit status, or throws.
int run_command_line(int argc, char** argv);

}  // namespace limen
