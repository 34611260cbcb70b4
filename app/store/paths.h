#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

namespace limen {

/// A file never mixes these. Where a folder does, the earliest in this order is the one meant.
enum class FileKind { real, pilot, simulated };

inline constexpr std::array<std::string_view, 3> file_kind_names{"real", "pilot", "simulated"};

inline std::string_view name_of(FileKind kind) {
  return file_kind_names.at(static_cast<std::size_t>(kind));
}

/// None depends on the working directory.
std::filesystem::path default_data_folder();
std::filesystem::path saved_rig_path();
std::filesystem::path kept_fits_folder();

/// An ID from a CSV file can be any text. Other characters than letters, digits and '_' become %XX.
std::string file_name_from(std::string_view id);

/// <observer>.sqlite, with ".pilot" or ".simulated" before the ending.
std::string observer_file_name(const std::string& observer, FileKind kind);

/// That name in DATA/<protocol>. Refuses an ID that is not a safe file name, or that differs from
/// another there only in letter case.
std::filesystem::path observer_path(const std::filesystem::path& data, const std::string& protocol,
                                    const std::string& observer, FileKind kind);

}  // namespace limen
