-- name: select_sales
-- ?1 is shop.shared, which decides how to read the window of a sale that is not adopted yet. ?2 is the rest.
SELECT s.voucher_id, s.stock, COALESCE(x.total, s.stock), COALESCE(x.paused, 0), x.pay_within,
       COALESCE(x.revision, 0), COALESCE(x.version, 0), x.target_total, COALESCE(x.generation, 0),
       COALESCE(x.needs_rebuild, 0), COALESCE(x.retired, 0), x.voucher_id IS NOT NULL, COALESCE(x.wall_clock, ?1),
       CONVERT_TZ(s.begin_time, '+00:00', IF(COALESCE(x.wall_clock, ?1), @@global.time_zone, '+00:00')),
       CONVERT_TZ(s.end_time, '+00:00', IF(COALESCE(x.wall_clock, ?1), @@global.time_zone, '+00:00'))
FROM tb_seckill_voucher s LEFT JOIN seckill_sale x ON x.voucher_id = s.voucher_id ?2;

-- name: sales_with_ids
WHERE s.voucher_id IN (?) ORDER BY s.voucher_id;

-- name: unretired_sales_after
WHERE s.voucher_id > ? AND x.retired IS NOT TRUE ORDER BY s.voucher_id LIMIT ?;

-- name: sales_before
WHERE s.voucher_id < ? ORDER BY s.voucher_id DESC LIMIT ?;

-- name: lock_sales
-- Whoever changes a sale's stock, orders or row in seckill_sale takes this lock first, as hmdp does.
SELECT voucher_id FROM tb_seckill_voucher WHERE voucher_id IN (?) ORDER BY voucher_id FOR UPDATE;

-- name: adopt_sale
INSERT INTO seckill_sale (voucher_id, total, pay_within, wall_clock, drill) VALUES (?, ?, ?, ?, ?);

-- name: insert_sale
INSERT INTO tb_seckill_voucher (voucher_id, stock, begin_time, end_time)
VALUES (?1, ?2, CONVERT_TZ(?4, IF(?3, @@global.time_zone, '+00:00'), '+00:00'),
                CONVERT_TZ(?5, IF(?3, @@global.time_zone, '+00:00'), '+00:00'));

-- name: update_window
UPDATE tb_seckill_voucher
SET begin_time = CONVERT_TZ(?3, IF(?2, @@global.time_zone, '+00:00'), '+00:00'),
    end_time = CONVERT_TZ(?4, IF(?2, @@global.time_zone, '+00:00'), '+00:00')
WHERE voucher_id = ?1;

-- name: update_sale
UPDATE seckill_sale
SET total = ?, target_total = ?, version = ?, revision = ?, generation = ?, paused = ?, needs_rebuild = ?, retired = ?
WHERE voucher_id = ?;

-- name: add_to_stock
UPDATE tb_seckill_voucher SET stock = stock + ? WHERE voucher_id IN (?);

-- name: request_rebuilds
UPDATE seckill_sale SET needs_rebuild = TRUE WHERE voucher_id IN (?);

-- name: insert_restock
INSERT INTO seckill_restock (voucher_id, version, delta, total, actor) VALUES (?, ?, ?, ?, ?);

-- name: settle_restock
UPDATE seckill_restock SET applied = ? WHERE voucher_id = ? AND version = ?;

-- name: select_restock
SELECT total, applied FROM seckill_restock WHERE voucher_id = ? AND version = ?;

-- name: drill_sales
SELECT voucher_id FROM seckill_sale WHERE drill;

-- name: delete_rows_of_sale
DELETE FROM ? WHERE voucher_id = ? LIMIT 5000;
