-- name: select_sales
-- The arguments are the columns of the terms, and one of the conditions below.
SELECT s.voucher_id, s.stock, COALESCE(x.total, s.stock), x.revision, x.version, x.target_total, x.generation,
       x.needs_rebuild, x.only_in_redis, x.retired, x.closed_by_hand, x.voucher_id IS NOT NULL,
       COALESCE(x.wall_clock, (SELECT wall_clock FROM seckill_installation)), x.ruled, x.drawn, x.line_changes,
       x.line_changes_ahead, x.former_history, x.sku_number, IF(x.drill, 1, 2 * x.demo), x.written_off, x.resumed_at,
       IF(c.capacity IS NULL, 0, (SELECT SUM(y.total + y.written_off - t.stock) FROM seckill_sale y
                                  JOIN tb_seckill_voucher t ON t.voucher_id = y.voucher_id WHERE y.campaign = c.campaign)) ?
FROM tb_seckill_voucher s
LEFT JOIN seckill_sale x ON x.voucher_id = s.voucher_id
LEFT JOIN seckill_campaign c ON c.campaign = x.campaign
LEFT JOIN tb_voucher v ON v.id = s.voucher_id ?;

-- name: sales_with_ids
WHERE s.voucher_id IN (?) ORDER BY s.voucher_id;

-- name: unretired_sales_after
WHERE s.voucher_id > ? AND x.retired IS NOT TRUE ORDER BY s.voucher_id LIMIT ?;

-- name: sales_before
WHERE s.voucher_id < ?1 AND (?2 OR s.voucher_id = ?3)
  AND (?4 IS NULL OR x.campaign = ?4) AND (?5 IS NULL OR x.sku = ?5)
ORDER BY s.voucher_id DESC LIMIT ?6;

-- name: and_title_has
? AND LOCATE(LOWER(?), LOWER(v.title)) > 0;

-- name: sales_of_campaign
WHERE x.campaign = ? ORDER BY s.voucher_id;

-- name: sales_with_lines
WHERE x.ruled AND NOT x.retired AND (x.wait_list OR x.line_changes > 0) ORDER BY s.voucher_id;

-- name: sales_to_draw
WHERE x.draw_time <= ? AND x.ruled AND NOT x.retired AND (NOT x.drawn OR x.voucher_id IN (?)) ORDER BY s.voucher_id;

-- name: select_vouchers
SELECT v.id ? FROM tb_voucher v ?;

-- name: vouchers_with_ids
WHERE id IN (?) ORDER BY id;

-- name: vouchers_of_shop
WHERE shop_id = ? AND status = 1 ORDER BY id DESC LIMIT 1000;

-- name: read_window
CONVERT_TZ(?, '+00:00', IF(COALESCE(x.wall_clock, (SELECT wall_clock FROM seckill_installation)), @@global.time_zone, '+00:00'));

-- name: count_live
SELECT ? FROM tb_voucher_order FORCE INDEX (seckill_by_deadline) WHERE voucher_id = ? AND status NOT IN (4, 6);
