#include "line/verifier.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <thread>

#include <fmt/core.h>
#include <boost/json/parse.hpp>
#include <tl/expected.hpp>

#include "base/crypto.hpp"
#include "base/http_client.hpp"
#include "base/text.hpp"
#include "model/beacon_signature.hpp"
#include "model/draw.hpp"

namespace seckill::line {
namespace {

using CheckResult = DrawCheck::Result;

constexpr std::size_t most_json_bytes = 1 << 20;
constexpr std::size_t most_manifest_bytes = 256 << 20;

/// The body of a reply with status 200. A server that is busy is asked again for ten seconds.
std::string download(const std::string& url, std::size_t most_bytes) {
    const char* const authorities = std::getenv("SSL_CERT_FILE");  // NOLINT(concurrency-mt-unsafe)
    const HttpClient::Request request{
        .url = url,
        .timeout = std::chrono::seconds{most_bytes > most_json_bytes ? 600 : 20},
        .most_reply_bytes = most_bytes,
        .ca_file = authorities != nullptr ? authorities : ""};
    HttpClient client;
    for (int tries_left = 20;; --tries_left) {
        auto reply = client.send(request);
        if (!reply) throw std::runtime_error{fmt::format("cannot read {}: {}", url, reply.error())};
        if (reply->status == 200) return std::move(reply->body);
        if ((reply->status != 429 && reply->status != 503) || tries_left == 0) {
            throw std::runtime_error{
                fmt::format("{} answered {} {}", url, reply->status, printable(reply->body))};
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{500});
    }
}

/// A JSON object of somebody else's. A member that is missing or null reads as empty or zero.
class ForeignObject {
public:
    explicit ForeignObject(std::string url) : url_{std::move(url)} {
        const std::string body = download(url_, most_json_bytes);
        boost::system::error_code broken;
        const auto json = boost::json::parse(body, broken);
        if (!json.is_object())
            throw std::runtime_error{fmt::format("{} gave no JSON object: {}", url_, printable(body))};
        members_ = json.get_object();
    }

    /// Steps into the `data` of seckill's envelope.
    void open_envelope() {
        const auto* const data = members_.if_contains("data");
        if (data == nullptr || !data->is_object() || !data->get_object().contains("commitment")) {
            throw std::runtime_error{fmt::format("{} shows no draw{}{}", url_,
                                                 text("code").empty() ? "" : ": ", printable(text("code")))};
        }
        members_ = boost::json::object{data->get_object()};
    }

    [[nodiscard]] std::string text(std::string_view name) const {
        const auto* const value = members_.if_contains(name);
        if (value == nullptr || value->is_null()) return {};
        if (!value->is_string()) refuse(name, "a text");
        return std::string{value->get_string()};
    }

    [[nodiscard]] std::int64_t count(std::string_view name) const {
        const auto* const value = members_.if_contains(name);
        if (value == nullptr || value->is_null()) return 0;
        // The bound keeps a round times a period within 64 bits.
        if (!value->is_int64() || value->get_int64() < 0 || value->get_int64() > INT32_MAX)
            refuse(name, "a whole number from 0 to 2147483647");
        return value->get_int64();
    }

    [[nodiscard]] std::optional<Instant> time(std::string_view name) const {
        const auto written = text(name);
        if (written.empty()) return std::nullopt;
        const auto instant = Zone{}.parse(written);
        if (!instant) refuse(name, "a time");
        return *instant;
    }

private:
    [[noreturn]] void refuse(std::string_view name, std::string_view expected) const {
        throw std::runtime_error{fmt::format("{} gave a `{}` that is not {}", url_, name, expected)};
    }

    std::string url_;
    boost::json::object members_;
};

bool is_ticket(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](char letter) {
        return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
               (letter >= 'A' && letter <= 'Z');
    });
}

