#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "app/devices/link.h"

namespace limen {

/// The reply may yet come, and pass for a later one, so the meter must not be asked again.
class NoReply : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

class Photometer {
 public:
  virtual ~Photometer() = default;
  /// Throws DeviceError for anything but a luminance: an error, nonsense or silence.
  virtual Luminance read() = 0;
};

/// How long a meter may take over a reply. Dark patches take longest.
inline constexpr Seconds meter_patience{40};

/// ArgyllCMS's, with these further arguments.
std::unique_ptr<Photometer> open_spotread(const std::vector<std::string>& arguments,
                                          Seconds patience = meter_patience);
/// LS-100 or LS-110.
std::unique_ptr<Photometer> open_minolta(const std::filesystem::path& port,
                                         Seconds patience = Seconds{5});
/// PR-655 or PR-670.
std::unique_ptr<Photometer> open_photo_research(const std::filesystem::path& port,
                                                Seconds patience = meter_patience);

}  // namespace limen
