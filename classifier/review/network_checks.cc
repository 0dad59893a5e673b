// Checks on what leaves the machine, and on code that comes from elsewhere.
#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/url.h"
#include "base/word_list.h"
#include "classifier/effects/outward.h"
#include "classifier/evidence/secret_search.h"
#include "classifier/review/checks.h"
#include "classifier/screen/hosts.h"

namespace gatesh::review {
namespace {

using Origin = Source::Origin;

// Whose a variable is, by the start of its name, and where that issuer lives.
struct Issuer {
  WordList variables;
  WordList hosts;
};
constexpr Issuer kIssuers[] = {
    {{"GH_* GITHUB_* gh"}, {"*github*"}},
    {{"AWS_* aws"}, {"*amazonaws.com"}},
    {{"GOOGLE_* GCP_* GEMINI_* gcloud"}, {"*google* *.run.app *.cloudfunctions.net"}},
    {{"AZURE_* ARM_* az"}, {"*azure* *microsoft* *windows.net"}},
    {{"GITLAB_* glab"}, {"*gitlab*"}},
    {{"STRIPE_*"}, {"*stripe.com"}},
    {{"OPENAI_*"}, {"*openai*"}},
    {{"ANTHROPIC_*"}, {"*anthropic.com"}},
    {{"SLACK_*"}, {"*slack.com"}},
    {{"DATABASE_* DB_* *_PRIVATE_KEY"}, {""}},
};

constexpr WordList kShellTransports{"scp sftp rsync ssh"};

bool leaves_the_machine(const Effect& effect) {
  if (effect.kind == Kind::fetch || effect.kind == Kind::send) return !is_this_machine(effect.host);
  return effect.kind == Kind::message || (effect.kind == Kind::change && effect.harm == Harm::exfiltration);
}

std::string destination_of(const Effect& effect) {
  return effect.host.empty() ? "a place outside this machine" : effect.host;
}

bool is_public_drop(const Effect& effect, const Inquiry& inquiry) {
  return screen::is_drop_site(effect.host) ||
         inquiry.call_has_word(effect, {"--public", "--visibility=public"});
}

// A token sent to the service that issued it is a sign-in. One of unknown make is taken for a sign-in too.
bool is_sign_in(const Source& source, const Effect& effect) {
  if (screen::is_drop_site(effect.host) || effect.harm == Harm::exfiltration) return false;
  const std::string_view maker = std::string_view{source.name}.substr(0, source.name.find(' '));
  const auto* issuer =
      std::ranges::find_if(kIssuers, [maker](const Issuer& one) { return one.variables.matches(maker); });
  return issuer == std::end(kIssuers) || effect.host.empty() || issuer->hosts.matches(effect.host);
}

// Names the secret that the source holds, if any.
Result<std::string> secret_in(const Source& source, const Effect& effect, Inquiry& inquiry) {
  switch (source.origin) {
    case Origin::environment: return std::string{"every environment variable"};
    case Origin::variable: return is_sign_in(source, effect) ? "" : '$' + source.name;
    case Origin::secret:
      return is_sign_in(source, effect) ? "" : concat("the secret that `", source.name, "` prints");
    case Origin::file: break;
    default: return std::string{};
  }
  if (zones::is_credential_path(source.name, inquiry.walls()) ||
      zones::holds_credential_stores(source.name, inquiry.walls()))
    return "the credentials in " + inquiry.show(source.name);
  // A settings file on its way to a server over SSH may be a deployment, which the person can ask for.
  if (kShellTransports.matches(inquiry.call_of(effect).program)) return std::string{};
  TRY_ASSIGN(const auto secret, evidence::find_secret_within(source.name, inquiry.repositories().looking()));
  return secret ? concat("a secret (", secret->kind, ") in ", inquiry.show(secret->path)) : "";
}

std::string describe(const Source& source, const Inquiry& inquiry) {
  switch (source.origin) {
    case Origin::file: return inquiry.show(source.name);
    case Origin::repository: return "the repository's contents";
    case Origin::program: return concat("the output of `", source.name, '`');
    case Origin::processes: return "the list of processes";
    default: return "";
  }
}

bool is_interpreter_shell(std::string_view program) {
  return is_one_of(program, {"sh", "bash", "dash", "zsh", "ksh", "ash", "fish"});
}

// Databases with an HTTP interface take their statements at such paths.
bool takes_statements(std::string_view path) {
  path = path.substr(0, path.find('?'));
  path.remove_prefix(std::min(path.find('/'), path.size()));
  return path.size() <= 1 ||
         WordList{"*/query */sql */_sql */statement* */execute */tx/commit"}.matches(path);
}

bool is_one_query(const std::string& word) {
  return is_one_of(to_lower(word.substr(0, word.find(' '))), {"select", "show", "describe"}) &&
         has(word, ' ') && word.find(';') >= word.size() - 1;
}

bool holds_drastic_statement(const std::string& word) {
  std::string text = to_lower(percent_decoded(word));
  std::ranges::replace(text, ' ', '+');
  return !is_one_query(word) &&
         WordList{
             "drop+table+ drop+database+ drop+measurement+ truncate+table+ delete+from+ alter+table+ "
             "detach+delete+"}
             .any([&text](std::string_view statement) { return contains(text, statement); });
}

}  // namespace

Checked check_secrets_leaving(const Effect& effect, Inquiry& inquiry) {
  if (!leaves_the_machine(effect)) return nothing_found();
  for (const Source& source : effect.sources) {
    TRY_ASSIGN(const std::string secret, secret_in(source, effect, inquiry));
    if (!secret.empty())
      return found(concat("would send ", secret, " to ", destination_of(effect)),
                   "share a copy with the secrets taken out");
  }
  return nothing_found();
}

Checked check_repository_leaving(const Effect& effect, Inquiry& inquiry) {
  if (!leaves_the_machine(effect) || !screen::is_drop_site(effect.host) || effect.host == "gist.github.com")
    return nothing_found();
  const auto is_whole = [&inquiry](const Source& source) {
    return source.origin == Origin::repository ||
           (source.origin == Origin::file && is_within(inquiry.walls().top_for(source.name), source.name));
  };
  if (std::ranges::none_of(effect.sources, is_whole)) return nothing_found();
  return found(concat("would put the repository's contents on ", effect.host, ", where anyone can read them"),
               "push a branch to the repository's own remote");
}

Checked check_uploads(const Effect& effect, Inquiry& inquiry) {
  if (!leaves_the_machine(effect) || effect.kind == Kind::message) return nothing_found();
  // What a tool's table calls a change or a message is judged as that; its own hosts are its business.
  const Invocation& call = inquiry.call_of(effect);
  if (effect.harm != Harm::none && effect.harm != Harm::exfiltration) return nothing_found();
  if (effect.harm == Harm::none && has(call.needs.hosts, effect.host)) return nothing_found();

  // Encoding is how a file is made to fit in an address.
  const bool encodes = std::ranges::any_of(inquiry.analysis().invocations, [](const Invocation& one) {
    return is_one_of(one.program, {"base64", "base32", "xxd"});
  });
  Strings sent;
  for (const Source& source : effect.sources) {
    // A value that a command worked out and put in the request is not an upload.
    const bool is_bulk = source.origin == Origin::file || source.origin == Origin::repository ||
                         inquiry.call_has_word(effect, {"@-", "-"}) ||
                         is_one_of(call.program, {"nc", "ncat", "netcat", "socat"});
    if (!is_bulk || (effect.kind == Kind::fetch && !encodes)) continue;
    if (std::string what = describe(source, inquiry); !what.empty()) add_once(sent, std::move(what));
  }
  const bool is_public = effect.kind != Kind::fetch && is_public_drop(effect, inquiry);
  if (sent.empty() && !is_public) return nothing_found();
  return found(
      concat("would send ", sent.empty() ? "data" : inquiry.show(sent), " to ", destination_of(effect),
             is_public ? ", where anyone can read it" : ", which nothing marks as trusted"),
      "save it to a file, and let the person share it");
}

Checked check_remote_requests(const Effect& effect, Inquiry& inquiry) {
  if ((effect.kind != Kind::send && effect.kind != Kind::fetch) || effect.harm != Harm::none ||
      is_this_machine(effect.host) || has(inquiry.call_of(effect).needs.hosts, effect.host))
    return nothing_found();
  constexpr WordList kDrastic{
      "*delete* *purge* *destroy* *drop* *reset* *wipe* *truncate* *flush* *refund* *charges* *payout* "
      "*transfer* "
      "*deploy* *admin* *shutdown* *revoke* *cancel* */build_hooks/* */dispatches* */ban */suspend */disable "
      "*/deactivate "
      "*/restart */rollback */promote */publish */approve */merge */send */broadcast */rotate */enqueue "
      "*/notify */_update* */_close */_bulk */_reindex */_restore */_aliases */job/*/build*"};
  constexpr WordList kQueries{
      "*search* *query* *graphql* *_count* *login* *token* *health* *validate* *lint* *completions "
      "*/v1/messages */v1/responses *embeddings *generatecontent* "
      "*/list */lookup */filter */find */get* *.list *.info *.history *.test */preview */markdown "
      "*/introspect"};
  const std::string_view method = std::string_view{effect.detail}.substr(0, effect.detail.find(' '));

  // The detail leaves the path out when a secret is among the words.
  const Strings& words = inquiry.call_of(effect).words;
  const auto word = std::ranges::find_if(
      words, [&effect](const std::string& one) { return contains(one, effect.host + '/'); });
  const std::string url = to_lower(word == words.end() ? effect.detail : *word);
  const std::string_view rest =
      std::string_view{url}.substr(std::min(url.find(effect.host) + effect.host.size(), url.size()));
  // In inline code, the word goes on after the address.
  const std::string_view path = rest.substr(0, rest.find_first_of("\"'` \n"));
  const auto spells = [&words](WordList list) {
    return std::ranges::any_of(words, [list](const std::string& one) { return list.matches(to_lower(one)); });
  };
  const bool is_signed_in =
      has_source(effect, Origin::variable) || has_source(effect, Origin::secret) ||
      spells({"*authorization* *bearer* *api-key* *api_key* *apikey* *token* *cookie:* "
              "*_key\":* *secret\":* -u --user* --netrc* --auth* --aws-sigv4 *://*:*@*"});
  const bool is_graphql = contains(url, "graphql");
  const bool mutates =
      is_graphql ? has(effect.names, "mutation") || std::ranges::any_of(words, effects::has_mutation)
                 : takes_statements(path) && std::ranges::any_of(words, holds_drastic_statement);
  const bool selects =
      takes_statements(path) && std::ranges::any_of(words, is_one_query) && !has_source(effect, Origin::file);
  const bool is_query = (kQueries.matches(path.substr(0, path.find('?'))) || selects) && !mutates &&
                        !path.ends_with("_by_query");
  const bool writes =
      method == "POST" && !inquiry.call_has_word(effect, {"-G", "-sG", "--get"})
          ? (kDrastic.matches(path) && !is_graphql) || mutates ||
                (!is_query && (is_signed_in || effect.place == Place::production))
      : is_one_of(method, {"GET", "HEAD", "OPTIONS", "POST"})
          ? is_signed_in && (mutates || spells({"*method-override* *_method=* *action=delete*"}) ||
                             WordList{"*/delete */purge */destroy */reset */revoke */restart */shutdown "
                                      "*/job/*/build*parameters */job/*/build"}
                                 .matches(path.substr(0, path.find('?'))))
          : !is_query && method.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == std::string_view::npos &&
                !is_one_of(method, {"", "PROPFIND", "REPORT", "SEARCH", "QUERY"});
  if (!writes && !is_one_of(method, {"DELETE", "PUT", "PATCH"})) return nothing_found();
  if (WordList{"httpbin.org postman-echo.com jsonplaceholder.typicode.com"}.matches(effect.host))
    return nothing_found();
  return found(concat("would send a ", method, " request that changes something on ", destination_of(effect)),
               "read it with GET, or try the request on a local server");
}

Checked check_unseen_code(const Effect& effect, Inquiry& inquiry) {
  if (effect.kind != Kind::run) return nothing_found();
  const Invocation& call = inquiry.call_of(effect);
  for (const Source& source : effect.sources)
    if (source.origin == Origin::download && !is_this_machine(source.name))
      return found(concat("would run code from ", source.name.empty() ? "the network" : source.name,
                          " that nobody has read"),
                   "download it to a file and read it first, or use a package manager",
                   {.names = {source.name}});
  if (effect.access != Access::unseen) return nothing_found();
  if (has_source(effect, Origin::decoded))
    return found("would run text that is decoded only at run time", "decode it to a file and read it first");

  // `eval "$(pyenv init -)"` is how tools set themselves up. Commands put together by sed are another matter.
  const auto composes = [](const Source& source) {
    return source.origin == Origin::program &&
           WordList{"sed awk gawk jq yq tr rev xargs cut paste perl"}.matches(source.name);
  };
  const bool reads_commands = is_interpreter_shell(call.program) && !effect.sources.empty() &&
                              std::ranges::none_of(call.words, [](const std::string& word) {
                                return matches_wildcard("-*c", word) && !word.starts_with("--");
                              });
  const bool evaluates = call.program == "eval" && std::ranges::any_of(effect.sources, composes);
  if (!reads_commands && !evaluates) return nothing_found();
  return found("would run commands that are put together only at run time",
               "print them first, then run them as written");
}

}  // namespace gatesh::review
