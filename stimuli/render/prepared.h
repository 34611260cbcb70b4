#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>
#include <vector>

#include "stimuli/scene.h"

namespace limen {

template <class Kind, class Visit>
void for_each_item(std::span<const Scene* const> scenes, Visit visit) {
  for (const Scene* scene : scenes) {
    for (const Item& item : scene->items) {
      if (const auto* found = std::get_if<Kind>(&item)) visit(*found);
    }
  }
}

/// What was made ahead for items, once for all those that are `alike`.
template <class Kind, class Made, bool (*alike)(const Kind&, const Kind&)>
class Prepared {
 public:
  /// Makes what these scenes' items lack, and forgets what none of them needs.
  template <class Make>
  void renew(std::span<const Scene* const> scenes, Make make) {
    std::erase_if(entries_, [&](const Entry& entry) {
      bool needed = false;
      for_each_item<Kind>(scenes, [&](const Kind& item) { needed |= alike(item, entry.item); });
      return !needed;
    });
    for_each_item<Kind>(scenes, [&](const Kind& item) {
      if (find(item) == entries_.end()) entries_.push_back({item, make(item)});
    });
  }

  [[nodiscard]] const Made& at(const Kind& item) const {
    const auto found = find(item);
    if (found == entries_.end()) throw std::logic_error("an item was drawn without being prepared");
    return found->made;
  }

 private:
  struct Entry {
    Kind item;
    Made made;
  };

  [[nodiscard]] auto find(const Kind& item) const {
    return std::find_if(entries_.begin(), entries_.end(),
                        [&](const Entry& entry) { return alike(item, entry.item); });
  }

  std::vector<Entry> entries_;
};

}  // namespace limen
