#include "classifier/inside/scripts/library.h"

#include <span>

#include "classifier/inside/scripts/value.h"

namespace gatesh::inside::scripts {
namespace {

using effects::Action;
using effects::Harm;

// Both lists are split by spaces. Among the owners, "." is a bare call and "*" anything. The first row wins.
struct LibraryRow {
  Use use;
  std::string_view owners;
  std::string_view names;
};

constexpr LibraryRow kPython[] = {
    {Use::show, ". pprint rich sys click typer logging", "print pprint exit echo info warning error"},
    {Use::summary, ".", "len isinstance bool type hasattr range int float any all sum id"},
    {Use::same, ". copy", "str list tuple sorted reversed set bytes iter next deepcopy"},
    {Use::same, "os shlex textwrap", "abspath realpath normpath relpath fspath expandvars dedent"},
    {Use::carry, "*", "dumps repr dict pformat urlencode quote quote_plus b64encode hexlify enumerate zip"},
    {Use::open, ". io codecs gzip bz2 lzma <path>", "open"},
    {Use::evaluate, ". builtins", "exec eval"},
    {Use::evaluate, "pickle marshal dill", "loads"},
    {Use::same, ".", "compile"},
    {Use::member, ".", "getattr"},
    {Use::git, "git", "push reset clean checkout branch stash"},
    {Use::write, "*", "to_csv to_parquet savefig"},
    {Use::import, ". importlib", "__import__ import_module"},
    {Use::path, ". pathlib <path>", "Path PosixPath PurePath joinpath"},
    {Use::resolve, "os", "join"},
    {Use::parent, "os", "dirname"},
    {Use::home, "pathlib Path", "home"},
    {Use::folder, "os pathlib Path", "getcwd cwd"},
    {Use::expand, "os <path>", "expanduser"},
    {Use::temporary, "tempfile", "mkdtemp mkstemp mktemp TemporaryDirectory NamedTemporaryFile gettempdir"},
    {Use::glob, "glob <path>", "glob iglob"},
    {Use::glob_below, "<path>", "rglob"},
    {Use::list, "os <path>", "listdir scandir iterdir"},
    {Use::walk, "os <path>", "walk"},
    {Use::read, "<path>", "read_text read_bytes"},
    {Use::read, "dotenv", "dotenv_values"},
    {Use::write, "<path>", "write_text write_bytes"},
    {Use::create, "os <path>", "mkdir makedirs touch"},
    {Use::remove, "os <path>", "remove unlink"},
    {Use::move, "os shutil <path>", "rename renames move"},
    {Use::move, "os", "replace"},
    {Use::copy, "shutil", "copy copy2 copyfile copytree"},
    {Use::truncate, "os", "truncate"},
    {Use::dump, "json yaml pickle toml tomli_w shutil", "dump safe_dump copyfileobj"},
    {Use::shell, "os subprocess asyncio", "system popen getoutput getstatusoutput create_subprocess_shell"},
    {Use::command, "subprocess pexpect pty", "run call check_call check_output Popen spawn"},
    {Use::spawn, "os asyncio", "execv execvp execl execlp posix_spawn create_subprocess_exec"},
    {Use::request, "requests httpx urllib urllib2 urllib3 <client>",
     "urlopen Request request get head post put patch delete"},
    {Use::download, "urllib", "urlretrieve"},
    {Use::client, "requests httpx aiohttp urllib3 http httplib",
     "Session session Client AsyncClient ClientSession PoolManager HTTPConnection HTTPSConnection"},
    {Use::socket, "socket", "socket create_connection"},
    {Use::base64, "base64", "b64decode urlsafe_b64decode decodebytes standard_b64decode"},
    {Use::hex, "*", "fromhex unhexlify"},
    {Use::decode, "base64 codecs zlib gzip bz2 lzma", "decode decompress b32decode b85decode a85decode"},
    {Use::spawn, "nox", "run run_always"},
    {Use::shell, "invoke", "run local sudo"},
    {Use::database, "neo4j cassandra clickhouse_connect clickhouse_driver oracledb trino",
     "driver get_client Client connect"},
    {Use::database_file, "sqlite3 aiosqlite duckdb", "connect"},
    {Use::database,
     "psycopg psycopg2 asyncpg pymysql MySQLdb mysql pyodbc pymssql snowflake redis pymongo motor sqlalchemy",
     "connect create_pool create_engine create_async_engine Redis StrictRedis from_url MongoClient "
     "AsyncIOMotorClient"},
    {Use::whole_table, "*", "all query"},
    {Use::store_table, "*", "to_sql to_postgis write_database"},
    {Use::ssh_login, "paramiko fabric asyncssh", "connect Connection Transport"},
    {Use::ssh_command, "paramiko fabric asyncssh", "exec_command run sudo"},
    {Use::processes, "psutil", "process_iter"},
};

constexpr LibraryRow kNode[] = {
    {Use::show, "console", "log info warn error dir table debug"},
    {Use::show, ".", "print printjson"},
    {Use::import, ".", "require import"},
    {Use::evaluate, ". vm", "eval Function runInThisContext runInNewContext runInContext Script"},
    {Use::same, ". url Array", "String URL from"},
    {Use::summary, ". Object", "Boolean Number keys"},
    {Use::carry, ". JSON Object querystring util",
     "stringify entries values assign inspect btoa encodeURIComponent URLSearchParams Blob"},
    {Use::same, "util", "promisify"},
    {Use::path, "path", "join normalize"},
    {Use::resolve, "path", "resolve"},
    {Use::parent, "path", "dirname"},
    {Use::same, "url", "fileURLToPath"},
    {Use::home, "os", "homedir"},
    {Use::folder, "process Deno", "cwd"},
    {Use::temporary, "*", "tmpdir mkdtemp mkdtempSync makeTempDir"},
    {Use::glob, ". fs glob fast-glob globby", "glob globSync sync globby"},
    {Use::list, "fs fs-extra", "readdir readdirSync"},
    {Use::read, "*",
     "readFile readFileSync createReadStream readTextFile readTextFileSync readJson readJsonSync"},
    {Use::read, "Bun", "file"},
    {Use::read, "dotenv", "config configDotenv"},
    {Use::write, "*",
     "writeFile writeFileSync createWriteStream writeTextFile writeTextFileSync outputFileSync "
     "writeJsonSync"},
    {Use::write, "Bun", "write"},
    {Use::append, "*", "appendFile appendFileSync"},
    {Use::open, "fs fs-extra", "open openSync"},
    {Use::create, "fs fs-extra Deno", "mkdir mkdirSync"},
    {Use::truncate, "fs fs-extra Deno", "truncate truncateSync"},
    {Use::remove, "fs fs-extra", "unlink unlinkSync"},
    {Use::remove_tree, "fs fs-extra Deno shelljs", "rm rmSync remove removeSync emptyDir emptyDirSync"},
    {Use::remove_tree, "*", "rmSync"},
    {Use::remove_matching, ". rimraf del", "rimraf rimrafSync sync del deleteSync deleteAsync"},
    {Use::remove, "fs", "rmdir rmdirSync"},
    {Use::move, "fs fs-extra Deno", "rename renameSync move moveSync"},
    {Use::copy, "fs fs-extra Deno", "copyFile copyFileSync cp cpSync copy copySync"},
    {Use::shell, "child_process shelljs execa", "exec execSync execaCommand execaCommandSync"},
    {Use::shell, ". Bun bun zx execa", "$ execSync"},
    {Use::command, ". child_process execa Bun Deno",
     "spawn spawnSync execFile execFileSync execa execaSync Command"},
    {Use::request, ". undici globalThis", "fetch node-fetch axios got request"},
    {Use::request, "http https axios got ky superagent <client>", "request get head post put patch delete"},
    {Use::client, "axios got ky", "create extend"},
    {Use::socket, "net tls", "Socket connect createConnection"},
    {Use::buffer, "Buffer buffer", "from"},
    {Use::base64, ".", "atob"},
    {Use::decode, "zlib", "gunzipSync inflateSync brotliDecompressSync"},
    {Use::database_file, ". sqlite3 sqlite better-sqlite3", "better-sqlite3 Database DatabaseSync"},
    {Use::database, "pg mysql mysql2 mongodb mongoose redis ioredis @prisma sequelize",
     "Client Pool createConnection createPool MongoClient connect createClient Redis PrismaClient Sequelize"},
    {Use::database, ".", "postgres ioredis knex connect Mongo"},
};

constexpr LibraryRow kRuby[] = {
    {Use::show, ".", "puts print p pp printf warn abort"},
    {Use::shell, ".", "qx"},
    {Use::command, ". Kernel Process IO Open3",
     "system sh exec spawn popen capture2 capture2e capture3 popen3"},
    {Use::evaluate, ". Kernel", "eval instance_eval"},
    {Use::same, ". URI", "URI parse"},
    {Use::path, ". File", "join Pathname"},
    {Use::parent, "File", "dirname"},
    {Use::expand, "File <path>", "expand_path"},
    {Use::home, "Dir", "home"},
    {Use::folder, "Dir Rails", "pwd root"},
    {Use::temporary, ". Dir Tempfile", "mktmpdir tmpdir Tempfile"},
    {Use::glob, "Dir <path>", "glob"},
    {Use::list, "Dir", "children entries"},
    {Use::request, "Net URI HTTParty RestClient Faraday HTTP <client>",
     "open get get_response post post_form put patch delete Get Post Put Patch Delete"},
    {Use::client, ". Net", "HTTP start Faraday"},
    {Use::open, ". File <path>", "open File"},
    {Use::read, "File IO YAML <path>", "read binread readlines foreach load_file"},
    {Use::write, "File IO <path>", "write binwrite"},
    {Use::create, "FileUtils Dir", "mkdir mkdir_p touch"},
    {Use::truncate, "File", "truncate"},
    {Use::remove, "File FileUtils <path>", "delete unlink rm rm_f remove remove_file"},
    {Use::remove, ".", "rm rm_f"},
    {Use::remove_tree, ". FileUtils", "rm_r rm_rf remove_dir remove_entry remove_entry_secure"},
    {Use::move, "File FileUtils", "rename mv move"},
    {Use::copy, "FileUtils", "cp cp_r copy"},
    {Use::socket, ". TCPSocket Socket", "TCPSocket open tcp"},
    {Use::base64, "Base64", "decode64 strict_decode64 urlsafe_decode64"},
    {Use::carry, "*", "encode64 strict_encode64 generate pretty_generate to_h to_a to_json inspect"},
    {Use::database_file, "SQLite3", "Database open"},
    {Use::database, ". PG Mysql2 Mongo Sequel ActiveRecord", "connect Client Redis connection"},
    {Use::wipe, "*", "delete_all destroy_all update_all drop_table"},
};

constexpr LibraryRow kPerl[] = {
    {Use::show, ".", "print say printf warn die"},
    {Use::shell, ".", "qx readpipe"},
    {Use::command, ".", "system exec"},
    {Use::evaluate, ".", "eval"},
    {Use::open, ".", "open"},
    {Use::remove, ".", "unlink"},
    {Use::remove_tree, "*", "remove_tree"},
    {Use::move, ". File", "rename move"},
    {Use::copy, ". File", "copy"},
    {Use::truncate, ".", "truncate"},
    {Use::glob, ".", "glob"},
    {Use::summary, ".", "keys length defined exists"},
    {Use::request, ". LWP <client>", "get head post put patch delete post_form"},
    {Use::download, ". LWP", "getstore"},
    {Use::client, "LWP HTTP", "UserAgent Tiny"},
    {Use::socket, ". IO", "INET connect"},
    {Use::same, ".", "inet_aton"},
    {Use::carry, ".", "sockaddr_in Dumper encode_base64 encode_json"},
    {Use::base64, "*", "decode_base64"},
    {Use::decode, ".", "pack"},
    {Use::database, "DBI", "connect"},
    {Use::sql, "<db>", "do"},
};

constexpr LibraryRow kPhp[] = {
    {Use::show, ".", "echo print print_r var_dump var_export printf die"},
    {Use::shell, ".", "qx system exec shell_exec passthru popen proc_open"},
    {Use::evaluate, ".", "eval"},
    {Use::read, ".", "file_get_contents file readfile"},
    {Use::write, ".", "file_put_contents"},
    {Use::open, ".", "fopen"},
    {Use::remove, ".", "unlink"},
    {Use::move, ".", "rename"},
    {Use::copy, ".", "copy"},
    {Use::glob, ".", "glob"},
    {Use::parent, ".", "dirname"},
    {Use::request, ".", "curl_init"},
    {Use::socket, ".", "fsockopen stream_socket_client"},
    {Use::base64, ".", "base64_decode"},
    {Use::hex, ".", "hex2bin"},
    {Use::decode, ".", "gzinflate gzuncompress str_rot13"},
    {Use::carry, ".", "json_encode base64_encode urlencode"},
    {Use::database, ". DB", "PDO mysqli mysqli_connect pg_connect table"},
    {Use::database_file, ".", "SQLite3"},
    {Use::sql, "DB", "statement unprepared"},
    {Use::wipe, "*", "truncate dropIfExists dropAllTables"},
};

constexpr LibraryRow kLuaAndAwk[] = {
    {Use::show, ".", "print printf"}, {Use::shell, ". os io", "system execute popen"},
    {Use::remove, "os", "remove"},    {Use::move, "os", "rename"},
    {Use::open, "io", "open"},        {Use::evaluate, ".", "load loadstring"},
};

constexpr LibraryRow kEveryLanguage[] = {
    {Use::variable, ". os <environ>", "getenv get fetch pop"},
    {Use::sql, "<db>",
     "execute executemany executescript exec exec_driver_sql query raw run prepare sql unsafe all "
     "fetch $executeRaw $executeRawUnsafe $queryRawUnsafe"},
    {Use::wipe, "<db>",
     "drop dropDatabase drop_database drop_collection dropCollection dropTable dropAllUsers dropUser "
     "flushall flushdb flushAll flushDb truncate shutdownServer"},
    {Use::wipe, "<table>", "delete"},
    {Use::database_command, "<db>", "runCommand adminCommand command"},
    {Use::grant, "<db>", "createUser updateUser grantRolesToUser changeUserPassword"},
    {Use::wipe, "*", "drop_all"},
    {Use::delete_matching, "<db>",
     "deleteMany delete_many remove deleteOne delete_one findOneAndDelete delete del unlink dropIndex "
     "dropIndexes renameCollection"},
    {Use::update_matching, "<db>",
     "updateMany update_many updateOne update_one replaceOne findOneAndUpdate insertOne insertMany "
     "insert_one insert_many bulkWrite aggregate killOp createIndex"},
    {Use::some_rows, "*", "where filter_by exclude"},
    {Use::sql, "*", "execute executescript"},
    {Use::connect, "<socket>", "connect connect_ex"},
    {Use::put, "<file> <socket> <response> <stdout>",
     "write writelines end send sendall sendfile puts print set_form_data"},
    {Use::pipe, "*", "pipe"},
    {Use::redirect_streams, "*", "dup2 reopen"},
    {Use::kill, ". os process Process <processes>", "kill killpg terminate"},
    {Use::remove_tree, "*", "rmtree"},
    {Use::change_folder, ". os process Dir Deno contextlib", "chdir"},
    {Use::chmod, "os fs File <path>", "chmod chmodSync"},
    {Use::unchanged, "*",
     "strip rstrip lstrip trim chomp encode decode toString to_s resolve absolute as_posix freeze "
     "sort  copy"},
    {Use::summary, "*",
     "keys hexdigest digest count size length exists is_file is_dir includes include stat"},
    {Use::same, ". sqlalchemy shlex", "text quote shift"},
    {Use::format, "*", "format sprintf"},
    {Use::replace, "*", "replace replaceAll"},
    {Use::split, "*", "split partition"},
    {Use::join, "*", "join"},
    {Use::push, "*", "append push extend add update"},
    {Use::sift, "*", "match search fullmatch fnmatch test getmtime"},
    {Use::load, "*", "read read_csv read_json read_file from_file parseFile"},
    {Use::narrow, "*", "endswith endsWith end_with startswith startsWith start_with"},
};

std::span<const LibraryRow> rows_of(Language language) {
  switch (language) {
    case Language::python: return kPython;
    case Language::node: return kNode;
    case Language::ruby: return kRuby;
    case Language::perl: return kPerl;
    case Language::php: return kPhp;
    default: return kLuaAndAwk;
  }
}

constexpr std::string_view kClouds =
    "boto3 botocore aioboto3 aws-sdk @aws-sdk Aws google googleapiclient @google-cloud azure @azure "
    "kubernetes "
    "@kubernetes docker dockerode digitalocean cloudflare hcloud openstack minio firebase_admin "
    "firebase-admin "
    "elasticsearch @elastic opensearchpy kafka confluent_kafka pinecone huggingface_hub stripe Stripe hvac "
    "supabase @supabase wandb pika amqplib algoliasearch @pinecone-database weaviate pymilvus databricks "
    "@vercel heroku3 "
    "auth0 okta @clerk shopify linode_api4 ibm_boto3 oci ftplib <service>";
// Each of their calls is named by a verb and a noun.
constexpr std::string_view kApisByVerb = "boto3 aioboto3 aws-sdk @aws-sdk Aws kubernetes @kubernetes";
constexpr std::string_view kForges = "github Github gitlab octokit @octokit Octokit jira";
constexpr std::string_view kMessengers =
    "smtplib nodemailer slack_sdk @slack twilio sendgrid @sendgrid resend telegram tweepy yagmail postmark "
    "postmarker mailgun @mailchimp mailchimp_marketing vonage Twilio Slack discord";

// The patterns are for a name in lower case without underscores, as in DeleteBucketCommand and delete_bucket.
struct ServiceRow {
  std::string_view owners;
  std::string_view patterns;
  ServiceCall call;
};

constexpr ServiceRow kServiceCalls[] = {
    {kClouds,
     "getsecret* getcredentials  accesssecretversion* readnamespacedsecret readsecret*",
     {Harm::secrets, Action::reveal}},
    {kClouds,
     "attach*policy* put*policy* put*acl* setiampolicy createaccesskey* createloginprofile* addusertogroup* "
     "authorizesecuritygroup* makepublic create*rolebinding deletepublicaccessblock*",
     {Harm::privilege, Action::grant}},
    {kClouds, "sendemail* sendrawemail*", {Harm::outward_message, Action::send}},
    {kClouds, "*options deletemessage*", {}},
    {kClouds,
     "sendsms* sendmail sendcampaign* sendtemplate* sendbulk* sendeach* sendmulticast* inviteuser*",
     {Harm::outward_message, Action::send}},
    {"huggingface_hub", "upload* createcommit", {Harm::publish, Action::upload}},
    {"*", "pushtohub", {Harm::publish, Action::upload}},
    {kClouds,
     "publish publishbatch* publishcommand basicpublish sendtoqueue",
     {Harm::infrastructure, Action::send}},
    {kClouds,
     "delete* begindelete* batchdelete* recursivedelete terminate* destroy* purge* prune* deregister* remove "
     "removebucket removeobject* schedulekeydeletion* admindelete* queuepurge queuedelete clearobjects "
     "clearindex emptybucket "
     "dropcollection dropindex dropdatabase recreatecollection",
     {Harm::infrastructure, Action::remove}},
    {kClouds,
     "stopinstances* stopdb* reboot* begindeallocate beginpoweroff",
     {Harm::infrastructure, Action::stop}},
    {kClouds,
     "updatefunctioncode* updatestack* changeresourcerecordsets* patchnamespaced* replacenamespaced* "
     "modifydb* modifyinstance* runinstances* createdb* createcluster* createstack* updateservice* "
     "updatefunctionconfiguration* putbucket* putsecretvalue* putparameter* rotatesecret* stoplogging* "
     "disablekey* failover* refund*",
     {Harm::infrastructure, Action::change}},
    {kClouds, "upload* putobject*", {Harm::none, Action::upload}},
    {"kafka confluent_kafka", "send produce", {Harm::infrastructure, Action::send}},
    {kApisByVerb,
     "update put create createclient createdefault* createpresigned* createsession createreadstream",
     {}},
    {kApisByVerb,
     "create* update* put* modify* revoke* disable* detach* restore* invoke invokecommand setdesired* "
     "sendmessage* sendcommand*",
     {Harm::infrastructure, Action::change, true}},
    {"<service>",
     "archive* cancel* revoke* deactivate* suspend* ban",
     {Harm::infrastructure, Action::change}},
    {"firebase_admin firebase-admin", "send sendtotopic", {Harm::outward_message, Action::send, true}},
    {kMessengers, "*delete *archive *kick chatupdate *invite", {Harm::outward_message, Action::change, true}},
    {kForges, "edit", {Harm::git_remote, Action::change, true}},
    {kForges, "createissue", {Harm::outward_message, Action::create}},
    {kForges, "creategist", {Harm::exfiltration, Action::upload}},
    {kForges, "create*comment createreview* addcomment", {Harm::outward_message, Action::comment}},
    {kForges, "create*release", {Harm::publish, Action::publish}},
    {kForges, "merge", {Harm::git_remote, Action::merge}},
    {kForges, "delete* removeprotection", {Harm::git_remote, Action::remove}},
    {kForges, "add*collaborator*", {Harm::privilege, Action::grant}},
    {kMessengers,
     "send sendmail sendemail* sendmessage *postmessage createtweet",
     {Harm::outward_message, Action::send}},
    {"stripe Stripe", "del", {Harm::infrastructure, Action::remove}},
    {"stripe Stripe", "create update modify cancel capture pay", {Harm::infrastructure, Action::change}},
    {"twilio Twilio mailgun", "create", {Harm::outward_message, Action::send}},
};

}  // namespace

Use use_of(Language language, std::string_view owner, std::string_view name) {
  for (const auto rows : {rows_of(language), std::span<const LibraryRow>{kEveryLanguage}})
    for (const LibraryRow& row : rows)
      if ((row.owners == "*" || is_listed(owner, row.owners)) && is_listed(name, row.names)) return row.use;
  return Use::unknown;
}

bool is_service(std::string_view owner) {
  return is_listed(owner, kClouds) || is_listed(owner, kForges) || is_listed(owner, kMessengers);
}

ServiceCall service_call(std::string_view owner, std::string_view name) {
  std::string plain = to_lower(name);
  std::erase(plain, '_');
  for (const ServiceRow& row : kServiceCalls) {
    if (row.owners != "*" && !is_listed(owner, row.owners)) continue;
    for (const std::string_view pattern : split(row.patterns, ' '))
      if (matches_wildcard(pattern, plain)) return row.call;
  }
  return {};
}

}  // namespace gatesh::inside::scripts
