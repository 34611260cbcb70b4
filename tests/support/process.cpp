#include "tests/support/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

namespace limen::test {
namespace {

std::vector<char*> pointers(Words& words) {
  std::vector<char*> list;
  for (std::string& word : words) list.push_back(word.data());
  list.push_back(nullptr);
  return list;
}

pid_t spawn(Words command, Environment environment, Folder& streams, const std::string& input) {
  const std::string in = streams.write("in", input);
  for (const char* name : {"PATH", "LSLAPICFG", "LSAN_OPTIONS", "TSAN_OPTIONS", "LP_NUM_THREADS"}) {
    if (const char* value = std::getenv(name)) environment.emplace(name, value);
  }
  Words variables;
  for (const auto& [name, value] : environment)
    variables.emplace_back(name).append("=").append(value);
  const std::vector<char*> arguments = pointers(command);
  const std::vector<char*> settings = pointers(variables);
  const std::string out = streams / "out";
  const std::string err = streams / "err";
  const pid_t id = fork();
  if (id < 0) throw std::runtime_error("cannot start " + command.front());
  if (id > 0) return id;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(open(in.c_str(), O_RDONLY), STDIN_FILENO);
  dup2(creat(out.c_str(), 0600), STDOUT_FILENO);
  dup2(creat(err.c_str(), 0600), STDERR_FILENO);
  execvpe(arguments.front(), arguments.data(), settings.data());
  _exit(127);
}

}  // namespace

Process::Process(const Words& command, Environment environment, const std::string& input)
    : id_(spawn(command, std::move(environment), streams_, input)) {}

Process::~Process() {
  if (!running()) return;
  signal(SIGTERM);
  waitpid(id_, nullptr, 0);
}

bool Process::running() {
  if (int status = 0; status_ < 0 && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_ < 0;
}

void Process::signal(int number) const { kill(id_, number); }

Finished Process::wait() {
  wait_until([&] { return !running(); });
  return {status_, out(), contents(streams_ / "err")};
}

void wait_until(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 9min;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("waited in vain");
    std::this_thread::sleep_for(5ms);
  }
}

// Without -noreset, the server would forget its keyboard layout whenever its last client left.
VirtualScreen::VirtualScreen(const std::string& size, int depth)
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", size + "x" + std::to_string(depth),
               "-nolisten", "tcp", "-noreset"}) {
  wait_until([&] { return server_.out().ends_with('\n') || !server_.running(); });
  if (!server_.running()) throw std::runtime_error("Xvfb failed: " + server_.wait().err);
  display_ = ":" + std::to_string(std::stoi(server_.out()));
}

void VirtualScreen::client(const Words& command) const {
  const Finished finished = Process(command, {{"DISPLAY", display_}}).wait();
  if (finished.status != 0) throw std::runtime_error(command.front() + " failed: " + finished.err);
}

Process Home::start(Words arguments, const std::string& input) const {
  arguments.insert(arguments.begin(), LIMEN_PROGRAM);
  return Process(arguments, environment, input);
}

}  // namespace limen::test
