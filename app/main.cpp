#include <csignal>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <iostream>

#include "app/commands/command_line.h"
#include "paradigms/input/error.h"

int main(int argc, char** argv) {
  // A file-size quota should pause a run as a full disk does, not kill it.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    const int status = limen::run_command_line(argc, argv);
    if (std::fflush(stdout) != 0) throw std::runtime_error("the output could not be written");
    return status;
  } catch (const limen::InputError& error) {
    std::cerr << "limen: " << error.what() << '\n';
    return limen::bad_input_status;
  } catch (const std::bad_alloc&) {
    std::cerr << "limen: there is not enough memory. Close other programs, or give it less data at "
                 "once.\n";
    return 1;
  } catch (const std::filesystem::filesystem_error& error) {
    std::cerr << "limen: " << error.path1().string() << ": " << error.code().message()
              << ". Check that it is in place, and that you may use it and its folder.\n";
    return 1;
  } catch (const std::exception& error) {
    std::cerr << "limen: " << error.what() << '\n';
    return 1;
  }
}
