-- name: await_tables_of_payments
-- Like a payment, it waits while a restore or an ALTER TABLE has locked one of them.
SELECT 1 FROM tb_voucher_order, tb_seckill_voucher, tb_voucher, seckill_sale, seckill_payment, seckill_event LIMIT 0;

-- name: lock_open_until
SELECT open_until, NOW(3) FROM seckill_installation FOR UPDATE;

-- name: set_open_until
UPDATE seckill_installation SET open_until = ?;

-- name: insert_outage
INSERT INTO seckill_outage (began, ended) VALUES (?, ?);

-- name: outages_after
SELECT began, ended FROM seckill_outage WHERE ended > ? ORDER BY ended;

-- name: delete_old_outages
DELETE FROM seckill_outage WHERE ended < NOW() - INTERVAL 90 DAY;
