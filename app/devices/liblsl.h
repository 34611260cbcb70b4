#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace limen {

/// Lab Streaming Layer's C interface, loaded only when a rig asks for it. Its clock is ours.
class Liblsl {
 public:
  /// A stream's description, an inlet or an outlet.
  using Handle = std::shared_ptr<void>;
  enum Format : std::int32_t { doubles = 2, strings = 3 };

  /// A path, or a name for the system to look for. The library is never unloaded.
  explicit Liblsl(const std::string& library);

  /// The arguments must have exactly the types that lsl_c.h gives.
  template <class Result = void, class... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(function(name))(arguments...);
  }
  /// Refuses null, and has `destroy` called on it at the end.
  [[nodiscard]] Handle own(void* object, const char* destroy) const;
  [[nodiscard]] Handle describe_stream(const std::string& name, const char* type,
                                       std::int32_t channels, double rate, Format format) const;
  [[nodiscard]] Handle open_outlet(const Handle& description) const;

 private:
  [[nodiscard]] void* function(const char* name) const;

  void* library_;
};

}  // namespace limen
