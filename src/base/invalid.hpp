#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace seckill {

/// Input that cannot be right. `what()` is a sentence that starts with the field's name.
class Invalid : public std::invalid_argument {
public:
    Invalid(std::string_view field, std::string_view reason)
        : std::invalid_argument{std::string{field} + " " + std::string{reason}}, field_size_{field.size()} {}

    [[nodiscard]] std::string_view field() const { return {what(), field_size_}; }

private:
    std::size_t field_size_;
};

}  // namespace seckill
