-- name: lock_sales
-- Whoever changes a sale's stock, orders or row in seckill_sale takes this lock first, as hmdp does.
SELECT voucher_id FROM tb_seckill_voucher WHERE voucher_id IN (?) ORDER BY voucher_id FOR UPDATE;

-- name: write_window
CONVERT_TZ(?, @@global.time_zone, '+00:00');

-- name: keeps_wall_clock
SELECT wall_clock FROM seckill_installation;

-- name: last_voucher_id
SELECT last_sale, @@auto_increment_increment FROM seckill_0_position;

-- name: insert_rows
INSERT INTO ? (?) VALUES ?;

-- name: update_terms
UPDATE ?1 SET ?2 = ?2 ?3 WHERE ?2 = ?4;

-- name: update_sale
UPDATE seckill_sale
SET total = ?, target_total = ?, version = ?, revision = ?, generation = ?, needs_rebuild = ?, only_in_redis = ?, retired = ?,
    closed_by_hand = ?, ruled = ?, drawn = ?, line_changes = ?, line_changes_ahead = ?, former_history = ?,
    sku_number = ?, written_off = ?, resumed_at = ?
WHERE voucher_id = ?;

-- name: add_to_stock
UPDATE tb_seckill_voucher SET stock = stock + ? WHERE voucher_id IN (?);
