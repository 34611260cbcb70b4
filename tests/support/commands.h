#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace limen::test {

/// Runs the real program in a fresh account.
class AtTheTerminal : public testing::Test {
 protected:
  [[nodiscard]] Finished expect_status(int status, const Words& arguments) const {
    Finished finished = home.limen(arguments);
    EXPECT_EQ(finished.status, status) << finished.err;
    return finished;
  }

  std::string succeed(const Words& arguments) { return expect_status(0, arguments).out; }

  nlohmann::json json_of(Words arguments) {
    arguments.emplace_back("--json");
    return nlohmann::json::parse(succeed(arguments));
  }

  std::string refuse(const Words& arguments) {
    const Finished finished = expect_status(2, arguments);
    EXPECT_EQ(finished.out, "");
    return finished.err;
  }

  /// Gives the observer's file.
  std::string simulate(const std::string& protocol, const std::string& id, const Words& more = {}) {
    Words arguments{"simulate", protocol, "--observer", id, "--model", "linear", "--seed", "1"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return json_of(arguments)["file"];
  }

  Home home;
};

}  // namespace limen::test
