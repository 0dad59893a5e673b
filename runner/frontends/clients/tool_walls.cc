#include "runner/frontends/clients/tool_walls.h"

#include <arpa/inet.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/url.h"
#include "classifier/review/inquiry.h"
#include "runner/frontends/clients/temporary_files.h"
#include "sandbox/egress/policy.h"
#include "sandbox/guard/git_files.h"

namespace gatesh::clients {
namespace {

using agent_tools::FileUse;

// The first stands, unless a later one is stricter.
void object(std::optional<Objection>& strictest, Decision decision, Category category, std::string reason,
            std::string safer = "") {
  if (!strictest || decision > strictest->decision)
    strictest = {decision, category, std::move(reason), std::move(safer)};
}

// One path that a tool was given, as each side would follow it.
class GivenPath {
 public:
  GivenPath(const FileUse& use, const Context& context)
      : use_{use},
        context_{context},
        walls_{context.situation.walls},
        temporary_{context},
        path_{agent_tools::resolve(use.path, context.situation)},
        tools_path_{real_path(absolute_path(context.situation.folder, expand_home(use.path, walls_.home)))} {}

  void guard_read(std::optional<Objection>& strictest) const {
    const auto names_it = [this](const std::string& said) { return contains(said, path_); };
    if (is_only_others() && tools_path_ != path_)
      object(strictest, Decision::deny, Category::secrets,
             concat(path_, " is another program's link to ", tools_path_, '.'), "name that file");
    else if (is_only_others() && std::ranges::none_of(context_.situation.intents, names_it))
      object(strictest, Decision::ask, Category::secrets, path_ + " is another program's temporary file.");
    const auto is_passed = [this](const PathPattern& denied) {
      const auto nearest = denied.nearest_match();
      return is_within(denied.anchor(), path_) ? !denied.is_literal() || entry_info(nearest.value_or("/"))
                                               : is_within(path_, denied.anchor());
    };
    if (use_.how == FileUse::How::read && is_folder(path_) &&
        std::ranges::any_of(walls_.unreadable, is_passed))
      object(strictest, Decision::deny, Category::rule,
             concat("a search of ", path_, " could show what a `Read` rule denies."),
             "run `grep` in the shell, which cannot open those files");
  }

  void guard_change(std::optional<Objection>& strictest) const {
    const bool is_temporary = temporary_.covers(path_) || temporary_.is_redirected(path_);
    const bool is_others = temporary_.covers(path_)
                               ? temporary_.is_foreign(path_)
                               : !is_temporary && zones::zone_of(path_, walls_) == zones::Zone::scratch &&
                                     !is_within_any(path_, walls_.write);
    if (is_others)
      object(strictest, Decision::deny, Category::local_destruction,
             path_ + " is among other programs' temporary files.", "choose a new name directly in /tmp");
    else if (tools_path_ != path_)
      object(strictest, Decision::deny, Category::local_destruction,
             use_.path + " leads through a link that only the tool, or only commands, can see.",
             "name " + path_);
    else if (context_.sandbox.is_read_only && !is_temporary)
      object(strictest, Decision::deny, Category::profile,
             concat("the profile ", context_.config.profile, " changes no files."));
    else if (sandbox::git_file_kind(path_, {.walls = walls_, .git = context_.places.git}) !=
             sandbox::GitFile::other)
      object(strictest, Decision::ask, Category::persistence,
             path_ + " decides what git runs outside the sandbox.", "use `git config`");
  }

  // Returns where to read it instead, or nothing.
  [[nodiscard]] Result<std::string> line_up() const {
    const std::string inside = walls_.outside_path(path_);
    if (use_.changes()) {
      if (temporary_.covers(path_)) TRY(temporary_.show_to_tool(path_, true));
      return std::string{};
    }
    if (is_only_others()) {
      // A folder, or a very large file, stays with the tool.
      std::ignore = temporary_.show_to_commands(path_);
      return std::string{};
    }
    const bool is_elsewhere = temporary_.covers(path_) ? temporary_.is_foreign(path_) || is_folder(inside) ||
                                                             !temporary_.show_to_tool(path_, false)
                                                       : review::is_only_in_sandbox(path_, walls_);
    if (is_elsewhere && real_path(inside) != inside)
      return Error{.cause = use_.path + " has just become a link"};
    return is_elsewhere ? inside : tools_path_ == path_ ? "" : path_;
  }

