#include "sandbox/watch/fresh_program.h"

#include <elf.h>
#include <linux/landlock.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstring>

#include "base/files.h"
#include "sandbox/kernel/descriptors.h"
#include "sandbox/kernel/filter.h"
#include "sandbox/kernel/landlock.h"
#include "sandbox/watch/tracee.h"

namespace gatesh::sandbox {
namespace {

using Registers = user_regs_struct;

#if defined(__x86_64__)
constexpr uint64_t kCallInstruction = 0x050f;
auto& stack_pointer(Registers& registers) { return registers.rsp; }
uint64_t next_instruction(const Registers& registers) { return registers.rip; }
long call_result(const Registers& registers) { return static_cast<long>(registers.rax); }
void load_call(Registers& registers, long number, uint64_t first, uint64_t second, uint64_t third) {
  registers.rax = number;
  registers.rdi = first;
  registers.rsi = second;
  registers.rdx = third;
  registers.r10 = 0;
}
#elif defined(__aarch64__)
constexpr uint64_t kCallInstruction = 0xd4000001;
auto& stack_pointer(Registers& registers) { return registers.sp; }
uint64_t next_instruction(const Registers& registers) { return registers.pc; }
long call_result(const Registers& registers) { return static_cast<long>(registers.regs[0]); }
void load_call(Registers& registers, long number, uint64_t first, uint64_t second, uint64_t third) {
  registers.regs[8] = number;
  registers.regs[0] = first;
  registers.regs[1] = second;
  registers.regs[2] = third;
  registers.regs[3] = 0;
}
#endif

constexpr size_t kLongestArgument = 128 << 10;  // the kernel's own limit

// The raw call, whose arguments are plain numbers.
long trace(long request, pid_t pid, uint64_t address = 0, uint64_t data = 0) {
  return ::syscall(SYS_ptrace, request, pid, address, data);
}

Result<Registers> registers_of(pid_t pid) {
  Registers registers{};
  iovec place{&registers, sizeof registers};
  TRY(checked(trace(PTRACE_GETREGSET, pid, NT_PRSTATUS, reinterpret_cast<uint64_t>(&place)), "ptrace"));
  if (place.iov_len != sizeof registers) return Error{.cause = "it is a 32-bit program", .code = ENOEXEC};
  return registers;
}

}  // namespace

Status FreshProgram::expect(pid_t thread) {
  TRY(checked(trace(PTRACE_SEIZE, thread, 0, PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL),
              "ptrace"));
  // So that a failed exec stops too.
  return checked(trace(PTRACE_INTERRUPT, thread), "ptrace");
}

Result<FreshProgram> FreshProgram::await() {
  FreshProgram program;
  int status = 0;
  // A thread that execs takes its leader's number.
  program.pid_ = ::waitpid(-1, &status, __WALL | __WNOTHREAD);
  if (program.pid_ < 0 || !WIFSTOPPED(status) || status >> 16 != PTRACE_EVENT_EXEC) {
    trace(PTRACE_DETACH, program.pid_, 0, status >> 16 == 0 ? WSTOPSIG(status) : 0);
    return Error{.code = ENOENT};
  }
  TRY(program.run_to_call_boundary());
  TRY_ASSIGN(program.registers_, registers_of(program.pid_));
  TRY(program.read_stack());
  return program;
}

Status FreshProgram::run_to_call_boundary() {
  for (int status = 0;;) {
    TRY(checked(trace(PTRACE_SYSCALL, pid_), "ptrace"));
    if (::waitpid(pid_, &status, __WALL) != pid_ || !WIFSTOPPED(status)) return Error{.code = ENOENT};
    if (WSTOPSIG(status) == (SIGTRAP | 0x80)) return {};
    if (status >> 16 != 0) continue;
    // A fault would come again for ever.
    if (has(std::initializer_list<int>{SIGSEGV, SIGBUS, SIGILL}, WSTOPSIG(status)))
      return Error{.cause = "it crashed"};
    add_once(held_signals_, WSTOPSIG(status));
  }
}

// The count of arguments, their addresses, the variables' addresses and the auxiliary vector.
Status FreshProgram::read_stack() {
  const Tracee memory{pid_, -1, false};
  uint64_t address = stack_pointer(registers_);
  const auto next_word = [&]() -> Result<uint64_t> {
    TRY_ASSIGN(const std::string bytes, memory.read_bytes(address += sizeof address, sizeof address));
    uint64_t word = 0;
    std::memcpy(&word, bytes.data(), sizeof word);
    return word;
  };
  for (const auto& [addresses, texts] : {std::pair{&argument_addresses_, &arguments_},
                                         std::pair{&variable_addresses_, &environment_.entries}}) {
    for (;;) {
      TRY_ASSIGN(const uint64_t text, next_word());
      if (text == 0) break;
      addresses->push_back(text);
      TRY_ASSIGN(texts->emplace_back(), memory.read_text(text, kLongestArgument));
    }
  }
  for (;;) {
    TRY_ASSIGN(const uint64_t key, next_word());
    TRY_ASSIGN(const uint64_t value, next_word());
    auxiliary_vector_.insert(auxiliary_vector_.end(), {key, value});
    if (key == AT_NULL) return {};
    if (key != AT_EXECFN) continue;
    TRY_ASSIGN(path_, memory.read_text(value, PATH_MAX));
  }
}

Status FreshProgram::write_memory(uint64_t address, std::string_view bytes) const {
  // Unlike process_vm_writev, this can write code, and grows the stack.
  for (size_t done = 0; done < bytes.size(); done += sizeof(uint64_t)) {
    uint64_t word = 0;
    const size_t count = std::min(sizeof word, bytes.size() - done);
    if (count < sizeof word)
      TRY(checked(trace(PTRACE_PEEKDATA, pid_, address + done, reinterpret_cast<uint64_t>(&word)), "ptrace"));
    std::memcpy(&word, bytes.data() + done, count);
    TRY(checked(trace(PTRACE_POKEDATA, pid_, address + done, word), "ptrace"));
  }
  return {};
}

Status FreshProgram::set_registers(Registers registers) const {
  iovec place{&registers, sizeof registers};
  return checked(trace(PTRACE_SETREGSET, pid_, NT_PRSTATUS, reinterpret_cast<uint64_t>(&place)), "ptrace");
}

// Borrows the place of the program's first instruction.
Result<long> FreshProgram::call(long number, uint64_t first, uint64_t second, uint64_t third) {
  const uint64_t place = next_instruction(registers_);
  uint64_t code = 0;
  TRY(checked(trace(PTRACE_PEEKTEXT, pid_, place, reinterpret_cast<uint64_t>(&code)), "ptrace"));
  TRY(checked(trace(PTRACE_POKETEXT, pid_, place, kCallInstruction), "ptrace"));
  Registers registers = registers_;
  load_call(registers, number, first, second, third);
  TRY(set_registers(registers));
  TRY(run_to_call_boundary());
  TRY(run_to_call_boundary());
  TRY_ASSIGN(registers, registers_of(pid_));
  TRY(checked(trace(PTRACE_POKETEXT, pid_, place, code), "ptrace"));
  if (const long result = call_result(registers); result < 0)
    return system_error("a call on its behalf", static_cast<int>(-result));
  return call_result(registers);
}

Status FreshProgram::shield() {
  TRY(call(SYS_prctl, PR_SET_DUMPABLE, 0, kInsideQuestion));  // see the filter
  return {};
}

// A Landlock domain of its own does that, even one that takes nothing else away.
Status FreshProgram::set_apart() {
  struct {
    uint64_t handled = kLandlockRefer;
    landlock_path_beneath_attr rule{.allowed_access = kLandlockRefer};
    std::array<char, 4> root{'/'};
  } notes;
  const uint64_t place = stack_pointer(registers_) - sizeof notes;
  const auto put_notes = [&] {
    return write_memory(place, {reinterpret_cast<const char*>(&notes), sizeof notes});
  };
  TRY(put_notes());
  TRY_ASSIGN(const long root, call(SYS_openat, AT_FDCWD, place + offsetof(decltype(notes), root), O_PATH));
  notes.rule.parent_fd = static_cast<int>(root);
  TRY(put_notes());
  TRY_ASSIGN(const long ruleset, call(SYS_landlock_create_ruleset, place, sizeof notes.handled));
  TRY(call(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH,
           place + offsetof(decltype(notes), rule)));
  TRY(call(SYS_landlock_restrict_self, ruleset));
  for (const long descriptor : {root, ruleset}) TRY(call(SYS_close, descriptor));
  return {};
}

Status FreshProgram::give_file(int number, std::string_view contents) {
  // The count of arguments will do for a name.
  TRY_ASSIGN(const long made, call(SYS_memfd_create, stack_pointer(registers_), MFD_CLOEXEC));
  TRY_ASSIGN(const UniqueFd file, borrow_descriptor(pid_, static_cast<int>(made)));
  TRY(write_all(file.get(), contents));
  ::fchmod(file.get(), 0600);  // psql and others check
  TRY(call(SYS_dup3, made, number, O_CLOEXEC));
  TRY(call(SYS_close, made));
  return {};
}

Status FreshProgram::set_environment(const Environment& wanted) {
  std::vector<uint64_t> words{argument_addresses_.size()};
  words.insert(words.end(), argument_addresses_.begin(), argument_addresses_.end());
  words.push_back(0);
  for (size_t i = 0; i < variable_addresses_.size(); ++i) {
    const std::string& entry = environment_.entries[i];
    if (has(wanted.entries, entry))
      words.push_back(variable_addresses_[i]);
    else
      TRY(write_memory(variable_addresses_[i], std::string(entry.size(), '\0')));
  }
  auto& top = stack_pointer(registers_);
  for (const std::string& entry : wanted.entries) {
    if (has(environment_.entries, entry)) continue;
    top -= entry.size() + 1;
    TRY(write_memory(top, {entry.c_str(), entry.size() + 1}));
    words.push_back(top);
  }
  words.push_back(0);
  words.insert(words.end(), auxiliary_vector_.begin(), auxiliary_vector_.end());
  const std::string_view bytes{reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint64_t)};
  top = (top - bytes.size()) & ~uint64_t{15};
  return write_memory(top, bytes);
}

void FreshProgram::release() {
  if (!set_registers(registers_)) return;
  for (const int signal : held_signals_) ::kill(pid_, signal);
  trace(PTRACE_DETACH, pid_);
}

void FreshProgram::exit_with(int status) { (void)call(SYS_exit_group, status); }

}  // namespace gatesh::sandbox
