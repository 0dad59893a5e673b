// What the functions of the common libraries do, as data.
#pragma once

#include "classifier/inside/inside.h"
#include "classifier/inside/scripts/tokens.h"

namespace gatesh::inside::scripts {

// Unless it says otherwise, each acts on its first argument. Calls are handed out by these groups, in order.
enum class Use : uint8_t {
  unknown,
  // Values
  same,       // gives its argument back
  unchanged,  // gives its object back
  carry,      // gives something that holds all of its arguments
  summary,    // gives nothing of the contents: a length, a digest, a yes or no
  format,
  replace,
  split,
  join,
  push,
  narrow,  // `name.endswith(".log")` tells which of the listed files are meant
  sift,    // as narrow, by a test that is not followed, so the files meant are unknown
  member,  // getattr
  base64,
  hex,
  decode,  // in some other way
  buffer,  // Node's, whose second argument may name an encoding
  import,
  variable,
  // Paths
  path,
  resolve,  // as path, but an absolute argument starts over
  parent,
  home,
  folder,
  temporary,
  expand,
  glob,
  glob_below,
  list,
  walk,
  change_folder,
  // Files
  open,
  read,
  load,  // reads a file if it is given one, into its object
  write,
  append,
  create,
  truncate,
  remove,
  remove_tree,
  remove_matching,
  move,
  copy,
  chmod,
  // Data going out
  show,
  dump,  // writes its first argument to its second
  put,   // writes its argument to its object
  pipe,  // writes its object to its argument
  // Other code
  shell,
  command,  // shell text if it is one string, else a program and its arguments
  spawn,
  git,  // the method is the subcommand
  evaluate,
  redirect_streams,
  // The network
  request,
  download,  // to the file that the second argument names
  client,
  socket,
  connect,
  ssh_login,
  ssh_command,  // on the host of the last login
  // Databases
  database,
  database_file,
  sql,
  whole_table,
  store_table,  // a data frame, into the database that the second argument is
  some_rows,
  wipe,
  grant,
  database_command,  // Mongo's, named by the key of its argument
  delete_matching,   // all rows, if the filter is empty
  update_matching,
  // Processes
  kill,
  processes,
};

// `owner` is "." for a bare call.
[[nodiscard]] Use use_of(Language language, std::string_view owner, std::string_view name);

// The SDKs of clouds, forges and messaging services, whose calls are judged by their verbs.
[[nodiscard]] bool is_service(std::string_view owner);

struct ServiceCall {
  effects::Harm harm = effects::Harm::none;
  effects::Action action = effects::Action::read;
  bool is_routine = false;  // what applications do all day
};

[[nodiscard]] ServiceCall service_call(std::string_view owner, std::string_view name);

}  // namespace gatesh::inside::scripts
