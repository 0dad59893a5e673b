// Hidden is not absent. Each of the person's files and folders beside the way to what commands are shown has
// an empty stand-in, in which nothing can be opened. A folder's can be listed, which inotify reports, so that
// a command that found it empty can be told why, and no read has to be watched.
#pragma once

#include <sys/stat.h>

#include <functional>
#include <map>
#include <mutex>

#include "base/fd.h"
#include "base/walls.h"

namespace gatesh::sandbox {

constexpr mode_t kShutFolderMode = S_ISVTX | 0444;
constexpr mode_t kShutFileMode = S_ISVTX;

struct ShutEntry {
  std::string path;
  bool is_folder = false;
};
// Not the optional settings that tools look for, which must stay absent.
[[nodiscard]] std::vector<ShutEntry> entries_to_shut(const std::string& folder);

// Safe to use from several threads.
class ListingWatch {
 public:
  // `stand_in` is where we can reach it, and `path` the person's.
  void watch(const std::string& stand_in, const std::string& path);

  [[nodiscard]] uint64_t now();
  // By any command: inotify does not say which.
  [[nodiscard]] Strings listed_since(uint64_t time);
  // Runs work of our own that may list some.
  void overlook(const std::function<void()>& work);

 private:
  void take_events(bool do_they_count);

  std::recursive_mutex mutex_;
  UniqueFd events_;
  std::map<int, std::string> watched_;
  std::map<std::string, uint64_t> last_listed_;
  uint64_t clock_ = 0;
};

// Makes and removes stand-ins in the private twin of one of ViewPlan::corridors, until it matches the
// person's. It leaves alone what a command made there, and the private paths that are `in_use`.
void shut_corridor(const std::string& folder, const std::string& twin, const Walls& walls,
                   const std::function<bool(const std::string& path)>& is_in_use, ListingWatch& listings);

// Files in the private home that no tool's own folder holds, as the person would spell them: what earlier
// versions let commands write there, or what could not be moved out. At most `enough`.
[[nodiscard]] Strings find_stranded_files(const Walls& walls, size_t enough);

}  // namespace gatesh::sandbox
