#include "model/beacon_signature.hpp"

#include <memory>
#include <stdexcept>
#include <string>

#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/err.h>

namespace seckill {
namespace {

// G1 of BLS12-381: the points of y^2 = x^3 + 4 over this prime field that have this order.
constexpr const char* bls_field_prime =
    "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab";
constexpr const char* bls_group_order = "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";

using BigNumber = std::unique_ptr<BIGNUM, decltype(&BN_free)>;
using CurvePoint = std::unique_ptr<EC_POINT, decltype(&EC_POINT_free)>;

BigNumber big_number(const char* hex) {
    BIGNUM* number = nullptr;
    if (BN_hex2bn(&number, hex) == 0) throw std::runtime_error{"OpenSSL failed"};
    return {number, BN_free};
}

}  // namespace

bool could_be_beacon_signature(std::string_view hex) {
    // The top three bits say "compressed", "not infinity" and which of two points is meant. The rest is x.
    constexpr std::size_t digits = 96;
    if (hex.size() != digits || hex.find_first_not_of("0123456789abcdef") != std::string_view::npos ||
        hex.front() < '8' || hex.front() > 'b') {
        return false;
    }
    const auto x = big_number(std::string{hex}.c_str());
    BN_mask_bits(x.get(), 4 * digits - 3);
    const auto prime = big_number(bls_field_prime);
    if (BN_cmp(x.get(), prime.get()) >= 0) return false;

    const std::unique_ptr<EC_GROUP, decltype(&EC_GROUP_free)> curve{
        EC_GROUP_new_curve_GFp(prime.get(), big_number("0").get(), big_number("4").get(), nullptr),
        EC_GROUP_free};
    const CurvePoint point{EC_POINT_new(curve.get()), EC_POINT_free};
    const CurvePoint multiple{EC_POINT_new(curve.get()), EC_POINT_free};
    if (!point || !multiple) throw std::runtime_error{"OpenSSL failed"};
    const bool in_group =
        EC_POINT_set_compressed_coordinates(curve.get(), point.get(), x.get(), 0, nullptr) == 1 &&
        EC_POINT_mul(curve.get(), multiple.get(), nullptr, point.get(), big_number(bls_group_order).get(),
                     nullptr) == 1 &&
        EC_POINT_is_at_infinity(curve.get(), multiple.get()) == 1;
    ERR_clear_error();
    return in_group;
}

}  // namespace seckill
