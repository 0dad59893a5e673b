// Runs git so that nothing a repository configures can run, and nothing is written.
//
// Three things make that so. Only built-in commands that never compare work-tree files are on offer, so
// no filter, alias or submodule is consulted. The settings that those commands would still act on are
// overridden. And git is left no way to find a helper or reach a remote, so a partial clone cannot fetch.
#pragma once

#include <string>

#include "base/git_config.h"
#include "base/result.h"
#include "base/text.h"
#include "classifier/evidence/looking.h"

namespace gatesh::evidence {

enum class GitQuery {
  ls_files,      // never with --modified, which runs filters
  check_ignore,  // paths on standard input, NUL-ended
  hash_files,    // paths on standard input, one a line; their bytes as they are
  cat_blob,
  cat_objects,  // names on standard input, one a line; each one's size and bytes
  object_ids,   // names on standard input, one a line
  rev_parse,
  rev_list,
  merge_base,
  diff_staged,
  diff_tree,
  clean_dry_run,
};

struct GitQuestion {
  GitQuery query;
  Strings arguments;
  std::string input;
  std::string folder;  // the top of the work tree if empty
};

// git's output. An answer of "no" (status 1) is empty output; any other failure is an error.
Result<std::string> ask_git(const std::string& top, const GitFolders& folders, const GitQuestion& question,
                            const Looking& looking);

}  // namespace gatesh::evidence
