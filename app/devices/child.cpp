#include "app/devices/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <tuple>

namespace limen {
namespace {

void require(bool success) {
  if (!success)
    throw std::system_error(errno, std::generic_category(), "cannot start another limen");
}

/// The end to read from comes first.
std::pair<Descriptor, Descriptor> make_pipe() {
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor memory_file(const std::string& bytes) {
  Descriptor file(memfd_create("limen", MFD_CLOEXEC));
  require(pwrite(file.number(), bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return file;
}

template <class Read>
std::string drain(Read read_some) {
  std::string text;
  std::array<char, 16384> bytes{};
  for (ssize_t count = 0; (count = read_some(bytes.data(), bytes.size())) > 0;)
    text.append(bytes.data(), count);
  return text;
}

}  // namespace

// Standard error is a file, which unlike a pipe can neither fill up nor break.
Child::Child(std::vector<std::string> arguments, const std::optional<std::string>& input)
    : errors_(memory_file("")) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  Descriptor its_input;
  Descriptor its_output;
  std::tie(its_input, input_) = input ? std::pair{memory_file(*input), Descriptor()} : make_pipe();
  std::tie(output_, its_output) = make_pipe();
  for (const Descriptor* own : {&input_, &output_}) fcntl(own->number(), F_SETFL, O_NONBLOCK);

  arguments.insert(arguments.begin(), "limen");
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, its_input.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, its_output.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&streams, errors_.number(), STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  errno = posix_spawn(&id_, "/proc/self/exe", &streams, &attributes, pointers.data(), environ);
  const bool started = errno == 0;
  posix_spawn_file_actions_destroy(&streams);
  posix_spawnattr_destroy(&attributes);
  require(started);
}

void Child::send(const std::string& text) const {
  // One that has ended needs nothing more.
  [[maybe_unused]] const ssize_t written = write(input_.number(), text.data(), text.size());
}

std::string Child::take_output() const {
  return drain([&](char* bytes, std::size_t room) { return read(output_.number(), bytes, room); });
}

std::string Child::take_errors() {
  return drain([&](char* bytes, std::size_t room) {
    const ssize_t count = pread(errors_.number(), bytes, room, errors_taken_);
    errors_taken_ += std::max<ssize_t>(0, count);
    return count;
  });
}

std::optional<int> Child::status() {
  if (int raw = 0; !status_ && waitpid(id_, &raw, WNOHANG) == id_)
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  return status_;
}

void Child::terminate() {
  if (!status()) kill(id_, SIGTERM);
}

}  // namespace limen