/// The error says which line is wrong.
tl::expected<std::vector<RankedEntry>, std::string> read_manifest(std::string_view text) {
    std::vector<RankedEntry> entries;
    while (!text.empty()) {
        const auto end = text.find('\n');
        const auto line = text.substr(0, end);
        const auto ticket = line.substr(0, line.find(' '));
        const auto quantity =
            parse_integer(line.substr(std::min(line.size(), ticket.size() + 1))).value_or(0);
        if (end == std::string_view::npos || !is_ticket(ticket) || quantity < 1 || quantity > INT32_MAX) {
            return tl::unexpected{fmt::format("line {} is not a ticket and a quantity: {}",
                                              entries.size() + 1, printable(line, 80))};
        }
        if (!entries.empty() && ticket <= entries.back().ticket)
            return tl::unexpected{
                fmt::format("line {} repeats a ticket or is out of order", entries.size() + 1)};
        entries.push_back({.ticket = ticket, .quantity = static_cast<std::int32_t>(quantity)});
        text.remove_prefix(end + 1);
    }
    return entries;
}

DrawCheck check_secret(const PublishedDraw& draw, const Evidence& evidence) {
    const auto& commitment = evidence.commitment ? *evidence.commitment : draw.commitment;
    if (commitment != draw.commitment) {
        return {"secret", CheckResult::mismatch,
                fmt::format("the commitment is now {}, not the one you noted", printable(draw.commitment))};
    }
    if (const auto hash = commitment_of(draw.secret); hash != commitment) {
        return {"secret", CheckResult::mismatch,
                fmt::format("it hashes to {}, but the commitment is {}", hash, printable(commitment))};
    }
    return {"secret", CheckResult::ok, fmt::format("it hashes to the commitment {}", commitment)};
}

/// Fills `entries`.
DrawCheck check_manifest(const PublishedDraw& draw, const Evidence& evidence,
                         std::vector<RankedEntry>& entries) {
    const auto mismatch = [](std::string why) {
        return DrawCheck{"manifest", CheckResult::mismatch, std::move(why)};
    };
    if (evidence.manifest_hash && *evidence.manifest_hash != draw.manifest_hash)
        return mismatch(
            fmt::format("its hash is now {}, not the one you noted", printable(draw.manifest_hash)));
    if (const auto hash = to_hex(sha256(draw.manifest)); hash != draw.manifest_hash)
        return mismatch(fmt::format("it hashes to {}, not to {}", hash, printable(draw.manifest_hash)));
    auto read = read_manifest(draw.manifest);
    if (!read) return mismatch(read.error());
    entries = std::move(*read);
    if (std::ssize(entries) != draw.entries)
        return mismatch(fmt::format("it has {} entries, not {}", entries.size(), draw.entries));
    return {"manifest", CheckResult::ok,
            fmt::format("its {} entries hash to {}", draw.entries, draw.manifest_hash)};
}

DrawCheck check_round(const PublishedDraw& draw, const Evidence& evidence) {
    const auto found = [](CheckResult result, std::string detail) {
        return DrawCheck{"beacon round", result, std::move(detail)};
    };
    if (evidence.round && *evidence.round != draw.beacon_round) {
        const auto named = [](std::int64_t round) { return round == 0 ? "none" : std::to_string(round); };
        return found(CheckResult::mismatch, fmt::format("it is now {}, but you noted {}",
                                                        named(draw.beacon_round), named(*evidence.round)));
    }
    if (draw.beacon_round == 0)
        return found(CheckResult::none, "this draw has no beacon, so it does not bind the shop itself");
    if (draw.beacon_chain != beacon_chain)
        return found(CheckResult::mismatch,
                     fmt::format("chain {} is not quicknet", printable(draw.beacon_chain)));
    if (!draw.closed) return found(CheckResult::mismatch, "the draw does not say when its entries closed");
    const auto lead =
        time_of_round(draw.beacon_round) - std::chrono::floor<std::chrono::seconds>(*draw.closed);
    if (lead.count() <= 0) {
        return found(CheckResult::mismatch,
                     fmt::format("round {} was already known when the entries closed", draw.beacon_round));
    }
    return found(CheckResult::ok, fmt::format("round {} was due {} s after the entries closed",
                                              draw.beacon_round, lead.count()));
}

