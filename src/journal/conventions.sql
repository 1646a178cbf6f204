-- name: select_conventions
-- A zone that was only a machine's may give way to a setting, as long as no sale depends on it.
SELECT time_zone, currency, currency_digits, NOT time_zone_was_set AND NOT EXISTS (SELECT 1 FROM seckill_sale)
FROM seckill_installation;

-- name: record_time_zone
UPDATE seckill_installation SET time_zone = ?1, time_zone_was_set = ?2 WHERE time_zone IS NULL OR (?2 AND NOT time_zone_was_set);

-- name: change_time_zone
UPDATE seckill_installation SET time_zone = ?, time_zone_was_set = TRUE;

-- name: record_currency
UPDATE seckill_installation SET currency = ?, currency_digits = ? WHERE currency IS NULL;

-- name: currency_awaits_journal
SELECT currency IS NOT NULL AND NOT currency_is_journalled FROM seckill_installation;

-- name: mark_currency_journalled
UPDATE seckill_installation SET currency_is_journalled = TRUE WHERE currency IS NOT NULL;

-- name: lock_currency
SELECT currency FROM seckill_installation FOR UPDATE;

-- name: has_real_orders
SELECT EXISTS (SELECT 1 FROM tb_voucher_order o LEFT JOIN seckill_sale x ON x.voucher_id = o.voucher_id
               WHERE (x.drill OR x.demo) IS NOT TRUE);

-- name: select_real_sales
SELECT voucher_id FROM seckill_sale WHERE NOT drill AND NOT demo AND NOT retired;

-- name: change_currency
UPDATE seckill_installation SET currency = ?, currency_digits = ?, currency_is_journalled = TRUE;
