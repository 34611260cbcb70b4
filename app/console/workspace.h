#pragma once

#include <filesystem>

#include "app/store/observer_file.h"

namespace limen {

/// The rig, the chosen protocol and its observers, as the console shows them. What cannot be read
/// becomes a message, never an exception.
class Workspace {
 public:
  struct Observer {
    std::string id;
    FileKind kind{};
    std::filesystem::path file;
    std::vector<SessionLog> sessions;
    /// Such as "not eligible", or why the file cannot be read.
    std::string remark;
  };

  Workspace(std::filesystem::path data, std::optional<std::string> rig_file);

  /// A file that reads well is listed from then on.
  void choose(const std::string& path_or_name);
  /// Reads everything again.
  void refresh();

  [[nodiscard]] std::filesystem::path study_folder() const { return data / protocol.value().name; }
  /// A command's words, and then --rig if one was given.
  [[nodiscard]] std::vector<std::string> with_rig(std::vector<std::string> words) const;

  std::filesystem::path data;
  std::vector<std::string> protocols;
  std::string chosen, rig_problem, protocol_problem;
  Rig rig = reference_rig();
  bool has_own_rig = false;
  std::optional<Protocol> protocol;
  std::vector<Observer> observers;
  /// Goes up with each reading.
  int version = 0;

 private:
  void read_observers();

  std::optional<std::string> rig_file_;
};

}  // namespace limen
