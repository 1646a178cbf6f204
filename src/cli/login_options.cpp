#include "cli/login_options.hpp"

namespace seckill::cli {

login::LoginOptions login_options(const Settings& settings) {
    const auto& login = settings.login;
    return {.rules = {.secret = settings.shop.jwt_secret,
                      .has_provider = !login.jwks.empty(),
                      .issuers = login.issuer,
                      .audiences = login.audience,
                      .subject_claim = login.subject_claim,
                      .groups_claim = login.groups_claim,
                      .leeway = login.leeway,
                      .allow_anonymous = login.allow_anonymous},
            .jwks = login.jwks,
            .ca_file = login.ca_file,
            .refresh = login.refresh};
}

}  // namespace seckill::cli
