// Goes through a program's tokens once, working out constants and noting each library call that reaches
// outside the program. Every branch and every function counts as run. What it does not understand it skips,
// and an act on something wholly unknown is no finding.
#pragma once

#include <map>

#include "classifier/inside/scripts/library.h"
#include "classifier/inside/scripts/value.h"

namespace gatesh::inside::scripts {

[[nodiscard]] std::optional<Language> language_named(std::string_view name);

// A mongo shell's script, in which `db` is open.
[[nodiscard]] Operations read_mongo(std::string_view code);

class Reader {
 public:
  Reader(Language language, const Surroundings& setting) : language_{language}, setting_{setting} {}

  void bind(const std::string& name, ScriptValue value);
  void read(std::string_view code);
  [[nodiscard]] Operations finish() &&;

 private:
  struct Range {
    size_t begin = 0;
    size_t end = 0;

    [[nodiscard]] size_t size() const { return end - begin; }
  };
  struct Function {
    Range parameters;
    Range body;
    ScriptValue result;  // with nothing known of its arguments
    bool running = false;
  };
  // One call. `arguments` holds them as its items.
  struct Call {
    const ScriptValue& object;
    std::string_view name;
    const ScriptValue& arguments;
    Use use = Use::unknown;

    [[nodiscard]] const ScriptValue& first() const { return arguments.at(0); }
    [[nodiscard]] const ScriptValue& second() const { return arguments.at(1); }
  };

  // expressions.cc
  [[nodiscard]] const Token& peek(size_t ahead = 0) const;
  bool take(std::string_view word);
  bool take_operator(std::string_view words);
  ScriptValue read_range(Range range, bool collects);
  ScriptValue read_brackets();
  ScriptValue read_item();
  ScriptValue read_expression();
  ScriptValue read_sum();
  ScriptValue read_operand();
  ScriptValue read_primary();
  ScriptValue read_name();
  ScriptValue read_suffixes(ScriptValue value);
  std::optional<ScriptValue> read_arguments(bool may_be_bare);
  [[nodiscard]] size_t expression_end(std::string_view stop_words) const;
  ScriptValue read_awk_plumbing(const ScriptValue& left);

  // forms.cc: the constructs that bind names
  bool read_form(ScriptValue& result);
  void read_import();
  void read_module_import();
  void read_loop();
  bool read_assignment(ScriptValue& result);
  void read_block_parameters(const ScriptValue& given);
  void unpack(Range targets, const ScriptValue& value, int depth = 0);
  ScriptValue read_definition();
  std::optional<ScriptValue> read_arrow();
  ScriptValue define(Range parameters, Range body);
  ScriptValue invoke(int function, const ScriptValue& arguments);
  void bind_parameters(Range parameters, const ScriptValue& arguments);
  [[nodiscard]] bool has_defaults(Range parameters) const;
  [[nodiscard]] bool is_argument(std::string_view text) const;
  [[nodiscard]] bool may_be_argument(const ScriptValue& value) const;
  [[nodiscard]] ScriptValue chosen_from(ScriptValue one, const ScriptValue& other) const;
  ScriptValue look_up(const std::string& name);
  [[nodiscard]] ScriptValue predefined(const std::string& name) const;
  void update(const ScriptValue& changed);

  // calls.cc
  ScriptValue call_value(const ScriptValue& callee, const ScriptValue& arguments);
  ScriptValue call(const ScriptValue& object, std::string_view name, const ScriptValue& arguments);
  std::optional<ScriptValue> apply_library_function(const ScriptValue& object, std::string_view name,
                                                    const ScriptValue& arguments);
  ScriptValue pick(const ScriptValue& object, const std::string& name);
  ScriptValue index(const ScriptValue& object, const ScriptValue& subscript);
  ScriptValue compute(const Call& call);
  ScriptValue compute_path(const Call& call);
  [[nodiscard]] bool is_errand() const;
  ScriptValue call_unknown(const Call& call);
  [[nodiscard]] ScriptValue environment_variable(std::string_view name) const;
  void narrow(const ScriptValue& tested, const ScriptValue& text, std::string_view how);

  // acts.cc
  ScriptValue act_on_files(const Call& call);
  ScriptValue open_file(const Call& call);
  ScriptValue open_perl_file(const Call& call);
  ScriptValue touch(Operation finding, const ScriptValue& path);
  ScriptValue read_file(const ScriptValue& path);
  void feed(const ScriptValue& destination, const ScriptValue& data);
  void show(const ScriptValue& data);
  ScriptValue run_program(const Call& call);
  enum class Output : bool { printed, captured };
  ScriptValue run_shell(const ScriptValue& text, const ScriptValue& options = {},
                        Output output = Output::printed);
  void evaluate(const ScriptValue& code);
  void kill(const Call& call);
  int note(Operation finding);

  // remote.cc
  ScriptValue use_network(const Call& call);
  ScriptValue request(const Call& call);
  ScriptValue connect(const ScriptValue& arguments);
  ScriptValue use_ssh(const Call& call);
  void store_table(const Call& call);
  ScriptValue use_database(const Call& call);
  ScriptValue open_database(const Call& call);
  ScriptValue use_service(const Call& call);
  void note_statements();

  Language language_;
  const Surroundings& setting_;
  Tokens tokens_;
  size_t at_ = 0;
  size_t end_ = 0;
  int depth_ = 0;
  bool negated_ = false;
  size_t repeat_allowance_ = 200'000;         // tokens, for running functions again with their arguments
  size_t copy_allowance_ = size_t{32} << 20;  // bytes, for reading variables

  std::vector<std::map<std::string, ScriptValue>> scopes_{1};
  std::map<size_t, Function> functions_;  // by where the body begins
  ScriptValue returned_;
  std::string folder_;

  Operations findings_;
  std::string connected_host_;                     // of the last raw socket
  ScriptValue ssh_host_;                           // of the last login
  bool hands_over_streams_ = false;                // to a descriptor, or to a shell
  bool uses_test_doubles_ = false;                 // an in-memory database or a mocked service
  std::optional<std::string> last_database_;       // for a cursor whose origin was lost
  std::map<std::string, std::string> statements_;  // the SQL for each database
};

}  // namespace gatesh::inside::scripts