 private:
  // Whether the tool would get another program's temporary file, there being none of the sandbox's own.
  [[nodiscard]] bool is_only_others() const {
    return temporary_.covers(path_) && !entry_info(walls_.outside_path(path_)) && entry_info(path_) &&
           temporary_.is_foreign(path_);
  }

  const FileUse& use_;
  const Context& context_;
  const Walls& walls_;
  const TemporaryFiles temporary_;
  const std::string path_;  // for commands, and as the gate has judged it
  const std::string tools_path_;
};

// As a URL parser takes it, which reads `0xcb.0.113.1` for an address too.
egress::Target target_of(const Url& address) {
  in_addr numeric{};
  const bool is_numeric = ::inet_aton(address.host.c_str(), &numeric) != 0;
  const auto parsed = egress::Address::parse(is_numeric ? ::inet_ntoa(numeric) : address.host);
  return {parsed ? "" : address.host, parsed, address.port};
}

// A URL parser ends the host at a backslash, decodes escapes, drops blanks and folds unusual letters.
bool has_unclear_host(std::string_view url) {
  url = trim(url);
  const size_t slashes = url.find("//");
  const size_t host = slashes == std::string_view::npos ? 0 : slashes + 2;
  return std::ranges::any_of(url.substr(0, url.find_first_of("/?#", host)), [](unsigned char byte) {
    return byte <= ' ' || byte > '~' || byte == '%' || byte == '\\';
  });
}

// A tool such as a browser may still look at this machine's own servers, under any profile.
enum class Loopback { by_profile, open };

void stand_in_for_egress(const std::string& url, Loopback loopback, const Context& context,
                         std::optional<Objection>& strictest) {
  const Url address = parse_address(url);
  const auto& lists = context.config.network;
  const auto objection = egress::HostPolicy{lists.allow, lists.deny}.objection_to(target_of(address));
  const bool depends_on_host = !lists.deny.empty() || context.sandbox.egress == Egress::listed;
  const bool is_open =
      loopback == Loopback::open && is_one_of(address.host, {"localhost", "127.0.0.1", "::1"});
  if (depends_on_host && (has_unclear_host(url) || address.scheme.empty() || address.host.empty()))
    object(strictest, Decision::deny, Category::host,
           "the client might take this address for another host than gatesh does.",
           "write it as https://HOST/, in plain ASCII");
  else if (objection && objection->outcome == Traffic::Outcome::denied)
    object(strictest, Decision::deny, Category::rule,
           concat("`network.deny` has \"", objection->detail, "\"."));
  else if (!is_open && (context.sandbox.egress == Egress::none ||
                        (context.sandbox.egress == Egress::listed && objection)))
    object(strictest, Decision::deny, Category::profile,
           concat("the profile ", context.config.profile, " does not reach ", address.host, '.'));
}

}  // namespace

std::optional<Objection> objection_of_walls(const agent_tools::ToolCall& call, const Context& context) {
  std::optional<Objection> strictest;
  for (const FileUse& use : call.files) {
    const GivenPath path{use, context};
    if (use.changes())
      path.guard_change(strictest);
    else
      path.guard_read(strictest);
  }
  if (!call.url.empty()) stand_in_for_egress(call.url, Loopback::by_profile, context, strictest);
  for (const std::string& url : call.addresses) stand_in_for_egress(url, Loopback::open, context, strictest);
  return strictest;
}

Result<std::string> line_up_files(const agent_tools::ToolCall& call, const Context& context) {
  std::string instead;
  for (const FileUse& use : call.files) {
    TRY_ASSIGN(instead, GivenPath{use, context}.line_up());
  }
  return call.files.size() == 1 ? instead : "";
}

}  // namespace gatesh::clients
