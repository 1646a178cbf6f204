package hmdp;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Stores an order in one transaction, or drops it without telling Redis. */
@Service
class Orders {
    private final JdbcTemplate sql;

    Orders(JdbcTemplate sql) {
        this.sql = sql;
    }

    @Transactional
    public void store(Order order) {
        if (!hasOrdered(order) && takeUnit(order)) {
            sql.update(
                    "INSERT INTO tb_voucher_order (id, user_id, voucher_id) VALUES (?, ?, ?)",
                    order.id(), order.userId(), order.voucherId());
        }
    }

    /** Orders in any state count, cancelled ones too. */
    private boolean hasOrdered(Order order) {
        String count = "SELECT COUNT(*) FROM tb_voucher_order WHERE user_id = ? AND voucher_id = ?";
        return sql.queryForObject(count, Long.class, order.userId(), order.voucherId()) > 0;
    }

    private boolean takeUnit(Order order) {
        String take = "UPDATE tb_seckill_voucher SET stock = stock - 1 WHERE voucher_id = ? AND stock > 0";
        return sql.update(take, order.voucherId()) > 0;
    }
}
