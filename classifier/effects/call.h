// One run of one program, as the code that describes that program sees it. Each method states a fact.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "classifier/effects/arguments.h"
#include "classifier/effects/walker.h"

namespace gatesh::effects {

enum class Depth : bool { single, recursive };

// A word taken as a path.
struct Path {
  std::string text;  // as Effect::target
  Certainty certainty = Certainty::exact;
};

class Call {
 public:
  // `states` holds one state. Only builtins that run code may leave more.
  Call(Walker& owner, States& all, Words given, Invocation& record)
      : walker{owner}, states{all}, words{given}, arguments{words_from(given, 1)}, invocation{record} {}

  [[nodiscard]] State& state() const { return states.front(); }
  [[nodiscard]] const std::string& program() const { return invocation.program; }
  // A variable of the program's environment; empty if there is none.
  [[nodiscard]] Value variable(std::string_view name) const { return walker.exported(state(), name); }
  // Whether paths mean files on this machine.
  [[nodiscard]] bool is_local() const { return walker.context.place == Place::local; }

  Effect& emit(Effect effect) { return walker.emit(std::move(effect)); }
  // An act that is harmful in itself.
  Effect& harm(Harm category, Action action, std::string_view target, std::string_view safer = "");
  void print(const Value& data) const { print_verbatim(data.marks.empty() ? data : data.altered()); }
  // For a program that leaves each line or word that it prints as it was.
  void print_verbatim(const Value& data) const { state().output.append(data); }
  // Takes all that is left on standard input.
  Value take_input();
  // Unknown output that may hold something of `data`, though not so that it could be read.
  [[nodiscard]] Value derived_from(const Value& data);
  // Unknown output in which `data` can still be read.
  [[nodiscard]] Value reworked(const Value& data);
  // Likewise, but made of its whole lines.
  [[nodiscard]] Value lines_of(const Value& data);
  // Prints every variable.
  void print_environment();
  // The output is a secret.
  Effect& print_secret(std::string_view what, std::string_view safer = "");

  // ---- Files (call_files.cc). Words are relative to the current folder.

  [[nodiscard]] Path path_of(const Value& word, bool follow_last = true) const;
  [[nodiscard]] Disk::Type type_of(const Value& word) const;
  // Returns the contents, for passing on. "-" is standard input.
  Value read(const Value& word, Access access = Access::load, Depth depth = Depth::single);
  // All of the files, or standard input if there is none.
  Value read_all(Words files, Depth depth = Depth::single);
  // `contents` is what the file gets. Null for what is no file, such as /dev/null.
  Effect* write(const Value& word, Access access, const Value& contents = Value::unknown(),
                Depth depth = Depth::single);
  void make_folder(const Value& word);
  Effect& remove(const Value& word, Depth depth = Depth::single);
  // A file's text, with no effect recorded: as the command wrote it, or from the disk. Nothing if unreadable.
  [[nodiscard]] std::optional<Value> contents_of(const Value& word) const;
  void change_folder(const Value& word);

  // ---- The network (call_network.cc)

  // Reaches a URL or host. With a `body`, or an unsafe method, it is a send. Returns the answer.
  Value request(const Value& url, std::string_view method = "", const Value* body = nullptr);

  // ---- Other code (call_code.cc). Each runs in a child process, with this call as its parent.

  void run(Words command);
  // `parameters` are $0, $1, ….
  void run_shell(const Value& text, Words parameters = {});
  // `language` is "shell", "python", "node" and so on. For a file, an empty one is taken from its first line.
  void run_code(std::string_view language, const Value& code, Words parameters = {});
  void run_file(std::string_view language, const Value& word, Words parameters = {});
  // Records the file as run, and returns its text if that can be looked into.
  std::optional<Value> open_script(const Value& word);
  // Code that is known only at run time.
  void run_unseen(const Value& code);

  Walker& walker;
  States& states;
  Words words;      // with the program's name
  Words arguments;  // without it
  Invocation& invocation;
};

// While it lives, a call may change its folder, variables and context, as a child process would.
class ChildProcess {
 public:
  explicit ChildProcess(Call& call);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  void export_variable(std::string_view name, Value value);
  // From here on, paths and hosts are those of another machine or a container.
  void move_to(Place place, std::string_view host);

 private:
  Call& call_;
  Walker::Scope scope_;
  State parent_;
};

}  // namespace gatesh::effects
