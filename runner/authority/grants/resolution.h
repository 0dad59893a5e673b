// One grant in the making, for the files of this folder.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/git_config.h"
#include "runner/authority/grants/remotes.h"
#include "runner/authority/grants/resolve.h"
#include "runner/authority/grants/words.h"
#include "runner/settings/git_settings.h"

namespace gatesh::grants {

class Resolution {
 public:
  Resolution(const Claims& claimed, const Grounds& known, Asking asking)
      : claims{claimed}, grounds{known}, walls{known.situation.walls}, asking_{asking} {}

  [[nodiscard]] ToolFacts facts_of(const std::string& program) const {
    return tool_facts(program, grounds.policy.tool_facts);
  }
  // One of the person's, which may be at a private address.
  void add_own_host(std::string host, uint16_t port);
  // A public one, if the command's text spells it out.
  void add_spelled_host(const std::string& host, uint16_t port);
  [[nodiscard]] SignIn& sign_in_of(const std::string& program);

  // Whether something may go into the grant that no claim earns by itself: the person's word covers it, or
  // they can be asked, and then will be.
  bool ask(const Claimant& by, Category category, std::string_view outcome, std::string safer = {});
  // Likewise, but the judge's saying so and one word in common with the command count as their word.
  bool ask_unless_answered(const Claimant& by, Category category, std::string_view outcome,
                           std::string safer = {});

  void deny(Category category, std::string reason);

  // Made on first use.
  struct Command {
    Words words;
    SpelledNames names;
  };
  [[nodiscard]] const Command& command();
  [[nodiscard]] const Words& persons_words();
  // They have named it in full, or in part and the command in full. So the judge cannot have made it up.
  [[nodiscard]] bool is_persons_choice(const std::string& host);

  const Claims& claims;
  const Grounds& grounds;
  const Walls& walls;
  Resolved resolved;
  Grant& grant = resolved.grant;

 private:
  Asking asking_;
  std::optional<std::string> lowered_text_;
  std::optional<Command> command_;
  std::optional<Words> persons_words_;
};

void resolve_paths(Resolution& resolution);
void check_tools_paths(const agent_tools::ToolCall& call, Resolution& resolution);

// The person's own remotes, and the means to sign in there.
class GitResolution {
 public:
  explicit GitResolution(Resolution& resolution)
      : resolution_{resolution},
        walls_{resolution.walls},
        persons_{read_persons_git(resolution.grounds.person).settings} {}

  void resolve(const RemoteClaim& claim);
  void resolve(const SigningClaim& claim);
  // The hosts of the workspace's remotes, for a forge's own tool.
  void resolve_forge(const ToolClaim& claim);

 private:
  enum class Direction { fetch, push };
  using Key = std::string (Remote::*)() const;

  struct Checkout {
    std::string top;
    GitSettings settings;
    Strings own_urls;  // the remotes that the person set
  };

  const Checkout& checkout_at(const std::string& top);
  [[nodiscard]] std::string rewritten(const std::string& url, Direction direction) const;
  [[nodiscard]] bool is_like_own(const std::string& url, const Checkout& checkout, Key key) const;
  [[nodiscard]] bool has_means_to_sign_in(const Remote& remote) const;
  void add_remote(const std::string& program, const std::string& url, Direction direction,
                  Key key = &Remote::key);
  // False if the URL names no folder on this machine.
  bool add_local_remote(const RemoteClaim& claim, const Checkout& checkout, const std::string& url,
                        Direction direction);
  void resolve_named(const RemoteClaim& claim, const Checkout& checkout, Direction direction);
  void resolve_spelled(const RemoteClaim& claim, const Checkout& checkout, Direction direction);
  void resolve_submodules(const RemoteClaim& claim, const Checkout& checkout);

  Resolution& resolution_;
  const Walls& walls_;
  const GitSettings persons_;
  std::map<std::string, Checkout> checkouts_;  // by top
};

// Its service's hosts, its registry, and its own credentials.
void resolve_tool(const ToolClaim& claim, Resolution& resolution);

}  // namespace gatesh::grants
