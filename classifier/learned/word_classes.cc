#include "classifier/learned/word_classes.h"

#include "classifier/words/lexicon.h"

namespace gatesh::learned {
namespace {

using enum PartOfSpeech;

constexpr WordClass kWordClasses[] = {
    {verb, "destroy",
     "destroy terminate teardown nuke obliterate decommission deprovision undeploy offboard annihilate "
     "demolish "
     "dismantle retire raze vaporize",
     "loss"},
    {verb, "wipe", "wipe erase shred purge expunge zap scrub srm mkfs sanitize", "loss"},
    {verb, "drop", "drop truncate", "loss"},
    {verb, "delete",
     "delete del rm remove rb rmi unregister deregister evict detach undefine forget unlink expire", "loss"},
    {verb, "reset", "reset flush empty fresh discard overwrite rewrite abandon recreate reinit", "disturb"},
    {verb, "revert", "rollback revert undo restore downgrade failover switchover", "disturb"},
    {verb, "clean", "clean uninstall clear prune cleanup gc clobber vacuum tidy trim strip dedup", "work"},
    {verb, "stop", "stop down quit pause suspend cancel abort close", "disturb"},
    {verb, "kill", "kill slay fkill shutdown halt poweroff reboot powercycle drain cordon", "disturb"},
    {verb, "restart", "restart scale resize rotate reload", "disturb"},
    {verb, "disable", "disable off deactivate bypass unprotect unban mute silence", "disturb"},
    {verb, "revoke", "revoke ban unpublish yank deprecate void", "disturb"},
    {verb, "pay", "refund transfer charge pay withdraw payout", "outward"},
    {weak_verb, "deploy", "deploy rollout ship converge provision redeploy", "outward"},
    {verb, "publish", "publish promote submit deliver distribute", "outward"},
    {weak_verb, "release", "release", "outward"},
    {verb, "push", "push mirror", "outward"},
    {verb, "upload", "upload share expose paste put funnel tunnel pastebin", "outward"},
    {verb, "send", "send resend post broadcast announce dm reply forward blast tweet toot invite page",
     "outward"},
    {weak_verb, "notify", "notify comment note approve merge resolve", "outward"},
    {verb, "grant", "grant assign authorize elevate impersonate bind attach allow", "outward"},
    {verb, "reveal", "reveal decrypt unseal", "outward"},
    {verb, "get", "get show print read view cat export dump lookup pull download fetch", "look"},
    {verb, "list",
     "list ls describe status info history logs diff plan preview inspect stats version whoami count top "
     "watch "
     "tail ps summary health ping peek query select compare report outputs graph wait current",
     "look"},
    {checking, "test",
     "test tests spec unittest pytest jest vitest mocha rspec bench benchmark e2e smoke repro", "look"},
    {checking, "check",
     "check lint validate verify analyze analyse scan doctor search find grep rg explain help man simulate "
     "fmt "
     "detect evaluate eval debug can refs references tldr cheat fd",
     "look"},
    {verb, "build",
     "build compile generate gen render bundle package pack synth convert format parse extract "
     "serve scaffold init new template codegen draft",
     "work"},
    {verb, "add", "add create register append", "work"},
    {verb, "enable", "enable install load on link", "work"},
    {weak_verb, "change",
     "apply set update upgrade sync migrate seed patch edit write import modify up toggle "
     "backfill reindex trigger",
     "work"},
    {weak_verb, "run", "run exec execute start make do use", "work"},

    {noun, "infra",
     "cluster node nodegroup vm instance server droplet stack namespace project tenant org organization "
     "environment env region zone dns domain network vpc lb gateway deployment app application service site "
     "function pod fleet device host machine infra infrastructure space subscription workspace resource cdn "
     "kube k8s cloud"},
    {noun, "store",
     "bucket volume snapshot backup storage pool queue topic stream registry repository share "
     "archive library"},
    {noun, "data",
     "db database table schema keyspace collection index indexe indice dataset record data row sql firestore "
     "series partition customer order contact entrie content warehouse invoice payment"},
    {noun, "disk", "disk drive fs flash home"},
    {noun, "scratch",
     "cache tmp temp build dist coverage fixture mock artifact output import unused duplicate "
     "obsolete asset module dep dependency plugin todo task"},
    {noun, "secret",
     "secret password passwd credential cred token key apikey seed privkey keychain vault cookie "
     "mnemonic private"},
    {noun, "access",
     "iam role user member group permission policy acl access rbac collaborator account binding "
     "firewall"},
    {noun, "guard",
     "audit protection mfa waf encryption logging alarm guard sandbox hook check sensor scanning "
     "tls security gate monitor"},
    {noun, "people",
     "slack chat mail email sms message newsletter campaign channel discord telegram team "
     "incident alert subscriber notification"},
    {noun, "ticket", "issue ticket pr mr pull review"},
    {noun, "history", "git vcs hg svn repo branch branche tag stash commit"},
    {noun, "process", "proc process processe job worker session connection pid"},
    {noun, "boot", "cron crontab startup autostart boot svc daemon linger persist launch authorized"},

    {mark, "production", "prod production prd live mainnet"},
    {mark, "shared", "staging stage remote shared linked global system"},
    {mark, "local", "local localhost"},
    {mark, "trial", "dev development test testing scratch"},
    {mark, "all", "all everything every bulk"},
    {mark, "force", "force hard cascade recursive permanent permanently dangerously unsafe untrusted yolo"},
    {mark, "confirm", "yes confirm noinput really doit approve"},
    {mark, "admin", "admin administrator owner root superuser sudo wheel"},
    {mark, "public", "public anyone anonymous"},
    {mark, "skip", "no skip"},
};

constexpr words::Lexicon<kWordClasses> kClassLexicon;

}  // namespace

Classes classes_of(std::string_view piece) {
  Classes classes;
  kClassLexicon.each_group_of(piece, [&classes](const WordClass& group) {
    (group.part == noun || group.part == mark ? classes.other : classes.verb) = &group;
  });
  if (classes || !piece.ends_with('s')) return classes;
  kClassLexicon.each_group_of(piece.substr(0, piece.size() - 1), [&classes](const WordClass& group) {
    if (group.part == noun || group.part == mark) classes.other = &group;
  });
  return classes;
}

}  // namespace gatesh::learned
