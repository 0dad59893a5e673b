#include <gtest/gtest.h>

#include <random>

#include "base/dotenv.h"
#include "base/secrets/stream_mask.h"
#include "base/text.h"

namespace gatesh {
namespace {

std::string masked_in_pieces(const KnownSecrets& secrets, std::string_view text, size_t piece) {
  StreamMask mask{secrets};
  std::string masked;
  for (size_t at = 0; at < text.size(); at += piece) masked += mask.pass(text.substr(at, piece));
  return masked += mask.release();
}

std::string masked_by_dotenv(std::string_view dotenv, std::string_view text) {
  KnownSecrets secrets;
  add_secrets_of_dotenv(dotenv, secrets);
  return masked_in_pieces(secrets, text, 5);
}

TEST(Dotenv, IsReadAsPeopleSaveIt) {
  Strings read;
  for (const auto& [name, value] : parse_dotenv(
           "\xEF\xBB\xBF"
           "A=1\r\n\n# B=2\nexport C = 'x # y' # z\nD=\"a\\\"\nb\"\nE=p#q # r\nF=\nnot one\nG=\"open"))
    read.push_back(concat(name, ':', value));
  EXPECT_EQ(read, (Strings{"A:1", "C:x # y", "D:a\\\"\nb", "E:p#q", "F:", "G:\"open"}));
}

TEST(KnownSecrets, OrdinaryWordsAreMaskedOnlyAfterTheirNames) {
  EXPECT_EQ(masked_by_dotenv("DB_PASSWORD=sunshine", "DB_PASSWORD='sunshine' sunshine"),
            "DB_PASSWORD='[masked]' sunshine");
  EXPECT_EQ(masked_by_dotenv("DB=redis://app:k9@host/0", "redis://app:k9@host k9"),
            "redis://app:[masked]@host k9");
  EXPECT_EQ(masked_by_dotenv("PORT=300030003000\nAPI_KEY=your-key-here", "300030003000 your-key-here"),
            "300030003000 your-key-here");
}

TEST(KnownSecrets, AKeyIsMaskedLineByLine) {
  EXPECT_EQ(
      masked_by_dotenv(R"(SIGNING_KEY="Qm9keU9mS2V5\nU2Vjb25kTGluZQ")", "1:Qm9keU9mS2V5\r\n2:U2Vjb25kTGluZQ"),
      "1:[masked]\r\n2:[masked]");
}

TEST(StreamMask, HoldsBackOnlyWhatCouldStartASecret) {
  StreamMask mask{KnownSecrets{{"zq81-long-secret"}}};
  EXPECT_EQ(mask.pass("Password: "), "Password: ");
  EXPECT_EQ(mask.pass("a zq"), "a ");
  EXPECT_EQ(mask.pass("x zq8"), "zqx ");
  EXPECT_EQ(mask.release(StreamMask::kComparedStart), "zq8");
  EXPECT_EQ(mask.pass("1-long-secret."), "[masked].");
  // A wrong guess is held as long as a right one.
  EXPECT_EQ(mask.pass("zq81-wrong"), "");
  EXPECT_EQ(mask.pass("\n"), "zq81-wrong\n");
}

TEST(StreamMask, HowWritesDivideTheTextChangesNothing) {
  std::mt19937 random{16};
  const auto word = [&random](size_t length) {
    std::string text;
    while (text.size() < length) text += "ab \n"[random() % (length > 20 ? 4 : 2)];
    return text;
  };
  for (int round = 0; round < 500; ++round) {
    const KnownSecrets secrets{{word(4 + random() % 9)}, {word(6 + random() % 9)}};
    const std::string text = word(30) + secrets[0].value + secrets[1].value + word(30) + secrets[1].value;
    const std::string whole = masked_in_pieces(secrets, text, text.size());
    for (const KnownSecret& secret : secrets) ASSERT_FALSE(contains(whole, secret.value)) << text;
    ASSERT_EQ(masked_in_pieces(secrets, text, 1 + random() % 12), whole) << text;
  }
}

}  // namespace
}  // namespace gatesh
