#include <cstdlib>
#include <filesystem>

#include "harness.hpp"

namespace seckill::redis {
namespace {

Reply probe(const Options& options) {
    BlockingClient client{options};
    return run(client, "INCR", "n");
}

TEST(Login, TakesAPasswordOrAnAclUserAndSaysWhyNot) {
    RedisServer server{{"--requirepass", "hunter2", "--user", "shop", "on", ">p@ss", "~*", "+incr"}};
    const auto as = [&](const std::string& who) {
        return probe(patient("redis://" + who + server.address()));
    };
    EXPECT_EQ(as(":hunter2@").integer(), 1);
    EXPECT_EQ(as("shop:p%40ss@").integer(), 2);
    EXPECT_TRUE(fails(as(""), Fault::not_sent, "NOAUTH"));
    EXPECT_TRUE(fails(as("shop:hunter2@"), Fault::not_sent, "WRONGPASS"));
}

TEST(Login, AServerThatEchoesThePasswordIsNotQuoted) {
    RedisServer server{{"--rename-command", "AUTH", "HIDDEN"}};
    const auto reply = probe(patient("redis://:hunter2@" + server.address()));
    ASSERT_TRUE(fails(reply, Fault::not_sent, "AUTH"));
    EXPECT_FALSE(contains(reply.error().message, "hunter2"));
}

TEST(Login, AMissingDatabaseIsNotReplacedByTheFirst) {
    RedisServer server;
    EXPECT_TRUE(fails(probe(patient(server.url() + "/99")), Fault::not_sent, "out of range"));
    EXPECT_EQ(server.command({"DBSIZE"}), "0");
}

class Tls : public testing::Test {
protected:
    /// Serves TLS with a new self-signed certificate for `names`.
    void serve_as(const std::string& names) {
        const std::string key = server.directory() / "key.pem";
        const std::string make =
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
            " -subj /CN=test -addext subjectAltName=" +
            names + " -keyout '" + key + "' -out '" + certificate + "' 2>/dev/null";
        // NOLINTNEXTLINE(bugprone-command-processor): every word is the test's own.
        ASSERT_EQ(std::system(make.c_str()), 0);
        ASSERT_EQ(server.command({"CONFIG", "SET", "tls-cert-file", certificate, "tls-key-file", key,
                                  "tls-auth-clients", "no", "tls-port", port.text()}),
                  "OK");
    }

    [[nodiscard]] Options at(const std::string& host) const {
        return patient("rediss://" + host + ":" + port.text() + "?ca_file=" + certificate);
    }

    support::Port port;
    RedisServer server;
    std::string certificate = server.directory() / "certificate.pem";
};

TEST_F(Tls, VerifiesAHostName) {
    serve_as("DNS:localhost");
    EXPECT_EQ(probe(at("localhost")).integer(), 1);
    EXPECT_TRUE(fails(probe(at("127.0.0.1")), Fault::not_sent, "IP address mismatch"));
}

TEST_F(Tls, VerifiesAnIpAddress) {
    serve_as("IP:127.0.0.1,DNS:other.example");
    EXPECT_EQ(probe(at("127.0.0.1")).integer(), 1);
    EXPECT_TRUE(fails(probe(at("localhost")), Fault::not_sent, "hostname mismatch"));
}

TEST_F(Tls, RefusesAnUnknownAuthorityAndNamesAMissingFile) {
    serve_as("IP:127.0.0.1");
    auto options = at("127.0.0.1");
    options.ca_file.clear();
    EXPECT_TRUE(fails(probe(options), Fault::not_sent, "bad certificate"));
    options.ca_file = certificate + ".missing";
    EXPECT_TRUE(fails(probe(options), Fault::not_sent, ".missing: No such file"));
    EXPECT_EQ(server.command({"DBSIZE"}), "0");
}

TEST_F(Tls, NeverFallsBackToPlainText) {
    auto options = patient("rediss://" + server.address());
    options.connect_timeout = milliseconds{100};
    EXPECT_TRUE(fails(probe(options), Fault::not_sent));
    EXPECT_EQ(server.command({"DBSIZE"}), "0");
}

TEST_F(Tls, CarriesLargeValuesAndMessagesAndReconnects) {
    serve_as("IP:127.0.0.1");
    const std::string value(3 << 20, 'v');
    BlockingClient client{at("127.0.0.1")};
    EXPECT_TRUE(client.execute(Request{}.add("SET", "a", value).add("GET", "a")).at(1).text() == value);

    BlockingSubscriber subscriber{at("127.0.0.1"), "news"};
    server.command({"CLIENT", "KILL", "TYPE", "normal"});
    ASSERT_TRUE(eventually([&] { return !run(client, "PUBLISH", "news", "hello").failed(); }));
    EXPECT_EQ(subscriber.receive(support::patience), Texts{"hello"});
}

}  // namespace
}  // namespace seckill::redis
