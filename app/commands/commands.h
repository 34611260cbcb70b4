#pragma once

// A struct of options and a function for each verb. Each is defined in the file of its name.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace limen {

struct ProtocolOptions {
  std::string protocol;
  std::optional<std::string> rig;
  bool json = false;
};
void check(const ProtocolOptions& options);

struct ObserverOptions : ProtocolOptions {
  std::string observer;
  std::optional<std::string> data, contrast;
  std::optional<std::uint64_t> seed;
  bool force = false;
};

/// By the option that gave each.
using GivenAnswers = std::map<std::string, std::string>;

struct RunOptions : ObserverOptions {
  bool pilot = false;
  GivenAnswers answers;
};
void run(const RunOptions& options);

struct SimulateOptions : ObserverOptions {
  std::string model;
  std::optional<std::string> parameters;
  std::optional<int> sessions;
};
void simulate(const SimulateOptions& options);

struct AmendOptions {
  std::filesystem::path file;
  GivenAnswers answers;
  bool json = false;
};
void amend(const AmendOptions& options);

struct ReplayOptions {
  std::filesystem::path file;
  int trial = 0;
  std::optional<std::string> out;
  bool force = false, json = false;
};
void replay(const ReplayOptions& options);

struct SummaryOptions {
  std::vector<std::filesystem::path> data;
  std::optional<std::string> block, contrast;
  bool json = false;
};
void summary(const SummaryOptions& options);

struct ExportOptions {
  std::vector<std::filesystem::path> data;
  std::string out;
  bool force = false, json = false;
};
void export_csv(const ExportOptions& options);

}  // namespace limen
