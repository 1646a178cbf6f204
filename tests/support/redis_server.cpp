#include "support/redis_server.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>

#include <hiredis/hiredis.h>

#include "support/eventually.hpp"

namespace seckill::support {
namespace {

std::string flatten(const redisReply& reply) {
    switch (reply.type) {
        case REDIS_REPLY_NIL:
            return "(nil)";
        case REDIS_REPLY_INTEGER:
            return std::to_string(reply.integer);
        case REDIS_REPLY_ERROR:
            return "-" + std::string{reply.str, reply.len};
        case REDIS_REPLY_ARRAY: {
            std::string lines;
            for (std::size_t i = 0; i < reply.elements; ++i) {
                if (i > 0) lines += '\n';
                lines += flatten(*reply.element[i]);
            }
            return lines;
        }
        default:
            return {reply.str, reply.len};
    }
}

/// Hiredis's own blocking client, so that a test does not check our client with itself.
class Session {
public:
    Session(std::uint16_t port, const std::string& password)
        : context_{redisConnect("127.0.0.1", port), &redisFree} {
        if (context_->err != 0) throw std::runtime_error{context_->errstr};
        redisSetTimeout(context_.get(), {.tv_sec = patience / std::chrono::seconds{1}});
        if (!password.empty()) run({"AUTH", password});
    }

    std::string run(const Words& words) {
        std::vector<const char*> texts;
        std::vector<std::size_t> sizes;
        for (const auto& word : words) {
            texts.push_back(word.data());
            sizes.push_back(word.size());
        }
        const std::unique_ptr<void, void (*)(void*)> reply{
            redisCommandArgv(context_.get(), static_cast<int>(words.size()), texts.data(), sizes.data()),
            &freeReplyObject};
        if (!reply) throw std::runtime_error{words.front() + ": " + context_->errstr};
        return flatten(*static_cast<const redisReply*>(reply.get()));
    }

private:
    std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
};

pid_t spawn(Words words, const std::filesystem::path& log) {
    std::vector<char*> argv;
    for (auto& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    const Descriptor output{::open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)};

    const pid_t pid = ::fork();
    if (pid < 0) throw std::runtime_error{"cannot fork"};
    if (pid > 0) return pid;
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(output.get(), STDOUT_FILENO);
    ::dup2(output.get(), STDERR_FILENO);
    ::closefrom(STDERR_FILENO + 1);
    ::execvp(argv.front(), argv.data());
    ::_exit(127);
}

std::filesystem::path new_directory() {
    std::string name = std::filesystem::temp_directory_path() / "seckill-redis-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error{"cannot create " + name};
    return name;
}

/// The lines are left out and not overridden, because Redis opens a log as soon as it reads its name.
std::string debians_settings() {
    const Words left_out{"port", "dir", "bind", "daemonize", "logfile", "pidfile"};
    std::ifstream file{"/etc/redis/redis.conf"};
    if (!file) throw std::runtime_error{"cannot read /etc/redis/redis.conf"};
    std::string kept;
    for (std::string line; std::getline(file, line);) {
        if (std::ranges::count(left_out, line.substr(0, line.find(' '))) == 0) kept += line + '\n';
    }
    return kept;
}

}  // namespace

void require(bool came, const std::string& what) {
    if (!came) throw std::runtime_error{"gave up waiting for " + what};
}

RedisServer::RedisServer(Words arguments) : arguments_{std::move(arguments)}, directory_{new_directory()} {
    const auto option = std::ranges::find(arguments_, "--requirepass");
    if (option != arguments_.end()) password_ = *std::next(option);

    const bool is_sentinel = std::ranges::count(arguments_, "--sentinel") > 0;
    start_first(is_sentinel ? "" : "save \"\"\nrepl-diskless-sync no\n");
}

RedisServer::RedisServer(AsDebianInstallsIt /*tag*/) : directory_{new_directory()} {
    start_first(debians_settings());
}

void RedisServer::start_first(const std::string& settings) {
    std::ofstream{directory_ / "redis.conf"} << "bind 127.0.0.1\nport " << port() << "\ndir " << directory_
                                             << '\n'
                                             << settings;
    try {
        start();
    } catch (...) {
        kill();
        std::filesystem::remove_all(directory_);
        throw;
    }
}

RedisServer::~RedisServer() {
    kill();
    std::error_code ignored;
    std::filesystem::remove_all(directory_, ignored);
}

void RedisServer::start() {
    const char* program = std::getenv("SECKILL_REDIS_SERVER");
    Words words{program != nullptr ? program : "redis-server", directory_ / "redis.conf"};
    words.insert(words.end(), arguments_.begin(), arguments_.end());
    pid_ = spawn(words, directory_ / "log");

    const auto answers = [&] {
        if (::waitpid(pid_, nullptr, WNOHANG) == pid_) {
            pid_ = 0;
            std::ostringstream log;
            log << std::ifstream{directory_ / "log"}.rdbuf();
            throw std::runtime_error{words.front() + " is missing or did not start\n" + log.str()};
        }
        return connect_to(port()) && !command({"PING"}).starts_with("-LOADING");
    };
    require(eventually(answers), "Redis to start");
}

std::string RedisServer::command(const Words& words) {
    return Session{port(), password_}.run(words);
}

std::string RedisServer::info(std::string_view field) {
    const std::string text = command({"INFO", "everything"});
    const std::string label = "\n" + std::string{field} + ":";
    const auto found = text.find(label);
    if (found == std::string::npos) return {};
    const auto begin = found + label.size();
    return text.substr(begin, text.find('\r', begin) - begin);
}

int RedisServer::calls(std::string_view name) {
    const std::string statistics = info("cmdstat_" + std::string{name});
    return statistics.empty() ? 0 : std::stoi(statistics.substr(statistics.find('=') + 1));
}

void RedisServer::kill() {
    if (pid_ == 0) return;
    ::kill(pid_, SIGKILL);
    ::waitpid(pid_, nullptr, 0);
    pid_ = 0;
    frozen_ = false;
}

void RedisServer::restart() {
    kill();
    start();
}

void RedisServer::freeze() {
    if (!answering()) return;
    ::kill(pid_, SIGSTOP);
    ::waitpid(pid_, nullptr, WUNTRACED);
    frozen_ = true;
}

void RedisServer::thaw() {
    if (std::exchange(frozen_, false)) ::kill(pid_, SIGCONT);
}

void RedisServer::replicate(RedisServer& master) {
    if (!master.password_.empty()) command({"CONFIG", "SET", "masterauth", master.password_});
    command({"REPLICAOF", "127.0.0.1", master.port_.text()});
    const auto online = [&] {
        return info("master_link_status") == "up" &&
               master.command({"INFO", "replication"}).find("port=" + port_.text() + ",state=online") !=
                   std::string::npos;
    };
    require(eventually(online), "the replica to come online");

    // A replica can be listed before its master streams to it.
    const std::string key = "support:replicated:" + port_.text();
    master.command({"SET", key, "1"});
    require(eventually([&] { return command({"GET", key}) == "1"; }), "a write to reach the replica");
    master.command({"DEL", key});
    require(eventually([&] { return command({"GET", key}) != "1"; }), "a write to reach the replica");
}

}  // namespace seckill::support
