#include "runner/frontends/undo/tree.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::undo {

Status set_mode(const DirEntry& file, uint32_t mode) {
  TRY_ASSIGN(const UniqueFd place, file.open(O_PATH));
  return checked(::chmod(descriptor_path(place.get()).c_str(), mode & 07777), file.path);
}

Version OpenedFolders::look(const std::string& path) {
  // The folders above it have been looked at, and are no symlinks.
  Version version = Version::of(entry_info(path));
  constexpr uint32_t kToLook = S_IRUSR | S_IXUSR;
  if (const auto known = modes_.find(path); known != modes_.end()) {
    version.mode = known->second;
  } else if (version.is_folder() && (version.mode & kToLook) != kToLook &&
             ::access(path.c_str(), R_OK | X_OK) != 0) {
    if (const auto folder = DirEntry::at(path); folder && set_mode(*folder, version.mode | kToLook))
      modes_[path] = version.mode;
  }
  return version;
}

void OpenedFolders::clear() {
  for (const auto& [path, mode] : std::exchange(modes_, {}))
    if (const auto folder = DirEntry::at(path)) (void)set_mode(*folder, mode);
}

Tree::Tree(OpenedFolders& opened) : opened_{&opened} {
  root_->origin = "/";
  root_->then.version = root_->now = Version::of(entry_info("/"));
  root_->is_present = true;
}

std::unique_ptr<Node>& Tree::child(Node& folder, std::string_view name) {
  if (const auto known = folder.children.find(name); known != folder.children.end()) return known->second;
  auto node = std::make_unique<Node>();
  if (folder.now.is_folder() && !folder.is_listed) {
    std::string origin = join_path(folder.origin, name);
    node->then.version = node->now = opened_->look(origin);
    node->then.area = folder.then.area;
    node->is_present = static_cast<bool>(node->now);
    if (node->now) node->origin = std::move(origin);
  }
  return folder.children.emplace(name, std::move(node)).first->second;
}

Node& Tree::at(std::string_view path) {
  Node* node = root_.get();
  for (size_t start = 1, end = 0; start < path.size(); start = end + 1) {
    end = std::min(path.find('/', start), path.size());
    node = child(*node, path.substr(start, end - start)).get();
  }
  return *node;
}

void Tree::list(Node& folder) {
  if (!folder.now.is_folder() || folder.is_listed) return;
  for (const std::string& name : list_folder(folder.origin).value_or({})) child(folder, name);
  folder.is_listed = true;
}

void Tree::erase(Node& node) {
  list(node);
  for (auto& [name, inner] : node.children) erase(*inner);
  node.then.version = {};
  node.then.folder_step = nullptr;
  node.then.why_left.clear();
}

Node* Tree::make_folders_above(std::string_view path, Area area, bool replaces) {
  const std::string_view above = parent_path(path);
  Node& folder = at(above);
  if (folder.then.version.is_folder()) return nullptr;
  if (folder.then.version && !replaces) return &folder;
  if (Node* obstacle = make_folders_above(above, area, replaces)) return obstacle;
  const mode_t mask = ::umask(0);
  ::umask(mask);
  folder.then.version = folder.now.is_folder() ? folder.now : Version{.mode = S_IFDIR | (0777 & ~mask)};
  folder.then.area = area;
  return nullptr;
}

// None of `from` is on the disk, so what is at `to` can stay until it is replaced.
void Tree::graft(Node& from, Node& to) {
  to.then = std::exchange(from.then, {});
  for (auto& [name, inner] : from.children) graft(*inner, *child(to, name));
}

void Tree::move(const std::string& from, const std::string& to, const Step& step) {
  std::unique_ptr<Node>& source = child(at(parent_path(from)), file_name(from));
  std::unique_ptr<Node>& target = child(at(parent_path(to)), file_name(to));
  if (!source->is_present) return graft(*source, *target);
  at(parent_path(from)).is_disturbed = source->is_disturbed = true;
  for (std::string_view above = parent_path(to); above != "/"; above = parent_path(above))
    at(above).is_present = true;
  at(parent_path(to)).is_disturbed = true;
  renames_.push_back({from, to, source.get(), std::move(target), &step});
  target = std::exchange(source, std::make_unique<Node>());
}

void Tree::visit(const std::function<void(const std::string&, Node&)>& visitor) {
  const auto descend = [&visitor](const auto& self, const std::string& path, Node& node) -> void {
    visitor(path, node);
    for (auto& [name, inner] : node.children) self(self, join_path(path, name), *inner);
  };
  descend(descend, "/", *root_);
}

}  // namespace gatesh::undo
