#include <utility>

#include "app/commands/commands.h"
#include "app/console/home.h"
#include "app/console/run_view.h"

namespace limen {

void console(const ConsoleOptions& options) {
  Workspace workspace(
      absolute(options.data ? std::filesystem::path(*options.data) : default_data_folder()),
      options.rig);
  if (options.protocol) workspace.choose(*options.protocol);
  Shell shell(workspace.rig.monitor, options.scale);
  Home home(workspace);
  std::optional<RunView> run;
  bool leaving = false;
  const auto draw = [&] {
    if (run) {
      leaving = !run->draw(shell);
    } else if (const auto arguments = home.draw()) {
      run.emplace(*arguments, workspace.with_rig({"--protocol=" + workspace.chosen}));
    }
  };
  while (shell.frame(draw)) {
    if (!std::exchange(leaving, false)) continue;
    run.reset();
    workspace.refresh();
  }
}

}  // namespace limen
