#include "store/rabbitmq/channel.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <array>
#include <limits>
#include <span>
#include <utility>

#include <amqp_ssl_socket.h>
#include <amqp_tcp_socket.h>
#include <fmt/core.h>
#include <openssl/ssl.h>

#include "base/log.hpp"

namespace seckill::rabbitmq {
namespace {

std::string to_text(amqp_bytes_t bytes) {
    return {static_cast<const char*>(bytes.bytes), bytes.len};
}

timeval to_timeval(std::chrono::milliseconds duration) {
    return {.tv_sec = duration.count() / 1000, .tv_usec = duration.count() % 1000 * 1000};
}

amqp_table_t to_table(std::span<amqp_table_entry_t> entries) {
    return {.num_entries = static_cast<int>(entries.size()), .entries = entries.data()};
}

/// Why this thread's last certificate was refused, which librabbitmq does not pass on.
thread_local int certificate_fault = X509_V_OK;

int note_certificate_fault(int trusted, X509_STORE_CTX* chain) {
    if (trusted == 0) certificate_fault = X509_STORE_CTX_get_error(chain);
    return trusted;
}

/// The broker's reason, if this method ends the channel or the connection.
std::optional<std::string> farewell_in(const amqp_method_t& method) {
    if (method.id == AMQP_CONNECTION_CLOSE_METHOD)
        return to_text(static_cast<amqp_connection_close_t*>(method.decoded)->reply_text);
    if (method.id == AMQP_CHANNEL_CLOSE_METHOD)
        return to_text(static_cast<amqp_channel_close_t*>(method.decoded)->reply_text);
    if (method.id == AMQP_BASIC_CANCEL_METHOD) return "the queue was deleted or moved";
    return std::nullopt;
}

}  // namespace

ServerUrl parse_url(std::string_view url) {
    auto parsed =
        parse_server_url(url, {.setting = "rabbitmq.url", .scheme = "amqp", .port = 5672, .tls_port = 5671});
    if (parsed.path.empty()) parsed.path = "/";
    if (parsed.user.empty()) parsed.user = parsed.password = "guest";
    return parsed;
}

amqp_bytes_t to_bytes(std::string_view text) {
    return {.len = text.size(), .bytes = const_cast<char*>(text.data())};
}

Channel::~Channel() {
    close();
}

void Channel::open() {
    if (!backoff_.allows(std::chrono::steady_clock::now())) throw Error{last_failure_};
    const auto& hosts = options_.url.hosts;
    for (std::size_t tried = 1;; ++tried) {
        const auto& host = hosts[next_host_++ % hosts.size()];
        try {
            connect(host);
            log_in();
            break;
        } catch (const Error&) {
            if (tried < hosts.size()) continue;
            backoff_.failed(std::chrono::steady_clock::now());
            throw;
        }
    }
    backoff_.succeeded();
    link.up();
}

void Channel::close() {
    if (state_ == nullptr) return;
    const auto brief = to_timeval(std::chrono::milliseconds{250});
    amqp_set_rpc_timeout(state_, &brief);
    if (!alarm_) amqp_connection_close(state_, AMQP_REPLY_SUCCESS);
    amqp_destroy_connection(std::exchange(state_, nullptr));
}

void Channel::connect(const ServerUrl::Host& host) {
    alarm_.reset();
    state_ = amqp_new_connection();
    auto* const socket = options_.url.tls ? amqp_ssl_socket_new(handle()) : amqp_tcp_socket_new(handle());
    if (socket == nullptr) fail("cannot make a socket");
    if (options_.url.tls) {
        amqp_ssl_socket_set_verify_peer(socket, 1);
        amqp_ssl_socket_set_verify_hostname(socket, 0);
        // OpenSSL checks the name, because librabbitmq does not know certificates for IP addresses.
        auto* const context = static_cast<SSL_CTX*>(amqp_ssl_socket_get_context(socket));
        auto* const expected = SSL_CTX_get0_param(context);
        const bool named = X509_VERIFY_PARAM_set1_ip_asc(expected, host.name.c_str()) == 1 ||
                           X509_VERIFY_PARAM_set1_host(expected, host.name.c_str(), 0) == 1;
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER, note_certificate_fault);
        SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
        const bool trusts = options_.ca_file.empty()
                                ? SSL_CTX_set_default_verify_paths(context) == 1
                                : amqp_ssl_socket_set_cacert(socket, options_.ca_file.c_str()) == 0;
        if (!named || !trusts) fail("cannot read the certificate authorities");
    }

