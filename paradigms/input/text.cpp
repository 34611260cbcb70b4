#include "paradigms/input/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/locale/utf.hpp>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <fstream>
#include <numeric>
#include <vector>

namespace limen {
namespace {

void require_utf8(const Source& source) {
  namespace utf = boost::locale::utf;
  int line = 1;
  for (auto at = source.text.begin(); at != source.text.end();) {
    const utf::code_point character = utf::utf_traits<char>::decode(at, source.text.end());
    if (character == utf::illegal || character == utf::incomplete || character == 0) {
      throw InputError({source.name, line}, "this is not UTF-8 text",
                       "Save the file with the encoding UTF-8");
    }
    if (character == '\n') ++line;
  }
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path, int most_megabytes) {
  const auto require_small = [&](std::uintmax_t size) {
    if (size <= most_megabytes * std::size_t{1'000'000}) return;
    throw InputError({path.string()}, fmt::format("the file is over {} MB", most_megabytes),
                     "Check that this is the right file, or split it");
  };
  std::string bytes;
  // A pipe has no size until it has been read.
  if (std::error_code unreadable; is_regular_file(path, unreadable)) {
    require_small(file_size(path));
    bytes.reserve(file_size(path));
  }
  std::ifstream file(path, std::ios::binary);
  std::array<char, 1 << 16> chunk{};
  while (file.read(chunk.data(), chunk.size()).gcount() > 0) {
    bytes.append(chunk.data(), file.gcount());
    require_small(bytes.size());
  }
  if (!file.eof()) {
    throw InputError({path.string()}, "cannot be read: " + std::generic_category().message(errno),
                     "Check the path");
  }
  return bytes;
}

Source source_from(std::string name, std::string bytes) {
  Source source{std::move(name), std::move(bytes)};
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (source.text.starts_with(byte_order_mark)) source.text.erase(0, byte_order_mark.size());
  require_utf8(source);
  return source;
}

Source read_source(const std::filesystem::path& path, int most_megabytes) {
  return source_from(path.string(), read_bytes(path, most_megabytes));
}

std::string digest_of(const std::string& bytes) {
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::uuid{})(bytes));
}

std::string lower_case(std::string_view text) {
  return boost::algorithm::to_lower_copy(std::string(text), std::locale::classic());
}

std::string trimmed(std::string_view text) {
  return boost::algorithm::trim_copy(std::string(text), std::locale::classic());
}

std::optional<double> number_from(std::string_view text) {
  // Word processors and web pages have a minus sign of their own.
  if (constexpr std::string_view minus = "−"; text.starts_with(minus))
    return number_from('-' + std::string(text.substr(minus.size())));
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  const auto distance = [&](std::string_view other) { return edit_distance(word, other); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end()) return "Define one first";
  if (nearest->size() > 2 && distance(*nearest) <= (nearest->size() + 2) / 3) {
    return fmt::format("Did you mean '{}'?", *nearest);
  }
  return fmt::format("Use one of: {}", fmt::join(known, ", "));
}

void require_safe_name(std::string_view name, std::string_view what, const Location& where) {
  constexpr std::size_t longest = 64;
  const auto plain = [](char c) { return std::isalnum(c, std::locale::classic()); };
  if (name.empty() || name.size() > longest || !plain(name.front()) ||
      !std::ranges::all_of(name, [&](char c) { return plain(c) || c == '-' || c == '_'; })) {
    throw InputError(where, fmt::format("{} '{}' is not a safe file name", what, name),
                     fmt::format("Use up to {} unaccented letters, digits, '-' and '_', starting "
                                 "with a letter or digit",
                                 longest));
  }
}

}  // namespace limen