DrawCheck check_signature(const PublishedDraw& draw, const Evidence& evidence) {
    const auto found = [](CheckResult result, std::string detail) {
        return DrawCheck{"beacon signature", result, std::move(detail)};
    };
    if (draw.beacon_round == 0) {
        if (!draw.beacon_signature.empty()) return found(CheckResult::mismatch, "there is one, but no round");
        if (evidence.relay) return found(CheckResult::mismatch, "there is none to compare with your relay's");
        return found(CheckResult::none, "there is no round to sign");
    }
    if (!could_be_beacon_signature(draw.beacon_signature))
        return found(CheckResult::mismatch, "it cannot be one of drand's: it is no point of their group");
    if (!evidence.relay)
        return found(CheckResult::unchecked, "no relay was asked whether it is drand's, or made up");

    const ForeignObject round{
        fmt::format("{}/{}/public/{}", *evidence.relay, beacon_chain, draw.beacon_round)};
    if (round.count("round") != draw.beacon_round)
        throw std::runtime_error{
            fmt::format("{} gave another round than {}", *evidence.relay, draw.beacon_round)};
    if (round.text("signature") != draw.beacon_signature) {
        return found(CheckResult::mismatch,
                     fmt::format("your relay has {} for round {}", printable(round.text("signature")),
                                 draw.beacon_round));
    }
    return found(CheckResult::ok, fmt::format("your relay has the same for round {}", draw.beacon_round));
}

DrawCheck check_seed(const PublishedDraw& draw, bool signature_is_in_doubt) {
    const auto seed = seed_of(draw.secret, draw.manifest_hash, draw.beacon_signature);
    if (seed == draw.seed) return {"seed", CheckResult::ok, fmt::format("these give {}", seed)};
    return {"seed", CheckResult::mismatch,
            fmt::format("these give {}, not {}{}", seed, printable(draw.seed),
                        signature_is_in_doubt ? "; or the beacon signature is that of another round" : "")};
}

void rank(const PublishedDraw& draw, std::vector<RankedEntry>& entries) {
    for (auto& entry : entries) {
        const auto key = rank_key(draw.seed, entry.ticket);
        std::memcpy(entry.key.data(), key.data(), entry.key.size());
    }
    std::ranges::sort(entries, {}, &RankedEntry::key);
    auto left = draw.units;
    for (auto& entry : entries) {
        entry.wins = entry.quantity <= left;
        if (entry.wins) left -= entry.quantity;
    }
}

}  // namespace

PublishedDraw fetch_draw(const std::string& url) {
    ForeignObject route{url};
    route.open_envelope();
    PublishedDraw draw{.commitment = route.text("commitment"),
                       .manifest_hash = route.text("manifestHash"),
                       .entries = route.count("entries"),
                       .closed = route.time("closedTime"),
                       .beacon_chain = route.text("beaconChain"),
                       .beacon_round = route.count("beaconRound"),
                       .secret = route.text("secret"),
                       .beacon_signature = route.text("beaconSignature"),
                       .seed = route.text("seed"),
                       .units = route.count("units")};
    if (draw.drawn()) draw.manifest = download(url + "/manifest", most_manifest_bytes);
    return draw;
}

bool RepeatedDraw::matches() const {
    return std::ranges::find(checks, CheckResult::mismatch, &DrawCheck::result) == checks.end();
}

bool RepeatedDraw::verified() const {
    return matches() && std::ranges::find(checks, CheckResult::unchecked, &DrawCheck::result) == checks.end();
}

RepeatedDraw repeat_draw(const PublishedDraw& draw, const Evidence& evidence) {
    std::vector<RankedEntry> entries;
    RepeatedDraw repeated{.checks = {check_secret(draw, evidence), check_manifest(draw, evidence, entries),
                                     check_round(draw, evidence), check_signature(draw, evidence)}};
    // A wrong part spoils the seed too, and only the cause is to be named.
    if (repeated.matches()) {
        repeated.checks.push_back(check_seed(draw, draw.beacon_round != 0 && !evidence.relay));
    } else {
        repeated.checks.push_back({"seed", CheckResult::unchecked, "one of its parts is wrong"});
    }
    if (repeated.matches()) {
        rank(draw, entries);
        repeated.ranking = std::move(entries);
    }
    return repeated;
}

}  // namespace seckill::line
