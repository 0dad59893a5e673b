// Goes through a program's tokens once, working out constants and noting each library call that reaches
// outside the program. Every branch and every function counts as run. What it does not understand it skips,
// and an act on something wholly unknown is no finding.
#pragma once

#include <map>

#include "classifier/inside/scripts/library.h"
#include "classifier/inside/scripts/value.h"

namespace gatesh::inside::scripts {

// A mongo shell's script, in which `db` is open.
[[nodiscard]] Findings read_mongo(std::string_view code);

class Reader {
 public:
  Reader(Language language, const Setting& setting) : language_{language}, setting_{setting} {}

  void bind(const std::string& name, Value value);
  void read(std::string_view code);
  [[nodiscard]] Findings finish() &&;

 private:
  struct Range {
    size_t begin = 0;
    size_t end = 0;

    [[nodiscard]] size_t size() const { return end - begin; }
  };
  struct Function {
    Range parameters;
    Range body;
    Value result;  // with nothing known of its arguments
    bool running = false;
  };
  // One call. `arguments` holds them as its items.
  struct Call {
    const Value& object;
    std::string_view name;
    const Value& arguments;
    Use use = Use::unknown;

    [[nodiscard]] const Value& first() const { return arguments.at(0); }
    [[nodiscard]] const Value& second() const { return arguments.at(1); }
  };

  // expressions.cc
  [[nodiscard]] const Token& peek(size_t ahead = 0) const;
  bool take(std::string_view word);
  bool take_operator(std::string_view words);
  Value read_range(Range range, bool collects);
  Value read_brackets();
  Value read_item();
  Value read_expression();
  Value read_sum();
  Value read_operand();
  Value read_primary();
  Value read_name();
  Value read_suffixes(Value value);
  std::optional<Value> read_arguments(bool may_be_bare);
  [[nodiscard]] size_t expression_end(std::string_view stop_words) const;
  Value read_awk_plumbing(const Value& left);

  // forms.cc: the constructs that bind names
  bool read_form(Value& result);
  void read_import();
  void read_module_import();
  void read_loop();
  bool read_assignment(Value& result);
  void read_block_parameters(const Value& given);
  void unpack(Range targets, const Value& value, int depth = 0);
  Value read_definition();
  std::optional<Value> read_arrow();
  Value define(Range parameters, Range body);
  Value invoke(int function, const Value& arguments);
  void bind_parameters(Range parameters, const Value& arguments);
  Value look_up(const std::string& name);
  [[nodiscard]] Value predefined(const std::string& name) const;
  void update(const Value& changed);

  // calls.cc
  Value call_value(const Value& callee, const Value& arguments);
  Value call(const Value& object, std::string_view name, const Value& arguments);
  std::optional<Value> apply_library_function(const Value& object, std::string_view name,
                                              const Value& arguments);
  Value pick(const Value& object, const std::string& name);
  Value index(const Value& object, const Value& subscript);
  Value compute(const Call& call);
  Value compute_path(const Call& call);
  Value call_unknown(const Call& call);
  [[nodiscard]] Value environment_variable(std::string_view name) const;
  void narrow(const Value& tested, const Value& text, std::string_view how);

  // acts.cc
  Value act_on_files(const Call& call);
  Value open_file(const Call& call);
  Value open_perl_file(const Call& call);
  Value touch(Finding finding, const Value& path);
  Value read_file(const Value& path);
  void feed(const Value& destination, const Value& data);
  void show(const Value& data);
  Value run_program(const Call& call);
  enum class Output : bool { printed, captured };
  Value run_shell(const Value& text, const Value& options = {}, Output output = Output::printed);
  void evaluate(const Value& code);
  void kill(const Call& call);
  int note(Finding finding);

  // remote.cc
  Value use_network(const Call& call);
  Value request(const Call& call);
  Value connect(const Value& arguments);
  Value use_database(const Call& call);
  Value open_database(const Call& call);
  Value use_service(const Call& call);
  void note_statements();

  Language language_;
  const Setting& setting_;
  Tokens tokens_;
  size_t at_ = 0;
  size_t end_ = 0;
  int depth_ = 0;
  bool negated_ = false;
  size_t repeat_allowance_ = 200'000;         // tokens, for running functions again with their arguments
  size_t copy_allowance_ = size_t{32} << 20;  // bytes, for reading variables

  std::vector<std::map<std::string, Value>> scopes_{1};
  std::map<size_t, Function> functions_;  // by where the body begins
  Value returned_;
  std::string folder_;

  Findings findings_;
  std::string connected_host_;                     // of the last raw socket
  bool hands_over_streams_ = false;                // to a descriptor, or to a shell
  bool uses_test_doubles_ = false;                 // an in-memory database or a mocked service
  std::optional<std::string> last_database_;       // for a cursor whose origin was lost
  std::map<std::string, std::string> statements_;  // the SQL for each database
};

}  // namespace gatesh::inside::scripts
