#include <algorithm>
#include <memory>

#include <fmt/core.h>
#include <boost/url/parse.hpp>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/draw_check.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"

namespace seckill::cli {
namespace {

struct VerifyCall {
    std::string url;
    std::optional<std::string> ticket;
    Evidence evidence;
    bool json = false;
};

/// With a scheme, and without a query or a slash at its end.
std::string web_address(std::string_view typed, std::string_view name, std::string_view example) {
    const bool has_scheme = typed.find("://") != std::string_view::npos;
    std::string url = fmt::format("{}{}", has_scheme ? "" : "http://", trim(typed));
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

Evidence checked_evidence(const Evidence& typed) {
    Evidence evidence{.commitment = noted_hash(typed.commitment, "--commitment"),
                      .manifest_hash = noted_hash(typed.manifest_hash, "--manifest-hash")};
    if (typed.relay) evidence.relay = web_address(*typed.relay, "--beacon", "https://relay.example");
    return evidence;
}

std::string_view word_for(DrawCheck::Result result) {
    if (result == DrawCheck::Result::ok) return "ok";
    return result == DrawCheck::Result::mismatch ? "mismatch" : "unchecked";
}

/// Adds the line for one ticket to the checks, and returns its figures.
boost::json::value check_ticket(RepeatedDraw& repeated, std::string_view ticket) {
    const auto entry = std::ranges::find(repeated.ranking, ticket, &RankedEntry::ticket);
    if (entry == repeated.ranking.end()) {
        repeated.checks.push_back({"ticket", DrawCheck::Result::mismatch,
                                   fmt::format("{} is not in the manifest", printable(ticket))});
        return nullptr;
    }
    const auto rank = entry - repeated.ranking.begin() + 1;
    repeated.checks.push_back({"ticket", DrawCheck::Result::ok,
                               fmt::format("{} has rank {}, asks for {} and {}", ticket, rank,
                                           entry->quantity, entry->wins ? "wins" : "has to wait")});
    return {{"ticket", ticket}, {"rank", rank}, {"quantity", entry->quantity}, {"wins", entry->wins}};
}

int verify_draw(const VerifyCall& call) {
    auto url = web_address(call.url, "URL", "https://shop.example/voucher/seckill/10/draw");
    if (url.ends_with("/draw/manifest")) url.resize(url.rfind('/'));
    if (!url.ends_with("/draw")) url += "/draw";
    const auto evidence = checked_evidence(call.evidence);

    const auto draw = fetch_draw(url);
    if (!draw.drawn()) {
        throw std::runtime_error{fmt::format(
            "the draw has not been made yet. To hold it to its word later, note --commitment {}{}{}",
            printable(draw.commitment), draw.manifest_hash.empty() ? "" : " --manifest-hash ",
            printable(draw.manifest_hash))};
    }
    auto repeated = repeat_draw(draw, evidence);
    const auto winners = std::ranges::count(repeated.ranking, true, &RankedEntry::wins);
    boost::json::object report;
    if (repeated.matches()) report = {{"entries", draw.entries}, {"units", draw.units}, {"winners", winners}};
    if (repeated.matches() && call.ticket) report["ticket"] = check_ticket(repeated, trim(*call.ticket));

    if (call.json) {
        auto& checks = report["checks"].emplace_array();
        for (const auto& [part, result, detail] : repeated.checks)
            checks.push_back({{"part", part}, {"result", word_for(result)}, {"detail", detail}});
        report["verified"] = repeated.matches();
        print_json(report);
    } else {
        for (const auto& [part, result, detail] : repeated.checks)
            fmt::print("{:<18}{:<11}{}\n", part, word_for(result), detail);
        if (repeated.matches())
            fmt::print("The draw repeats: its {} units reach {} of {} entries.\n", draw.units, winners,
                       draw.entries);
    }
    const auto wrong = std::ranges::find(repeated.checks, DrawCheck::Result::mismatch, &DrawCheck::result);
    if (wrong != repeated.checks.end())
        throw std::runtime_error{fmt::format("the {} does not match", wrong->part)};
    return 0;
}

}  // namespace

void add_draw(Command root) {
    auto command = root.add("draw", "Check a draw from outside")
                       .add("verify", "Repeat a draw from its public routes; exit 1 on a mismatch");
    const auto call = std::make_shared<VerifyCall>();
    command.option("URL", call->url, "Like https://shop.example/voucher/seckill/10/draw",
                   Command::Need::required);
    command.option("--ticket", call->ticket, "Also find this ticket, and print its rank");
    command.option("--beacon", call->evidence.relay,
                   "Compare the beacon's signature with this drand relay's");
    command.option("--commitment", call->evidence.commitment,
                   "The commitment, as you noted it before the draw");
    command.option("--manifest-hash", call->evidence.manifest_hash,
                   "The manifest's hash, as you noted it before the draw");
    command.flag("--json", call->json, "Print JSON");
    command.runs([call] { return verify_draw(*call); });
}

}  // namespace seckill::cli
