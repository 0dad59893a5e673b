// Notes the remotes that a command adds to a repository's settings, or points elsewhere, so that they earn no
// grant.
#pragma once

#include <map>

#include "base/grant.h"
#include "sandbox/confinement.h"
#include "sandbox/watch/file_call.h"

namespace gatesh {

class RemoteWatch {
 public:
  explicit RemoteWatch(const sandbox::Confinement& confinement) : confinement_{confinement} {}

  // For a call that is about to go ahead. If this fails, it must not.
  Status note(const sandbox::FileCall& call);
  // A file may get its contents only after the call.
  void look_again();

  // A clone of a repository that the command may sign in to is as good as the person's.
  void vouch_for(const SignIn& sign_in);

 private:
  Status remember_news(const std::string& file, const std::string& contents_at) const;

  const sandbox::Confinement& confinement_;
  std::map<std::string, Strings> earlier_urls_;  // by settings file
  Strings vouched_;
  Strings new_files_;
};

}  // namespace gatesh
