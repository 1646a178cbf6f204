package hmdp;

import java.time.LocalDateTime;
import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Not in hmdp: a buyer looks an order up, and the shop reports its payment. Each is one statement. */
@RestController
@ConditionalOnProperty("hmdp.pay-within")
class Checkout {
    record View(String orderId, long voucherId, String state, LocalDateTime createTime) {}

    record Payment(int payType) {}

    private static final String FIND =
            "SELECT id, voucher_id, status, create_time FROM tb_voucher_order WHERE id = ? AND user_id = ?";
    private static final String PAY =
            "UPDATE tb_voucher_order SET status = 2, pay_type = ?, pay_time = NOW() WHERE id = ? AND status = 1";
    private static final RowMapper<View> VIEW = (row, number) -> new View(
            row.getString("id"),
            row.getLong("voucher_id"),
            stateOf(row.getInt("status")),
            row.getObject("create_time", LocalDateTime.class));

    private final JdbcTemplate sql;

    Checkout(JdbcTemplate sql) {
        this.sql = sql;
    }

    /** An order that is still in the queue is not found. */
    @GetMapping("/voucher-order/{orderId}")
    Result show(@PathVariable long orderId, @RequestAttribute(Sessions.USER) Sessions.User user) {
        List<View> found = sql.query(FIND, VIEW, orderId, user.id());
        return found.isEmpty() ? Result.fail("订单不存在") : Result.ok(found.get(0));
    }

    @PostMapping("/admin/orders/{orderId}/pay")
    Result pay(@PathVariable long orderId, @RequestBody Payment payment) {
        return sql.update(PAY, payment.payType(), orderId) > 0 ? Result.ok(null) : Result.fail("订单已失效");
    }

    private static String stateOf(int status) {
        return switch (status) {
            case 1 -> "unpaid";
            case 2 -> "paid";
            default -> "expired";
        };
    }
}
