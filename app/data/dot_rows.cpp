#include "app/data/dot_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "paradigms/dots/conditions.h"

namespace limen {
namespace {

std::string_view name_for(std::string_view role, const ColumnNames& names) {
  const auto named = names.find(role);
  return named != names.end() ? named->second : role;
}

/// +1 for counterclockwise, and −1 for clockwise.
double sense_in(const Table::Row& row, std::size_t column) {
  const double sense = row.number(column);
  if (std::abs(sense) != 1)
    row.refuse(column, row.text(column) + " is not 1 or -1",
               "Code counterclockwise 1, and clockwise -1");
  return sense;
}

double turn_in(const Table::Row& row, std::size_t column, bool may_have_sign) {
  const double turn = may_have_sign ? std::abs(row.number(column)) : row.number(column);
  if (turn < 0 || turn > dots::greatest_deviation) {
    row.refuse(column,
               fmt::format("{} is not from 0 to {}", row.text(column), dots::greatest_deviation),
               "Give the size of the turn in degrees, without its sign");
  }
  return turn;
}

}  // namespace

ColumnNames DotRows::read_names(const std::vector<std::string>& columns) {
  Names roles(dots::condition_columns.begin(), dots::condition_columns.end());
  roles.insert(roles.end(), {"observer", "correct", "yes", "trials", "sign", "choice", "rt"});
  return read_column_names(columns, roles, "set_size=N");
}

std::vector<Columns> DotRows::headers(const ColumnNames& names) {
  std::vector<Columns> headers{{"correct"}, {"yes", "trials"}, {"choice"}};
  for (Columns& header : headers) {
    header.insert(header.begin(), {"set_size", "deviation"});
    for (std::string_view& role : header) role = name_for(role, names);
  }
  return headers;
}

DotRows::DotRows(const Table& table, const ColumnNames& names) {
  for (const auto& [role, column] : names) {
    if (column != "none") require_column("--columns", table, column);
  }
  for (const auto& [role, column] : std::initializer_list<std::pair<const char*, Column*>>{
           {"observer", &observer},
           {"deviating", &deviating},
           {"rt", &rt},
           {"set_size", &set_size_},
           {"deviation", &deviation_},
           {"noisy_items", &noisy_items_},
           {"target_noisy", &target_noisy_},
           {"distractor_deviation", &distractor_deviation_},
           {"correct", &correct_},
           {"trials", &trials_},
           {"sign", &sign_},
           {"choice", &choice_}}) {
    *column = table.find(name_for(role, names));
  }
  for (const char* usual : {"subj_idx", "subject", "participant"}) {
    if (!observer && !names.contains("observer")) observer = table.find(usual);
  }
  if (trials_ && !correct_) {
    if (sign_ && !names.contains("yes")) {
      throw InputError(
          {table.name()},
          "it has a column sign, so yes could count either correct or counterclockwise reports",
          "Give the number correct, in a column named correct");
    }
    correct_ = require_column("--columns", table, std::string(name_for("yes", names)));
  }
  if (trials_ || (correct_ && !sign_)) choice_.reset();
  if (!choice_) sign_.reset();
}

bool DotRows::lacks_a_value(const Table::Row& row) const {
  return std::ranges::any_of(
      std::array{set_size_, deviation_, deviating, correct_, trials_, sign_, choice_},
      [&](Column column) { return column && !has(row, column); });
}

// With a choice and no sign, the deviation carries the sign.
double DotRows::deviation(const Table::Row& row) const {
  return turn_in(row, deviation_.value(), choice_ && !sign_);
}

Values DotRows::condition(const Table::Row& row) const {
  const auto count = [&](std::size_t column, int most) {
    const int found = whole_in(row, column, most, "Correct it");
    if (found == 0 && column != noisy_items_) row.refuse(column, "it is 0", "Give 1 or more");
    return found;
  };
  const int dots = count(set_size_.value(), tracking::most_dots);
  Values values{{"set_size", dots}, {"deviation", deviation(row)}};
  if (deviating) values["deviating"] = count(*deviating, dots);
  const int noisy = has(row, noisy_items_) ? count(*noisy_items_, dots) : -1;
  if (noisy >= 0) values["noisy_items"] = noisy;
  if (has(row, target_noisy_)) {
    const bool dim = response_in(row, *target_noisy_);
    if (noisy == (dim ? 0 : dots))
      row.refuse(*target_noisy_, fmt::format("it cannot be so with {} of {} dots dim", noisy, dots),
                 "Correct it");
    values["target_noisy"] = dim ? 1 : 0;
  }
  if (has(row, distractor_deviation_))
    values["distractor_deviation"] = turn_in(row, *distractor_deviation_, false);
  return values;
}

bool DotRows::chose_rightly(const Table::Row& row) const {
  const double sign = sign_ ? sense_in(row, *sign_) : row.number(deviation_.value());
  if (sign == 0)
    row.refuse(*deviation_, "a turn of 0 has no sense",
               "Add a column sign, or leave such rows out");
  return sign * sense_in(row, choice_.value()) > 0;
}

std::optional<bool> DotRows::turns_counterclockwise(const Table::Row& row) const {
  const std::optional<double> sign = has(row, sign_) ? row.as_number(*sign_) : std::nullopt;
  return sign ? std::optional(*sign > 0) : std::nullopt;
}

Count DotRows::correct(const Table::Row& row) const {
  if (trials_) return count_in(row, deviation(row), correct_.value(), *trials_);
  const bool right = correct_ ? response_in(row, *correct_) : chose_rightly(row);
  if (correct_ && choice_ && right != chose_rightly(row))
    row.refuse(*correct_, "it disagrees with sign and choice",
               "Correct it, or pass those over with --columns sign=none");
  return {deviation(row), right ? 1 : 0, 1};
}

}  // namespace limen
