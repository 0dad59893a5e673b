// What the classifier says that a command needs. It names programs and what they ask for, never a credential
// or an address of the person's: runner/authority/grants/ finds those, and believes no more than it can
// check.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/gate/verdict.h"

namespace gatesh {

// The call that makes a claim.
struct Claimant {
  std::string program;
  std::string shown;  // as a reason names it: "`git push`, run by `make release`,"
  Span span;

  void serialize(auto& archive) { archive(program, shown, span); }
};

// A public host that the command spells out.
struct HostClaim {
  std::string host;
  uint16_t port = 0;

  void serialize(auto& archive) { archive(host, port); }
};

// ssh or its kin wants to log in.
struct LoginClaim {
  Claimant by;
  std::string host;  // as the command spells it
  uint16_t port = 0;
  bool was_reviewed = false;     // the person has asked for it, or is being asked
  bool may_go_unsigned = false;  // with no key it is a plain fetch, which earns its host

  void serialize(auto& archive) { archive(by, host, port, was_reviewed, may_go_unsigned); }
};

// git wants a remote: by its name, by a URL, or with neither, whichever it would choose.
struct RemoteClaim {
  Claimant by;
  std::string top;  // of the repository; empty if there is none yet
  std::string name;
  std::string resolved_name;  // the one that git would use
  std::string url;
  bool pushes = false;
  bool recurses = false;
  bool was_reviewed = false;
  bool may_go_unsigned = false;
  Strings submodules;  // their URLs
  bool are_submodules_committed = false;

  void serialize(auto& archive) {
    archive(by, top, name, resolved_name, url, pushes, recurses, was_reviewed, may_go_unsigned, submodules,
            are_submodules_committed);
  }
};

// git makes a commit or a tag, and wants the signing key if its words or the settings say so.
struct SigningClaim {
  std::string program;
  std::string top;
  bool is_in_words = false;

  void serialize(auto& archive) { archive(program, top, is_in_words); }
};

// A tool wants what its table lists for this verb.
struct ToolClaim {
  Claimant by;
  std::string folder;  // where it runs
  Strings hosts;
  std::string registry;  // a kind
  Strings credential_files;
  Strings credential_variables;
  std::vector<HostClaim> spelled_hosts;  // `--index-url URL`
  Strings indexes;                       // the hosts that the command itself names as its registry
  bool leaves_projects_index = false;
  bool installs = false;
  bool publishes = false;
  bool signs_in = true;
  bool may_go_unsigned = false;  // it changes nothing, so it is not worth a question
  bool is_exposed = false;       // commands could have written the program, or what it loads

  void serialize(auto& archive) {
    archive(by, folder, hosts, registry, credential_files, credential_variables, spelled_hosts, indexes,
            leaves_projects_index, installs, publishes, signs_in, may_go_unsigned, is_exposed);
  }
};

// A container engine's client wants the engine.
struct EngineClaim {
  std::string program;

  void serialize(auto& archive) { archive(program); }
};

using Claim = std::variant<HostClaim, LoginClaim, RemoteClaim, SigningClaim, ToolClaim, EngineClaim>;

struct Claims {
  // Clean, real paths beyond the walls.
  Strings read;
  Strings write;
  Strings load;  // see Grant::load
  std::vector<Claim> others;
  // Why the person need not be asked about a credential that it cannot earn by itself.
  bool is_spelled_by_rule = false;
  bool was_asked_for = false;

  [[nodiscard]] bool empty() const { return read.empty() && write.empty() && load.empty() && others.empty(); }

  void serialize(auto& archive) { archive(read, write, load, others, is_spelled_by_rule, was_asked_for); }
};

}  // namespace gatesh