    const auto greeting = to_timeval(std::min(options_.timeout, std::chrono::milliseconds{2000}));
    if (const int status = amqp_socket_open_noblock(socket, host.name.c_str(), host.port, &greeting);
        status != 0) {
        const int fault = std::exchange(certificate_fault, X509_V_OK);
        fail(fmt::format("cannot connect to {}:{}: {}", host.name, host.port,
                         fault == X509_V_OK ? amqp_error_string2(status)
                                            : fmt::format("its certificate is refused: {}",
                                                          X509_verify_cert_error_string(fault))));
    }
    const auto request = to_timeval(options_.timeout);
    amqp_set_handshake_timeout(state_, &request);
    amqp_set_rpc_timeout(state_, &request);
    // A broker in alarm reads nothing and still sends heartbeats, so only TCP can end a write to it.
    const auto stuck = static_cast<unsigned>(3 * options_.timeout.count());
    setsockopt(amqp_get_sockfd(state_), IPPROTO_TCP, TCP_USER_TIMEOUT, &stuck, sizeof stuck);
    fcntl(amqp_get_sockfd(state_), F_SETFD, FD_CLOEXEC);
}

void Channel::log_in() {
    const amqp_field_value_t yes{.kind = AMQP_FIELD_KIND_BOOLEAN, .value = {.boolean = 1}};
    std::array capabilities{amqp_table_entry_t{to_bytes("connection.blocked"), yes},
                            amqp_table_entry_t{to_bytes("consumer_cancel_notify"), yes}};
    std::array properties{
        amqp_table_entry_t{to_bytes("capabilities"),
                           {.kind = AMQP_FIELD_KIND_TABLE, .value = {.table = to_table(capabilities)}}},
        amqp_table_entry_t{to_bytes("connection_name"),
                           {.kind = AMQP_FIELD_KIND_UTF8, .value = {.bytes = to_bytes("seckill")}}}};
    const auto table = to_table(properties);
    const auto& url = options_.url;
    check(amqp_login_with_properties(state_, url.path.c_str(), 0, AMQP_DEFAULT_FRAME_SIZE,
                                     heartbeats_ == Heartbeats::on ? 5 : 0, &table, AMQP_SASL_METHOD_PLAIN,
                                     url.user.c_str(), url.password.c_str()));
    amqp_channel_open(state_, number);
    check();
}

amqp_connection_state_t Channel::handle() {
    if (state_ == nullptr) throw Error{"the connection was lost"};
    return state_;
}

std::string Channel::server_version() {
    const auto* const table = amqp_get_server_properties(handle());
    for (const auto& entry : std::span{table->entries, static_cast<std::size_t>(table->num_entries)}) {
        if (to_text(entry.key) == "version" && entry.value.kind == AMQP_FIELD_KIND_UTF8)
            return to_text(entry.value.value.bytes);
    }
    return {};
}

QueueFacts Channel::declare(const Route& route) {
    // RabbitMQ 4 drops a message after 20 deliveries unless told otherwise, and 3.10 takes -1 for "never
    // again".
    std::array quorum{
        amqp_table_entry_t{to_bytes("x-queue-type"),
                           {.kind = AMQP_FIELD_KIND_UTF8, .value = {.bytes = to_bytes("quorum")}}},
        amqp_table_entry_t{
            to_bytes("x-delivery-limit"),
            {.kind = AMQP_FIELD_KIND_I32, .value = {.i32 = std::numeric_limits<std::int32_t>::max()}}}};
    amqp_maybe_release_buffers(handle());
    const auto* const declared = amqp_queue_declare(
        state_, number, to_bytes(route.queue), /*passive=*/0, /*durable=*/1,
        /*exclusive=*/0, /*auto_delete=*/0, route.quorum ? to_table(quorum) : amqp_empty_table);
    check();
    const QueueFacts facts{.messages = declared->message_count, .consumers = declared->consumer_count};
    if (route.exchange.empty()) return facts;

    amqp_exchange_declare(state_, number, to_bytes(route.exchange), to_bytes("topic"), /*passive=*/0,
                          /*durable=*/1,
                          /*auto_delete=*/0, /*internal=*/0, amqp_empty_table);
    check();
    amqp_queue_bind(state_, number, to_bytes(route.queue), to_bytes(route.exchange), to_bytes(route.binding),
                    amqp_empty_table);
    check();
    return facts;
}

