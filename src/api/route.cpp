#include "api/route.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"

namespace seckill::api {
namespace {

StoreOptions impatient(StoreOptions options) {
    options.mysql.timeout = std::chrono::seconds{1};
    return options;
}

StoreOptions for_probing(StoreOptions options) {
    constexpr std::chrono::seconds patience{2};
    options.mysql.timeout = std::min(options.mysql.timeout, patience);
    options.rabbitmq.timeout = std::min<std::chrono::milliseconds>(options.rabbitmq.timeout, patience);
    return options;
}

}  // namespace

ShopWorkers::ShopWorkers(bool wanted, const StoreOptions& options)
    : lanes_{Workers{"shop", wanted ? 8 : 0, options}, Workers{"audits", wanted ? 2 : 0, options},
             Workers{"pauses", wanted ? 2 : 0, impatient(options)}, Workers{"status", wanted ? 1 : 0, for_probing(options)}} {}

void ShopWorkers::stop() {
    for (auto& lane : lanes_) lane.stop();
}

const Input& Call::body() const {
    if (!parsed_body) parsed_body = std::make_unique<Input>(Input::from_body(request.body));
    return *parsed_body;
}

const Input& Call::query() const {
    if (!parsed_query) parsed_query = std::make_unique<Input>(Input::from_query(request.target));
    return *parsed_query;
}

std::vector<std::string> Call::warnings() const {
    std::vector<std::string> sentences;
    const auto add = [&](const Input& (Call::*input)() const) {
        try {
            std::ranges::move((this->*input)().warnings(), std::back_inserter(sentences));
        } catch (const Invalid&) {  // NOLINT(bugprone-empty-catch): it has no fields to name.
        }
    };
    if (request.body.find('{') != std::string::npos) add(&Call::body);
    if (request.target.find('?') != std::string::npos) add(&Call::query);
    return sentences;
}

std::optional<RequestKey> Call::key(std::string_view content) const {
    const auto& text = request.idempotency_key;
    if (text.empty()) return std::nullopt;
    if (text.size() > 255 || !count_characters(text))
        throw Invalid{"Idempotency-Key", "must be at most 255 bytes of UTF-8"};
    return RequestKey{text, to_hex(sha256(fmt::format("{}\n{}", request.path(), content)))};
}

}  // namespace seckill::api
