#include <algorithm>
#include <memory>
#include <vector>

#include <fmt/format.h>
#include <boost/url/parse.hpp>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "line/verifier.hpp"
#include "model/draw.hpp"
#include "settings/words.hpp"

namespace seckill::cli {
namespace {

struct VerifyCall {
    std::string url;
    std::optional<std::string> ticket;
    std::optional<std::string> relay;
    std::optional<std::string> commitment;
    std::optional<std::string> manifest_hash;
    std::optional<std::string> round;
    bool json = false;
};

/// With a scheme, which is https unless one was typed, and without a query or a slash at its end.
std::string web_address(std::string_view typed, std::string_view name, std::string_view example) {
    const bool has_scheme = typed.find("://") != std::string_view::npos;
    std::string url = fmt::format("{}{}", has_scheme ? "" : "https://", trim(typed));
    url.resize(std::min(url.size(), url.find_first_of("?#")));
    while (url.ends_with('/')) url.pop_back();
    const auto parsed = boost::urls::parse_uri(url);
    if (!parsed || parsed->encoded_host().empty() || parsed->has_userinfo() ||
        (parsed->scheme_id() != boost::urls::scheme::http &&
         parsed->scheme_id() != boost::urls::scheme::https)) {
        throw UsageError{fmt::format("{} must be like {}", name, example)};
    }
    return url;
}

std::optional<std::string> noted_hash(const std::optional<std::string>& typed, std::string_view option) {
    if (!typed) return std::nullopt;
    auto hash = lowercase_word(trim(*typed));
    if (hash.size() != 64 || hash.find_first_not_of("0123456789abcdef") != std::string::npos)
        throw UsageError{fmt::format("{} must be 64 hex digits", option)};
    return hash;
}

std::optional<std::int64_t> noted_round(const std::optional<std::string>& typed) {
    if (!typed) return std::nullopt;
    const auto round = parse_integer(trim(*typed));
    if (!round || *round < 0) throw UsageError{"--round must be the number of a round"};
    return round;
}

line::Evidence checked_evidence(const VerifyCall& call) {
    line::Evidence evidence{.commitment = noted_hash(call.commitment, "--commitment"),
                            .manifest_hash = noted_hash(call.manifest_hash, "--manifest-hash"),
                            .round = noted_round(call.round)};
    if (call.relay) evidence.relay = web_address(*call.relay, "--beacon", "https://relay.example");
    return evidence;
}

/// What a reader who comes before the draw should keep, as the options to give afterwards.
std::string what_to_note(const line::PublishedDraw& draw) {
    auto text = fmt::format("To hold it to its word later, note --commitment {}", printable(draw.commitment));
    if (draw.manifest_hash.empty()) return text;
    text += fmt::format(" --manifest-hash {} --round {}", printable(draw.manifest_hash), draw.beacon_round);
    if (draw.beacon_round != 0 &&
        time_of_round(draw.beacon_round) <= std::chrono::floor<std::chrono::seconds>(current_time()))
        text +=
            "\nThat round is already known, so this note cannot show that the entries were fixed before it.";
    return text;
}

/// The fields of the draw that the reader did not note, so that the shop may have changed them unseen.
std::vector<std::string_view> fields_not_noted(const line::PublishedDraw& draw,
                                               const line::Evidence& evidence) {
    std::vector<std::string_view> fields;
    if (!evidence.commitment) fields.emplace_back("commitment");
    if (!evidence.manifest_hash) fields.emplace_back("manifestHash");
    if (!evidence.round && draw.beacon_round != 0) fields.emplace_back("beaconRound");
    return fields;
}

std::string_view word_for(line::DrawCheck::Result result) {
    if (result == line::DrawCheck::Result::ok) return "ok";
    if (result == line::DrawCheck::Result::none) return "none";
    return result == line::DrawCheck::Result::mismatch ? "mismatch" : "unchecked";
}

/// Adds the line for one ticket to the checks, and returns its figures.
boost::json::value check_ticket(line::RepeatedDraw& repeated, std::string_view ticket) {
    const auto entry = std::ranges::find(repeated.ranking, ticket, &line::RankedEntry::ticket);
    if (entry == repeated.ranking.end()) {
        repeated.checks.push_back({"ticket", line::DrawCheck::Result::mismatch,
                                   fmt::format("{} is not in the manifest", printable(ticket))});
        return nullptr;
    }
    const auto rank = entry - repeated.ranking.begin() + 1;
    repeated.checks.push_back({"ticket", line::DrawCheck::Result::ok,
                               fmt::format("{} has rank {}, asks for {} and {}", ticket, rank,
                                           entry->quantity, entry->wins ? "wins" : "has to wait")});
    return {{"ticket", ticket}, {"rank", rank}, {"quantity", entry->quantity}, {"wins", entry->wins}};
}

int verify_draw(const VerifyCall& call) {
    auto url = web_address(call.url, "URL", "https://shop.example/voucher/seckill/10/draw");
    if (url.ends_with("/draw/manifest")) url.resize(url.rfind('/'));
    if (!url.ends_with("/draw")) url += "/draw";
    const auto evidence = checked_evidence(call);

    const auto draw = line::fetch_draw(url);
    if (!draw.drawn()) throw std::runtime_error{"the draw has not been made yet. " + what_to_note(draw)};
    auto repeated = line::repeat_draw(draw, evidence);
    const auto winners = std::ranges::count(repeated.ranking, true, &line::RankedEntry::wins);
    boost::json::object report;
    if (repeated.matches()) report = {{"entries", draw.entries}, {"units", draw.units}, {"winners", winners}};
    if (repeated.matches() && call.ticket) report["ticket"] = check_ticket(repeated, trim(*call.ticket));

    const auto not_noted = fields_not_noted(draw, evidence);
    if (call.json) {
        auto& checks = report["checks"].emplace_array();
        for (const auto& [part, result, detail] : repeated.checks)
            checks.push_back({{"part", part}, {"result", word_for(result)}, {"detail", detail}});
        report["notNoted"] = boost::json::array(not_noted.begin(), not_noted.end());
        report["verified"] = repeated.verified();
        print_json(report);
    } else {
        for (const auto& [part, result, detail] : repeated.checks)
            fmt::print("{:<18}{:<11}{}\n", part, word_for(result), detail);
        if (repeated.verified()) {
            fmt::print("The draw repeats: its {} units reach {} of {} entries.\n", draw.units, winners,
                       draw.entries);
            if (!not_noted.empty())
                fmt::print("Not compared with a note from before the draw: {}.\n",
                           fmt::join(not_noted, ", "));
        }
    }
    const auto wrong =
        std::ranges::find(repeated.checks, line::DrawCheck::Result::mismatch, &line::DrawCheck::result);
    if (wrong != repeated.checks.end())
        throw std::runtime_error{fmt::format("the {} does not match", wrong->part)};
    if (!repeated.verified()) {
        throw std::runtime_error{
            "the draw is not verified, because its beacon signature was not checked. Name a drand relay that "
            "you trust, as in --beacon https://api.drand.sh"};
    }
    return 0;
}

}  // namespace

void add_draw(Command root) {
    auto command =
        root.add("draw", "Check a draw from outside")
            .add("verify", "Repeat a draw from its public routes; exit 0 only if all of it was checked");
    const auto call = std::make_shared<VerifyCall>();
    command.option("URL", call->url, "Like https://shop.example/voucher/seckill/10/draw",
                   Command::Need::required);
    command.option("--ticket", call->ticket, "Also find this ticket, and print its rank");
    command.option("--beacon", call->relay,
                   "The drand relay to compare the signature with; a draw with a beacon needs it");
    command.option("--commitment", call->commitment, "The commitment, as you noted it before the draw");
    command.option("--manifest-hash", call->manifest_hash,
                   "The manifest's hash, as you noted it before the draw");
    command.option("--round", call->round, "The beacon's round, as you noted it before the draw; 0 for none");
    command.flag("--json", call->json, "Print JSON");
    command.runs([call] { return verify_draw(*call); });
}

}  // namespace seckill::cli