std::optional<QueueFacts> Channel::find(std::string_view queue) {
    amqp_maybe_release_buffers(handle());
    const auto* const found =
        amqp_queue_declare(state_, number, to_bytes(queue), /*passive=*/1, /*durable=*/0,
                           /*exclusive=*/0, /*auto_delete=*/0, amqp_empty_table);
    const auto reply = amqp_get_rpc_reply(state_);
    if (reply.reply_type == AMQP_RESPONSE_SERVER_EXCEPTION && reply.reply.id == AMQP_CHANNEL_CLOSE_METHOD &&
        static_cast<amqp_channel_close_t*>(reply.reply.decoded)->reply_code == AMQP_NOT_FOUND) {
        close();
        return std::nullopt;
    }
    check(reply);
    return QueueFacts{.messages = found->message_count, .consumers = found->consumer_count};
}

std::optional<amqp_method_t> Channel::next_method(std::chrono::milliseconds wait) {
    amqp_maybe_release_buffers(handle());
    const auto timeout = to_timeval(wait);
    amqp_frame_t frame{};
    const int status = amqp_simple_wait_frame_noblock(state_, &frame, &timeout);
    if (status == AMQP_STATUS_TIMEOUT) return std::nullopt;
    check(status);
    if (frame.frame_type != AMQP_FRAME_METHOD) fail("a frame came out of turn");

    const auto& method = frame.payload.method;
    if (const auto reason = farewell_in(method)) fail(*reason);
    if (method.id == AMQP_CONNECTION_BLOCKED_METHOD) {
        alarm_ = to_text(static_cast<amqp_connection_blocked_t*>(method.decoded)->reason);
        log::warn("broker_alarm", {{"reason", *alarm_}});
    } else if (method.id == AMQP_CONNECTION_UNBLOCKED_METHOD) {
        alarm_.reset();
        log::info("broker_alarm_over");
    }
    return method;
}

Message Channel::read_message() {
    amqp_message_t read;
    check(amqp_read_message(handle(), number, &read, 0));
    const bool names_sender = (read.properties._flags & AMQP_BASIC_APP_ID_FLAG) != 0;
    Message message{.body = to_text(read.body),
                    .sender = names_sender ? to_text(read.properties.app_id) : ""};
    amqp_destroy_message(&read);
    return message;
}

void Channel::hand_back(std::uint64_t tag) {
    check(amqp_basic_reject(handle(), number, tag, /*requeue=*/1));
}

void Channel::acknowledge(std::uint64_t tag, bool and_all_before) {
    check(amqp_basic_ack(handle(), number, tag, and_all_before ? 1 : 0));
}

void Channel::check(int status) {
    if (status != AMQP_STATUS_OK) fail(amqp_error_string2(status));
}

void Channel::check(const amqp_rpc_reply_t& reply) {
    if (reply.reply_type == AMQP_RESPONSE_LIBRARY_EXCEPTION) fail(amqp_error_string2(reply.library_error));
    if (reply.reply_type != AMQP_RESPONSE_NORMAL)
        fail(farewell_in(reply.reply).value_or("an unexpected reply"));
}

void Channel::check() {
    check(amqp_get_rpc_reply(handle()));
}

void Channel::fail(const std::string& cause) {
    last_failure_ = cause;
    if (state_ != nullptr) amqp_destroy_connection(std::exchange(state_, nullptr));
    link.down(cause);
    throw Error{cause};
}

}  // namespace seckill::rabbitmq
