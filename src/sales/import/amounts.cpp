#include "sales/import/amounts.hpp"

#include <regex>

#include <fmt/core.h>
#include <unicode/ucurr.h>
#include <unicode/uloc.h>
#include <unicode/unistr.h>

#include "base/text.hpp"

namespace seckill::sales {
namespace {

/// A number, and what stands before and after it, in their plain form.
struct WrittenAmount {
    std::string before;
    Decimal number;
    std::string after;
};

std::optional<WrittenAmount> amount_in(std::string_view cell) {
    // A minus or a bracket makes an amount negative, but `49,-` is 49.
    static const std::regex pattern{R"(([^-+=#([\d]*)(\d(?:.*\d)?)(?:[.,](?:-|–|—)+)?([^-%)\d]*))"};
    const auto text = plain_form(cell);
    std::smatch parts;
    if (!std::regex_match(text, parts, pattern)) return std::nullopt;
    const auto number = decimal_in(parts[2]);
    if (!number) return std::nullopt;
    return WrittenAmount{std::string{trim(parts.str(1))}, *number, std::string{trim(parts.str(3))}};
}

/// Its code, and its symbols and names in every language.
std::set<std::string> signs_of(const std::string& code) {
    std::set<std::string> signs{plain_form(code)};
    const auto add = [&](const UChar* name, std::int32_t length) {
        std::string text;
        if (name != nullptr) signs.insert(plain_form(icu::UnicodeString{name, length}.toUTF8String(text)));
    };
    auto wide_code = icu::UnicodeString::fromUTF8(code);
    const auto* const currency = wide_code.getTerminatedBuffer();
    for (std::int32_t at = 0; at < uloc_countAvailable(); ++at) {
        const auto* const locale = uloc_getAvailable(at);
        UErrorCode status = U_ZERO_ERROR;
        std::int32_t length = 0;
        for (const auto style : {UCURR_SYMBOL_NAME, UCURR_NARROW_SYMBOL_NAME, UCURR_FORMAL_SYMBOL_NAME,
                                 UCURR_VARIANT_SYMBOL_NAME, UCURR_LONG_NAME}) {
            const auto* const name = ucurr_getName(currency, locale, style, nullptr, &length, &status);
            add(name, length);
        }
        const auto* const plural = ucurr_getPluralName(currency, locale, nullptr, "other", &length, &status);
        add(plural, length);
    }
    if (code == "CNY") signs.insert({"rmb", "yuan"});  // Common in hmdp's shops, and unknown to ICU.
    return signs;
}

/// Whether the mark of an ambiguous number separates thousands. Nothing if that is not certain.
std::optional<bool> marks_thousands(char mark, Comma comma, int digits) {
    if (digits >= 3) {
        // Three decimals are the rule here, so only the sheet's decimal mark is trusted.
        if (mark == (comma == Comma::is_decimal ? ',' : '.')) return false;
        return std::nullopt;
    }
    if (mark == ',' && comma == Comma::groups) return true;
    // With decimals, `19.999` may be a slip for `19.99`.
    if (mark == '.' && comma != Comma::groups && digits == 0) return true;
    return std::nullopt;
}

}  // namespace

char AmountReader::decimal_mark_in(std::string_view cell) const {
    const auto amount = amount_in(cell);
    if (!amount) return 0;
    const auto& number = amount->number;
    // Three decimals after a point are the rule in some currencies.
    return !number.is_ambiguous() || (number.mark == '.' && digits_ >= 3) ? number.mark : '\0';
}

CellValue<std::int64_t> AmountReader::read_number(std::string_view cell) {
    const auto number = decimal_in(std::string{cell});
    if (!number) return read(cell, Comma::groups);
    return without_rounding(*number).map_error([&](const Phrase& cause) {
        return number->fraction.empty()
                   ? cause
                   : phrase("{}; round it, in a formula with ROUND", "{}；请在公式中用 ROUND 取整", cause);
    });
}

CellValue<std::int64_t> AmountReader::read(std::string_view cell, Comma comma) {
    const auto amount = amount_in(cell);
    if (!amount || amount->before.ends_with(',') || amount->before == ".") {
        return tl::unexpected{phrase("must be an amount in {}, like {}", "必须是 {} 金额，如 {}", code_,
                                     digits_ == 0 ? "1980" : "19." + std::string(digits_, '9'))};
    }
    if (!is_own_sign(amount->before) || !is_own_sign(amount->after)) {
        return tl::unexpected{phrase("has a sign or word that is not known to mean the shop's currency, {}",
                                     "含有不能确定表示商城币种 {} 的符号或文字", code_)};
    }
    return in_minor_unit(amount->number, comma);
}

bool AmountReader::looks_like_a_price_tag(std::string_view cell) const {
    const auto number = decimal_in(plain_form(cell));
    return digits_ > 0 && number && !number->fraction.empty() && !number->is_ambiguous();
}

bool AmountReader::is_own_sign(const std::string& sign) {
    if (sign.empty()) return true;
    if (own_signs_.empty()) own_signs_ = signs_of(code_);
    return own_signs_.contains(sign);
}

CellValue<std::int64_t> AmountReader::in_minor_unit(Decimal amount, Comma comma) const {
    if (amount.is_ambiguous()) {
        const auto thousands = marks_thousands(amount.mark, comma, digits_);
        if (!thousands && digits_ >= 3) {
            return tl::unexpected{phrase("may mean {0}{1} or {0}{2}{1}; write one of those",
                                         "可能是 {0}{1}，也可能是 {0}{2}{1}；请写成其中之一", amount.whole,
                                         amount.fraction, amount.mark == ',' ? '.' : ',')};
        }
        if (!thousands)
            return tl::unexpected{phrase("{}; if that marks thousands, leave it out",
                                         "{}；如果那是千位分隔符，请去掉", too_many_decimals())};
        if (*thousands) amount = {.whole = amount.whole + amount.fraction};
    }
    return without_rounding(std::move(amount));
}

CellValue<std::int64_t> AmountReader::without_rounding(Decimal amount) const {
    if (amount.fraction.find_first_not_of('0', digits_) != std::string::npos)
        return tl::unexpected{too_many_decimals()};
    amount.fraction.resize(digits_, '0');
    const auto minor = parse_integer(amount.whole + amount.fraction);
    if (!minor) return tl::unexpected{phrase("is too large", "过大")};
    return *minor;
}

Phrase AmountReader::too_many_decimals() const {
    return digits_ == 0
               ? phrase("has decimals, and {} has none", "带有小数，而 {} 没有小数", code_)
               : phrase("has more than the {} decimals of {}", "超过了 {1} 的 {0} 位小数", digits_, code_);
}

}  // namespace seckill::sales
