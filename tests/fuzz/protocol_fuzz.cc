// Messages between gatesh's own processes. The first byte picks the kind, or a raw stream of them.
#include <sys/socket.h>

#include "base/files.h"
#include "base/messages.h"
#include "runner/supervisor/protocol.h"
#include "sandbox/inside/protocol.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
namespace {

// Whatever is read can be written, and is then read the same.
template <typename Message>
void decode(std::string_view bytes) {
  const auto message = from_wire<Message>(bytes);
  if (!message) return;
  const std::string written = to_wire(*message);
  const auto again = from_wire<Message>(written);
  REQUIRE(written.size() <= bytes.size() && again && to_wire(*again) == written);
}

void receive_stream(std::string_view bytes) {
  auto [sender, receiver] = *Channel::make_pair();
  ::send(sender.fd(), bytes.data(), bytes.size(), MSG_DONTWAIT);
  sender.close();
  size_t received = 0;
  while (const auto parcel = receiver.receive_bytes()) received += parcel->message.size();
  REQUIRE(received <= bytes.size());
}

constexpr void (*kDecoders[])(std::string_view) = {
    decode<Request>,        decode<SupervisorSetUp>,      decode<Progress>,
    decode<SandboxSummary>, decode<sandbox::InitRequest>, decode<sandbox::Launch>,
    decode<sandbox::Reply>, decode<sandbox::OpenSeat>,    decode<sandbox::JobReport>,
    receive_stream,         decode<query::Reply>,         decode<Assessment>};

Strings protocol_seeds() {
  RunRequest run{.text = "make test"};
  run.context.config.policy.deny = {{.text = "Read(.env)", .paths = {{"/shop", ".env"}}}};
  run.context.config.policy.tables.resize(1);
  run.context.config.model.emplace();
  run.context.situation.environment = {{"HOME=/home/me"}};
  run.record.grant = {.write = {"/srv"}, .hosts = {{"example.com", 443}}, .sign_ins = {{"git"}}};
  run.record.network.resize(1);
  const Error error{"cause", "remedy", ENOENT};
  return {'A' + to_wire(Request{run}),
          'B' + to_wire(SupervisorSetUp{"/state", "/state/a", "socket", "dev", {"/dev/kvm"}}),
          'C' + to_wire(Progress{Progress::Kind::ended, 9, {"note"}}),
          'D' + to_wire(SandboxSummary{.jobs = {{"1a", "sleep 9", 1, true, {7, 8}}}}),
          'E' + to_wire(sandbox::InitRequest{sandbox::OpenView{{{}}, {.write = {"/shop"}}}}),
          'F' + to_wire(sandbox::Launch{}),
          'G' + to_wire(sandbox::Reply{error}),
          'H' + to_wire(sandbox::OpenSeat{}),
          'I' + to_wire(sandbox::JobReport{error}),
          'J' + to_wire(uint32_t{2}) + "ab" + to_wire(uint32_t{0}) + to_wire(uint32_t{200} << 20) + "c",
          'K' + to_wire(query::Reply{query::AdviceWanted{.prompt = {"rules", "{}"}}}),
          'L' + to_wire(Assessment{
                    .claims = {.read = {"/srv"},
                               .others = {HostClaim{"example.com"}, RemoteClaim{}, ToolClaim{}}}})};
}

void receive_message(std::string_view input) {
  const auto decoder = take_choice(input, kDecoders);
  decoder(input);
}

}  // namespace

Target protocol_target() { return {protocol_seeds, receive_message, 2'000}; }

}  // namespace gatesh::fuzz
