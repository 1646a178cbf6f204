package hmdp;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Not in hmdp: cancels the orders that were not paid in time, and puts their units back on sale. */
@Component
@EnableScheduling
@ConditionalOnProperty("hmdp.pay-within")
class Expiry {
    private static final String DUE = """
            SELECT id, user_id, voucher_id FROM tb_voucher_order
            WHERE status = 1 AND create_time < NOW() - INTERVAL ? SECOND""";
    private static final String CANCEL = "UPDATE tb_voucher_order SET status = 4 WHERE id = ? AND status = 1";
    private static final String PUT_BACK = "UPDATE tb_seckill_voucher SET stock = stock + ? WHERE voucher_id = ?";

    private final JdbcTemplate sql;
    private final TransactionTemplate transaction;
    private final StringRedisTemplate redis;
    private final Duration payWithin;

    Expiry(
            JdbcTemplate sql,
            TransactionTemplate transaction,
            StringRedisTemplate redis,
            @Value("${hmdp.pay-within}") Duration payWithin) {
        this.sql = sql;
        this.transaction = transaction;
        this.redis = redis;
        this.payWithin = payWithin;
    }

    /** As often as seckill's keeper looks, and with one commit for all that are due. */
    @Scheduled(fixedDelay = 250)
    void expire() {
        List<Order> due = sql.query(
                DUE, (row, number) -> new Order(row.getLong(1), row.getLong(2), row.getLong(3)), payWithin.toSeconds());
        if (!due.isEmpty()) {
            transaction
                    .execute(status -> cancel(due))
                    .forEach((voucher, units) -> redis.opsForValue().increment("seckill:stock:" + voucher, units));
        }
    }

    /** Returns the freed units of each voucher. An order that was paid meanwhile stays paid. */
    private Map<Long, Long> cancel(List<Order> orders) {
        Map<Long, Long> freed = new HashMap<>();
        for (Order order : orders) {
            if (sql.update(CANCEL, order.id()) > 0) {
                freed.merge(order.voucherId(), 1L, Long::sum);
            }
        }
        freed.forEach((voucher, units) -> sql.update(PUT_BACK, units, voucher));
        return freed;
    }
}
