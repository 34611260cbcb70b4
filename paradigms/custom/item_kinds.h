#pragma once

#include "paradigms/custom/item.h"

namespace limen::custom {

/// An item's settings in one trial or, during a check, in many.
class ItemValues {
 public:
  ItemValues(const ItemPlan& item, Evaluation& values) : plan(item), evaluation(values) {}

  [[nodiscard]] bool has(std::string_view key) const { return plan.find(key) != nullptr; }
  [[nodiscard]] Range range(std::string_view key) const { return evaluation(*plan.find(key)); }
  /// Of one trial.
  [[nodiscard]] double operator[](std::string_view key) const { return range(key).low; }
  /// Throws a `Doubt` if it is not yet one word.
  [[nodiscard]] const std::string& word(std::string_view key) const;
  /// A duration that must be whole frames.
  [[nodiscard]] Range frames(std::string_view key) const;
  [[nodiscard]] Doubt doubt(std::string_view key, std::string problem, std::string remedy) const;

  [[nodiscard]] const Rig& rig() const { return plan.display().rig; }
  [[nodiscard]] double background() const { return plan.display().style.background.value; }

  const ItemPlan& plan;
  Evaluation& evaluation;
};

/// What building an item needs besides its settings.
struct Placing {
  Point centre;
  Showing showing;
  /// Of the temporal envelope, from 0 to 1.
  double envelope = 1;
  std::uint64_t seed = 0;
};

/// Its keys are the grammar's section of the same name.
struct ItemKind {
  std::string_view name;
  Role role;
  /// All but the position. Throws a `Doubt` of what the keys' own limits do not cover.
  Footprint (*measure)(const ItemValues& values);
  void (*build)(const ItemValues& values, const Placing& placing, Scene& scene);
};

std::span<const ItemKind> item_kinds();

/// The upright box round it.
Footprint turned_rectangle(double length, double width, Range angle);

// Each group of kinds has a file of its own.
std::vector<ItemKind> pattern_kinds();
std::vector<ItemKind> shape_kinds();
ItemKind tone_kind();

}  // namespace limen::custom
