#include "base/crypto.hpp"
#include "fuzz.hpp"
#include "login/public_keys.hpp"

void seckill::fuzz::check(std::string_view input) {
    const auto keys = login::parse_key_set(input);
    if (!keys) {
        require(!keys.error().empty(), "a refusal has a reason");
        return;
    }
    require(!keys->empty() && keys->size() <= login::max_keys, "a key set has keys, and not too many");
    for (const auto& key : *keys) {
        require(key.algorithm != login::Algorithm::hs256, "a public key is never a secret");
        for (const auto& signature :
             {std::string{}, sha256(input) + sha256(key.material), std::string(256, '\1')})
            require(!key.signed_this("text", signature), "no signature is guessed");
    }
}
