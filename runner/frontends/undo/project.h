// One workspace's history, with what it takes to read it. This is where other code starts:
//
//   const Project project{context};
//   const History history = project.history(since);
//   const Span span = history.since(since, conversation);
//   project.net_change(span)   what the span has come to; patch.h puts that in words
#pragma once

#include "runner/frontends/undo/net_change.h"
#include "runner/frontends/undo/restore.h"
#include "runner/settings/context.h"

namespace gatesh::undo {

class Project {
 public:
  // It must outlive this.
  explicit Project(const Context& context);

  // Times are nanoseconds since 1970.
  [[nodiscard]] History history(int64_t since = 0) const;
  // An age, a local time or a command's id.
  Result<int64_t> parse_when(const Setting& when) const;
  [[nodiscard]] NetChange net_change(const Span& span, const NetChangeOptions& options = {}) const;

  // What it replaces is kept in the entry `own`.
  [[nodiscard]] std::vector<Change> take_back(const Span& span, Heading own, bool is_forced) const;
  // Writes the span's old versions under the folder, which must be new or empty, and changes nothing else.
  Result<std::vector<Change>> copy_into(const Span& span, const std::string& folder) const;
  // What its commands did on other machines, in words.
  [[nodiscard]] Strings beyond_undo(const Span& span, bool is_whole_period) const;

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] const std::string& git() const { return git_; }
  // Relative to the workspace, if it is in there.
  [[nodiscard]] std::string shown(const std::string& path) const;
  // A path as the person wrote it. Its last name is not followed: it may be the very symlink that is meant.
  [[nodiscard]] std::string path_of(const std::string& written) const;

 private:
  [[nodiscard]] PlanOptions plan_options(bool is_forced) const;

  const Context& context_;
  std::string git_;
};

// `12d` is an age, and could be the start of an id.
constexpr size_t kShortestSureId = 6;

// An age, a local time or a UTC time, in nanoseconds since 1970. A time of day alone is the last such.
Result<int64_t> parse_moment(const Setting& when);

}  // namespace gatesh::undo
