#include "settings/settings.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "cli/command.hpp"
#include "settings/document.hpp"
#include "settings/duration.hpp"
#include "settings/words.hpp"

namespace seckill::cli::settings_test {
namespace {

using namespace std::chrono_literals;

const std::string least = R"(# 秒杀
[admin]
token = "hunter2-hunter2-hunter2"
[redis]
url = "redis://:hunter2@127.0.0.1:6379/6"
[rabbitmq]
url = "amqp://shop:hunter2@127.0.0.1:5672/%2F"
[mysql]
url = "mysql://shop:hunter2@127.0.0.1:3306/hmdp"
)";

const std::string webhook = R"([[webhooks]]
name = 'shop'
url = 'https://shop.example/hooks?key=hunter2'
secret = 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw'
)";

std::string error_of(const std::string& text, const EnvironmentVariables& environment = {}) {
    try {
        parse_settings(text, environment);
    } catch (const UsageError& error) {
        return error.what();
    }
    return "no error";
}

testing::AssertionResult mentions(const std::string& text, std::string_view part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << text << "\" does not mention \"" << part << '"';
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

TEST(Settings, NeedOnlyTheUrlsAndTheToken) {
    const Settings settings = parse_settings(least);
    EXPECT_EQ(settings.redis.url, "redis://:hunter2@127.0.0.1:6379/6");
    EXPECT_EQ(to_string(settings.http.listen), "127.0.0.1:8081");
    EXPECT_EQ(settings.limit.wait, 1s);
    EXPECT_TRUE(
        mentions(error_of("[redis]\nurl = 'redis://h'"), "admin.token, rabbitmq.url, mysql.url must be set"));
}

TEST(Settings, ReadEveryKindOfValue) {
    const Settings settings = parse_settings(least + R"(
[http]
listen = "[::]:80"
threads = "4"
trusted_proxies = ["10.0.0.0/8", "::1"]
drain = 0
[limit]
rate = 10
buyer_rate = 0.5
wait = "1m"
[shop]
language = "EN"
shared = true
[[admin.tokens]]
name = "till"
token = "0123456789abcdef"
scopes = ["orders", "read"]
)");
    EXPECT_EQ(local_url(settings.http.listen), "http://[::1]:80");
    EXPECT_EQ(settings.http.threads, 4);
    EXPECT_EQ(settings.http.trusted_proxies, (std::vector<std::string>{"10.0.0.0/8", "::1"}));
    EXPECT_EQ(settings.http.drain, 0s);
    EXPECT_EQ(settings.limit.rate, 10);
    EXPECT_EQ(settings.limit.buyer_rate, 0.5);
    EXPECT_EQ(settings.limit.wait, 60s);
    EXPECT_EQ(settings.shop.language, "en");
    EXPECT_TRUE(settings.shop.shared);
    ASSERT_EQ(settings.admin.tokens.size(), 1U);
    EXPECT_EQ(settings.admin.tokens[0].scopes, (std::vector<std::string>{"orders", "read"}));
}

TEST(Settings, ReadOriginsLoginsAndWebhooks) {
    const Settings settings =
        parse_settings({{.path = "/etc/shop/seckill.toml", .bytes = least + webhook + R"(
[http]
allowed_origins = ["HTTP://Shop.example:80/", "http://[::1]:3000", "capacitor://localhost"]
[login]
jwks = "keys.json"
issuer = "https://id.example/"
audience = ["web", "app"]
)"}});
    EXPECT_EQ(
        settings.http.allowed_origins,
        (std::vector<std::string>{"http://shop.example", "http://[::1]:3000", "capacitor://localhost"}));
    EXPECT_EQ(settings.login.jwks, "/etc/shop/keys.json");
    EXPECT_EQ(settings.login.audience, (std::vector<std::string>{"web", "app"}));
    EXPECT_EQ(settings.webhooks.at(0).keys.at(0).size(), 24U);
    EXPECT_EQ(changed_keys(parse_settings(least), settings),
              (std::vector<std::string_view>{"http.allowed_origins", "login.jwks", "login.issuer",
                                             "login.audience", "webhooks"}));
}

TEST(Settings, MayComeWhollyFromTheEnvironment) {
    const Settings settings = parse_settings(
        std::vector<SettingsFile>{},
        {{"SECKILL_ADMIN_TOKEN", "1234567890123456\r"},
         {"SECKILL_ADMIN_TOKENS", R"([{name = "till", token = "0123456789abcdef", scopes = ["orders"]}])"},
         {"SECKILL_REDIS_URL", "redis://r"},
         {"SECKILL_RABBITMQ_URL", "amqp://a"},
         {"SECKILL_MYSQL_URL", "mysql://m/d"},
         {"SECKILL_HTTP_TRUSTED_PROXIES", "10.0.0.1, 10.0.0.2"},
         {"SECKILL_SHOP_SHARED", "1"}});
    EXPECT_EQ(settings.admin.token, "1234567890123456");
    EXPECT_EQ(settings.admin.tokens.at(0).name, "till");
    EXPECT_EQ(settings.http.trusted_proxies.at(1), "10.0.0.2");
    EXPECT_TRUE(settings.shop.shared);
}

TEST(Settings, TheEnvironmentOverridesTheFileAndMayHoldOtherThings) {
    const EnvironmentVariables environment{{"SECKILL_LIMIT_BUYER_RATE", "2"},
                                           {"SECKILL_FENCE", "7"},
                                           {"SECKILL_BASE_URL", "https://shop.example"},
                                           {"SECKILL_REDIS_PORT", "tcp://10.0.0.1:6379"},
                                           {"SECKILL_REDIS_SERVICE_HOST", "10.0.0.1"}};
    EXPECT_EQ(parse_settings(least + "[limit]\nbuyer_rate = 1", environment).limit.buyer_rate, 2);
}

TEST(Settings, AnUnknownKeyNamesTheNearest) {
    EXPECT_EQ(error_of(least + "[limit]\nratte = 1"),
              "seckill.toml:11: unknown key limit.ratte; did you mean limit.rate?");
    EXPECT_TRUE(mentions(error_of(least + "[limits]\nwait = '1s'"), "did you mean limit.wait?"));
    EXPECT_TRUE(mentions(error_of(least + "threads = 1"), "did you mean http.threads?"));
    EXPECT_TRUE(mentions(error_of("rate = 10\n" + least), "did you mean limit.rate?"));
    EXPECT_TRUE(
        mentions(error_of(least, {{"SECKILL_LIMIT_RATTE", "1"}}), "did you mean SECKILL_LIMIT_RATE?"));
}

TEST(Settings, AWrongValueNamesItsKeyAndWhatWouldDo) {
    const std::vector<std::pair<std::string, std::string_view>> cases{
        {"[http]\nthreads = -1", "seckill.toml:11: http.threads must be a whole number from 0 to 256"},
        {"[http]\nthreads = true", "http.threads must be a whole number"},
        {"[http]\nlisten = 8081", "http.listen must be an IP address and a port"},
        {"[http]\nlisten = '127.0.0.1:65536'", "http.listen must be"},
        {"[http]\nlisten = '::1:80'", "http.listen must be"},
        {"[http]\ntrusted_proxies = ['10.0.0.0/33']", "http.trusted_proxies must list"},
        {"[limit]\nrate = nan", "limit.rate must be 0"},
        {"[limit]\nrate = '1,5'", "limit.rate must be 0"},
        {"[limit]\nwait = 1", "limit.wait must be a duration with its unit"},
        {"[limit]\nwait = '1h'", "limit.wait must be from 0s to 1m"},
        {"[limit]\nwait = 1s", "seckill.toml:11: cannot read the value; text and durations need quotes"},
        {"[shop]\nlanguage = 'fr'", R"(shop.language must be "zh" or "en")"},
        {"[shop]\nlanguage = “en”", "straight quotes"},
        {"[shop]\njwt_secret = 'short'", "at least 32 bytes"},
        {"[http]\nallowed_origins = ['shop.example']", "http.allowed_origins must list origins"},
        {"[http]\nallowed_origins = ['https://shop.example/cart']", "without a path"},
        {"[http]\nallowed_origins = ['https://*.shop.example']", "must list origins"},
        {"[login]\njwks = 'ftp://id.example/keys'",
         "login.jwks must be an address that starts with https://"},
        {"[login]\njwks = 'https://id.example/keys'\nissuer = 'i'\naudience = ''", "needs login.issuer and"},
        {"[draw]\nbeacon = 'relay.example'", "draw.beacon must be an address"},
        {"[webhooks]\nname = 'shop'", "in double brackets"},
        {"[[webhooks]]\nname = 'shop'", "seckill.toml:10: webhooks[0] lacks its url"},
        {webhook + "secrets = 1", "webhooks[0] has an unknown key; did you mean secret?"},
        {webhook + "batch = 0", "webhooks[0].batch must be a whole number from 1"},
        {webhook + webhook, "a name of its own"},
        {replaced(webhook, "'shop'", "'a b'"), "webhooks[0].name must have 1 to 64 letters"},
        {replaced(webhook, "https", "file"), "webhooks[0].url must be an address"},
        {replaced(webhook, "whsec_", ""), "webhooks[0].secret must be whsec_ and the base64"},
        {replaced(webhook, "MfKQ", ""), "24 to 64 bytes"},
        {"[redis]", "there twice"},
        {"[[admin.tokens]]\nname = 'a'\ntoken = '0123456789abcdef'", "admin.tokens[0] lacks its scopes"},
        {"[[admin.tokens]]\nname = 'a'\ntoken = '0123456789abcdef'\nscopes = ['all']",
         "scopes must be \"read\""},
        {"[[admin.tokens]]\nname = 'system'\ntoken = '0123456789abcdef'\nscopes = ['read']",
         "a name of its own"},
        {std::string(70'000, '#'), "64 KiB"},
        {replaced(std::string(30'000, '.'), ".", "a.") + "a = 1", "4000 dots"},
    };
    for (const auto& [text, expected] : cases) EXPECT_TRUE(mentions(error_of(least + text), expected));
    EXPECT_TRUE(mentions(error_of(least, {{"SECKILL_ADMIN_TOKEN", "short"}}),
                         "SECKILL_ADMIN_TOKEN: admin.token must have at least 16 characters"));
}

TEST(Settings, NoDamageToTheFilePutsASecretInAnError) {
    constexpr std::string_view slips = "\"'\\=[]{}#\n ,";
    std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): the same slips in every run.
    int errors = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string text = least + webhook;
        for (auto edits = 1 + random() % 2; edits > 0; --edits) {
            text.replace(random() % text.size(), random() % 2, random() % 2, slips[random() % slips.size()]);
        }
        const std::string error = error_of(text);
        errors += error == "no error" ? 0 : 1;
        ASSERT_FALSE(mentions(error, "hunter2") || mentions(error, "qrTwjUPD")) << text;
    }
    EXPECT_GT(errors, 500);
}

TEST(Settings, LoadAsWindowsSavesThem) {
    const std::string windows = replaced(least, "\n", "\r\n");
    std::string little_endian = "\xFF\xFE";
    std::string big_endian = "\xFE\xFF";
    for (const char letter : replaced(windows, "秒杀", "sale")) {
        little_endian += {letter, '\0'};
        big_endian += {'\0', letter};
    }
    const std::string gbk = "\xC3\xEB\xC9\xB1";
    for (const std::string& bytes :
         {windows, "\xEF\xBB\xBF" + windows, little_endian, big_endian, replaced(windows, "秒杀", gbk)}) {
        EXPECT_EQ(parse_settings(bytes).mysql.url, "mysql://shop:hunter2@127.0.0.1:3306/hmdp");
    }
    EXPECT_TRUE(mentions(error_of(little_endian.substr(2)), "has a zero byte; save it as UTF-8"));
    EXPECT_TRUE(mentions(error_of(least + "[shop]\nid_counter = '" + gbk + "'"), "is not UTF-8"));
}

TEST(Settings, ACertificateIsFoundBesideTheFile) {
    const SettingsFile file{.path = "/etc/shop/seckill.toml", .bytes = least + "ca_file = 'ca.pem'"};
    EXPECT_EQ(parse_settings({file}).mysql.ca_file, "/etc/shop/ca.pem");
}

TEST(Settings, SettingOneValueKeepsTheRestOfTheFile) {
    const auto set = [](std::string text) {
        return config::with_text_value({.path = "f", .bytes = std::move(text)}, "http", "listen", "new");
    };
    EXPECT_EQ(set("# 秒杀\n[http]\nlisten = 'old'  # mine\n"), "# 秒杀\n[http]\nlisten = \"new\"  # mine\n");
    EXPECT_EQ(set("[http]  # mine\nthreads = 1"), "[http]  # mine\nlisten = \"new\"\nthreads = 1\n");
    EXPECT_EQ(set("[log]\n"), "[log]\n\n[http]\nlisten = \"new\"\n");
}

TEST(Duration, HasAUnit) {
    EXPECT_EQ(parse_duration("500ms"), 500ms);
    EXPECT_EQ(parse_duration(" 1.5 S "), 1500ms);
    EXPECT_EQ(parse_duration("1h 30m"), 90min);
    EXPECT_EQ(parse_duration("30d"), 720h);
    EXPECT_EQ(parse_duration("0"), 0s);
    for (const char* wrong : {"", "5", "s", "-1s", "1x", "1.2.3s", "1s5", "0.1ms", "99999999999999999999d"}) {
        EXPECT_THROW(parse_duration(wrong), UsageError) << wrong;
    }
    EXPECT_EQ(format_duration(90s), "90s");
    EXPECT_EQ(format_duration(2h), "2h");
}

TEST(WholeNumber, IsDecimalAndMayMarkThousands) {
    EXPECT_EQ(parse_whole_number("010"), 10);
    EXPECT_EQ(parse_whole_number("+5"), 5);
    EXPECT_EQ(parse_whole_number("-1,000"), -1000);
    EXPECT_EQ(parse_whole_number("1_000_000"), 1'000'000);
    for (const char* wrong : {"", "1,5", "1.0", "0x10", "+-1", ",000", "9223372036854775808"}) {
        EXPECT_EQ(parse_whole_number(wrong), std::nullopt) << wrong;
    }
}

TEST(CommandLine, PassesTheWordsAfterTwoDashesAsTheyAre) {
    std::string name;
    std::vector<std::string> program;
    const auto add_commands = [&](Command root) {
        root.add("audit", "").runs([] { return 9; });
        Command lock = root.add("lock", "");
        lock.option("NAME", name, "", Command::Need::required);
        lock.option("CMD", program, "", Command::Need::required);
        lock.runs([] { return 7; });
    };
    EXPECT_EQ(run_command_line({"lock", "audit", "--", "echo", "[a,b]", "", "--", "--help"}, add_commands),
              7);
    EXPECT_EQ(name, "audit");
    EXPECT_EQ(program, (std::vector<std::string>{"echo", "[a,b]", "", "--", "--help"}));
}

}  // namespace
}  // namespace seckill::cli::settings_test
