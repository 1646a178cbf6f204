#include <seckill/redis/request.hpp>

#include <array>
#include <charconv>
#include <stdexcept>

#include <openssl/evp.h>
#include <boost/algorithm/hex.hpp>
#include <boost/crc.hpp>

#include "slot_map.hpp"
#include "wire.hpp"

namespace seckill::redis {
namespace {

constexpr std::size_t longest_integer = 20;

void append_header(std::string& bytes, char type, std::size_t size) {
    std::array<char, longest_integer + 3> line;
    line[0] = type;
    char* end = std::to_chars(&line[1], &line[1 + longest_integer], size).ptr;
    *end++ = '\r';
    *end++ = '\n';
    bytes.append(line.data(), end - line.data());
}

void append_word(std::string& bytes, std::string_view word) {
    append_header(bytes, '$', word.size());
    bytes += word;
    bytes += '\r';
    bytes += '\n';
}

std::string sha1_hex(std::string_view text) {
    std::array<unsigned char, 20> digest{};
    if (EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_sha1(), nullptr) != 1) {
        throw std::runtime_error{"OpenSSL offers no SHA-1, by which Redis names scripts"};
    }
    std::string hex;
    boost::algorithm::hex_lower(digest, std::back_inserter(hex));
    return hex;
}

}  // namespace

std::uint16_t slot_of(std::string_view key) {
    if (const auto open = key.find('{'); open != std::string_view::npos) {
        const auto close = key.find('}', open);
        if (close != std::string_view::npos && close > open + 1) key = key.substr(open + 1, close - open - 1);
    }
    boost::crc_xmodem_t crc;
    crc.process_bytes(key.data(), key.size());
    return crc.checksum() % slot_count;
}

Script::Script(std::string_view source) : source_{source}, digest_{sha1_hex(source)} {}

std::string_view Request::bytes(std::size_t index) const {
    const auto end = index + 1 < commands_.size() ? commands_[index + 1].offset : bytes_.size();
    return std::string_view{bytes_}.substr(commands_[index].offset, end - commands_[index].offset);
}

std::string_view Request::routing_key(std::size_t index) const {
    const auto& command = commands_[index];
    if (command.key_offset == 0) return {};
    return std::string_view{bytes_}.substr(command.key_offset, command.key_size);
}

void Request::begin(std::size_t words, const Script* script) {
    // Spares a typical command the first few doublings.
    if (commands_.empty()) bytes_.reserve(200 + (16 * words));
    commands_.push_back({.offset = bytes_.size(), .script = script});
    append_header(bytes_, '*', words);
}

void Request::put(ServerHistory /*history*/) {
    put_text(std::string(ServerHistory::size, '-'));
    auto& command = commands_.back();
    command.history_offset = bytes_.size() - ServerHistory::size - 2 - command.offset;
}

void Request::put_text(std::string_view text) {
    append_word(bytes_, text);
}

void Request::put_integer(std::int64_t number) {
    std::array<char, longest_integer> digits;
    put_text({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr});
}

void Request::put_routing_key(std::string_view key) {
    put_text(key);
    if (auto& command = commands_.back(); command.key_offset == 0) {
        command.key_offset = bytes_.size() - key.size() - 2;
        command.key_size = key.size();
    }
}

std::string with_source(std::string_view call, const Script& script) {
    std::string bytes{call.substr(0, call.find('$'))};
    append_word(bytes, "EVAL");
    append_word(bytes, script.source());
    bytes += call.substr(call.find(script.digest()) + script.digest().size() + 2);
    return bytes;
}

}  // namespace seckill::redis
