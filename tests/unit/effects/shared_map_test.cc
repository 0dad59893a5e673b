#include "classifier/effects/shared_map.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace gatesh::effects {
namespace {

using Plain = std::map<std::string, int>;

Plain items_of(const SharedMap<int>& map, std::string_view prefix) {
  Plain items;
  map.each(prefix, [&items](const std::string& key, int item) {
    EXPECT_TRUE(items.empty() || items.rbegin()->first < key);
    items[key] = item;
  });
  return items;
}

// Three maps are changed and copied over one another, beside three plain ones.
TEST(SharedMap, BehavesAsAPlainMap) {
  std::mt19937 random{3};  // NOLINT(bugprone-random-generator-seed)
  SharedMap<int> maps[3];
  Plain plain[3];
  for (int round = 0; round < 3000; ++round) {
    const size_t one = random() % 3;
    const size_t other = random() % 3;
    const std::string key = std::to_string(random() % 40);
    if (const size_t step = random() % 8; step == 0) {
      maps[one] = SharedMap{maps[other]};
      plain[one] = Plain{plain[other]};
    } else if (step < 3) {
      maps[one].erase(key);
      plain[one].erase(key);
    } else {
      maps[one].edit(key) = plain[one][key] = static_cast<int>(random() % 3);
    }
    ASSERT_EQ(items_of(maps[other], ""), plain[other]);
    ASSERT_EQ(maps[other].size(), plain[other].size());
    ASSERT_EQ(maps[other].find(key) != nullptr, plain[other].contains(key));
    ASSERT_EQ(maps[one] == maps[other], plain[one] == plain[other]);

    Plain prefixed = plain[other];
    std::erase_if(prefixed, [&key](const auto& entry) { return !entry.first.starts_with(key); });
    ASSERT_EQ(items_of(maps[other], key), prefixed);
    ASSERT_EQ(maps[other].has_prefix(key), !prefixed.empty());

    Plain patched = plain[one];
    maps[one].each_difference(maps[other],
                              [&patched](const std::string& name, const int* mine, const int* theirs) {
                                EXPECT_TRUE(mine == nullptr || theirs == nullptr || *mine != *theirs);
                                if (theirs == nullptr)
                                  patched.erase(name);
                                else
                                  patched[name] = *theirs;
                              });
    ASSERT_EQ(patched, plain[other]);
  }
}

}  // namespace
}  // namespace gatesh::effects
