package hmdp;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Creates and lists vouchers. As in hmdp, this needs no login and validates nothing. */
@RestController
class Vouchers {
    private static final String LIST = """
            SELECT v.id, shop_id, title, sub_title, rules, pay_value, actual_value, type, stock, begin_time, end_time
            FROM tb_voucher v LEFT JOIN tb_seckill_voucher s ON s.voucher_id = v.id
            WHERE shop_id = ? AND v.status = 1""";

    private final JdbcTemplate sql;
    private final StringRedisTemplate redis;

    Vouchers(JdbcTemplate sql, StringRedisTemplate redis) {
        this.sql = sql;
        this.redis = redis;
    }

    @GetMapping("/voucher/list/{shopId}")
    public Result list(@PathVariable long shopId) {
        return Result.ok(sql.query(LIST, Vouchers::read, shopId));
    }

    @PostMapping("/voucher")
    public Result create(@RequestBody Voucher voucher) {
        return Result.ok(insertVoucher(voucher));
    }

    @PostMapping("/voucher/seckill")
    @Transactional
    public Result createSale(@RequestBody Voucher voucher) {
        long id = insertVoucher(voucher);
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("voucher_id", id);
        row.put("stock", voucher.stock());
        row.put("begin_time", voucher.beginTime());
        row.put("end_time", voucher.endTime());
        insertInto("tb_seckill_voucher", row).execute(row);
        redis.opsForValue().set("seckill:stock:" + id, voucher.stock().toString());
        return Result.ok(id);
    }

    private long insertVoucher(Voucher voucher) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("shop_id", voucher.shopId());
        row.put("title", voucher.title());
        row.put("sub_title", voucher.subTitle());
        row.put("rules", voucher.rules());
        row.put("pay_value", voucher.payValue());
        row.put("actual_value", voucher.actualValue());
        row.put("type", voucher.type());
        row.put("status", voucher.status());
        return insertInto("tb_voucher", row).usingGeneratedKeyColumns("id").executeAndReturnKey(row).longValue();
    }

    /** Drops the nulls from the row, as MyBatis-Plus does, so that those columns take their defaults. */
    private SimpleJdbcInsert insertInto(String table, Map<String, Object> row) {
        row.values().removeIf(Objects::isNull);
        SimpleJdbcInsert insert = new SimpleJdbcInsert(sql).withTableName(table);
        insert.setAccessTableColumnMetaData(false);
        return insert.usingColumns(row.keySet().toArray(String[]::new));
    }

    private static Voucher read(ResultSet row, int number) throws SQLException {
        return new Voucher(
                row.getLong("id"),
                row.getLong("shop_id"),
                row.getString("title"),
                row.getString("sub_title"),
                row.getString("rules"),
                row.getLong("pay_value"),
                row.getLong("actual_value"),
                row.getInt("type"),
                null,
                row.getObject("stock", Integer.class),
                row.getObject("begin_time", LocalDateTime.class),
                row.getObject("end_time", LocalDateTime.class));
    }
}
