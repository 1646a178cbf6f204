#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace seckill::redis {

/// The Redis Cluster slot of a key, hash tags honoured.
std::uint16_t slot_of(std::string_view key);

/// A Lua script. It is called by its digest, and sent whenever a server does not know it.
/// It must outlive the requests that call it.
class Script {
public:
    explicit Script(std::string_view source);

    [[nodiscard]] const std::string& source() const noexcept { return source_; }
    [[nodiscard]] const std::string& digest() const noexcept { return digest_; }

private:
    std::string source_;
    std::string digest_;
};

/// An argument that stands for `ServerFacts::history` of whichever server runs the command. So a script can
/// tell whether data was written under the same history. It takes a client with some `Options::curiosity`,
/// and a command can have it once.
struct ServerHistory {
    static constexpr std::size_t size = 40;
};

/// Commands that travel together and get one reply each, in order. They are not a transaction, and
/// one that is redirected or meets NOSCRIPT runs after those that followed it.
///
/// An argument is a text, an integer, an enum (sent as its number), a range of those, or `ServerHistory{}`.
class Request {
public:
    /// A command whose first argument is its key.
    template <typename... Arguments>
    Request& add(std::string_view name, std::string_view key, const Arguments&... arguments) {
        begin(2 + (count(arguments) + ... + 0), nullptr);
        put(name);
        put_routing_key(key);
        (put(arguments), ...);
        return *this;
    }

    /// A command without a key. On a cluster, any one master runs it.
    template <typename... Arguments>
    Request& add_keyless(std::string_view name, const Arguments&... arguments) {
        begin(1 + (count(arguments) + ... + 0), nullptr);
        put(name);
        (put(arguments), ...);
        return *this;
    }

    /// A script call, routed by its first key.
    template <std::ranges::sized_range Keys = std::initializer_list<std::string_view>, typename... Arguments>
    Request& call(const Script& script, const Keys& keys, const Arguments&... arguments) {
        begin(3 + count(keys) + (count(arguments) + ... + 0), &script);
        put("EVALSHA");
        put(script.digest());
        put(count(keys));
        for (const auto& key : keys) put_routing_key(key);
        (put(arguments), ...);
        return *this;
    }

    [[nodiscard]] std::size_t size() const noexcept { return commands_.size(); }
    [[nodiscard]] bool empty() const noexcept { return commands_.empty(); }

    /// What a connection needs to know of the command at `index`.
    [[nodiscard]] std::string_view bytes(std::size_t index) const;
    [[nodiscard]] std::string_view routing_key(std::size_t index) const;
    [[nodiscard]] const Script* script(std::size_t index) const { return commands_[index].script; }
    /// Where in `bytes` its `ServerHistory` stands, or 0.
    [[nodiscard]] std::size_t history_offset(std::size_t index) const {
        return commands_[index].history_offset;
    }

private:
    struct Command {
        std::size_t offset = 0;
        std::size_t key_offset = 0;  ///< 0: it has no key.
        std::size_t key_size = 0;
        std::size_t history_offset = 0;
        const Script* script = nullptr;
    };

    template <typename T>
    static std::size_t count(const T& argument) {
        if constexpr (std::ranges::sized_range<T> && !std::convertible_to<const T&, std::string_view>) {
            return std::ranges::size(argument);
        } else {
            return 1;
        }
    }

    template <typename T>
    void put(const T& argument) {
        if constexpr (std::convertible_to<const T&, std::string_view>) {
            put_text(argument);
        } else if constexpr (std::is_enum_v<T> || std::integral<T>) {
            put_integer(static_cast<std::int64_t>(argument));
        } else {
            for (const auto& element : argument) put(element);
        }
    }

    void put(ServerHistory /*history*/);
    void begin(std::size_t words, const Script* script);
    void put_text(std::string_view text);
    void put_integer(std::int64_t number);
    /// The first key of a command decides where it goes.
    void put_routing_key(std::string_view key);

    std::string bytes_;
    std::vector<Command> commands_;
};

}  // namespace seckill::redis
