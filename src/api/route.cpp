#include "api/route.hpp"

#include <algorithm>

#include <boost/url/parse_query.hpp>
#include <boost/url/pct_string_view.hpp>

#include <fmt/core.h>

#include "base/crypto.hpp"

namespace seckill::api {

std::string Call::text() const {
    const auto encoded = boost::urls::make_pct_string_view(parameter);
    if (!encoded) throw Invalid{parameter_name, "is not properly percent-encoded"};
    return encoded->decode();
}

const Input& Call::body() const {
    if (!parsed_body) parsed_body = std::make_unique<Input>(Input::from_body(request.body));
    return *parsed_body;
}

const Input& Call::query() const {
    if (!parsed_query) parsed_query = std::make_unique<Input>(Input::from_query(request.target));
    return *parsed_query;
}

std::vector<std::string> Call::query_values(std::string_view name) const {
    std::vector<std::string> values;
    if (!query().mentions(name)) return values;
    boost::urls::encoding_opts as_a_form;
    as_a_form.space_as_plus = true;
    const auto parameters =
        boost::urls::parse_query(std::string_view{request.target}.substr(request.path().size() + 1));
    for (const auto& each : parameters.value()) {
        if (each.key.decode(as_a_form) == name) values.push_back(each.value.decode(as_a_form));
    }
    return values;
}

void Call::done_with_body() const {
    body_used_up = true;
    parsed_body.reset();
}

void Call::refuse_long_query() const {
    constexpr int most_parameters = 32;
    if (std::ranges::count(std::string_view{request.target}.substr(request.path().size()), '&') >=
        most_parameters)
        throw Invalid{"query", fmt::format("must have at most {} parameters", most_parameters)};
}

std::vector<std::string> Call::warnings() const {
    std::vector<std::string> sentences;
    const auto add = [&](const Input& (Call::*input)() const) {
        try {
            std::ranges::move((this->*input)().warnings(), std::back_inserter(sentences));
        } catch (const Invalid&) {  // NOLINT(bugprone-empty-catch): it has no fields to name.
        }
    };
    if (!body_used_up && request.body.find('{') != std::string::npos) add(&Call::body);
    if (has_query()) add(&Call::query);
    return sentences;
}

std::string read_idempotency_key(std::string_view text) {
    if (text.size() > 255 || !count_characters(text))
        throw Invalid{"Idempotency-Key", "must be at most 255 bytes of UTF-8"};
    return std::string{text};
}

std::optional<RequestKey> Call::key(std::string_view content) const {
    const auto& text = request.idempotency_key;
    if (text.empty()) return std::nullopt;
    return RequestKey{read_idempotency_key(text),
                      to_hex(sha256(fmt::format("{}\n{}", request.path(), content)))};
}

void Takes::check(const Call& call) const {
    if (body && call.has_body()) call.body().allow_only(*body);
    if (!call.has_query()) return;
    if (body) call.query().refuse_fields_of_body(*body);
    if (query) call.query().allow_only(*query);
}

}  // namespace seckill::api
