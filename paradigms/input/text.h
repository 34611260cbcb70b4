#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "paradigms/input/error.h"

namespace limen {

class Attachments;

/// The text of a file, and what to call the file in messages.
struct Source {
  std::string name;
  std::string text;
  /// The files that a protocol names, such as images. Without these it can name none.
  std::shared_ptr<Attachments> attachments;
  /// A protocol that has been run is not proved again, so no stricter check can shut its data in.
  bool has_run = false;
};

std::string read_bytes(const std::filesystem::path& path, int most_megabytes);
/// Refuses what is not UTF-8, and drops a byte-order mark.
Source source_from(std::string name, std::string bytes);
/// Reads UTF-8, without its byte-order mark.
Source read_source(const std::filesystem::path& path, int most_megabytes);

/// A name for these bytes, from their SHA-1.
std::string digest_of(const std::string& bytes);

std::string lower_case(std::string_view text);
std::string trimmed(std::string_view text);
/// A finite decimal number that is the whole of `text`.
std::optional<double> number_from(std::string_view text);

/// "1 trial", "2 trials".
std::string counted(std::size_t count, std::string_view noun);
/// A remedy for a word that is not among `known`: the nearest, if one is near, or else the list.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

/// Refuses a name that could not be a file name on every system.
void require_safe_name(std::string_view name, std::string_view what, const Location& where);

}  // namespace limen
