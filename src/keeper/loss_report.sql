-- name: select_losses
SELECT state, kept_time, create_time, restored, missing, accepted_by, kept_sale, lost_sale FROM seckill_loss
ORDER BY id DESC LIMIT 100;

-- name: vouchers_between
SELECT id FROM tb_voucher WHERE id BETWEEN ? AND ? ORDER BY id;

-- name: count_doubtful
SELECT COUNT(*) FROM tb_voucher_order WHERE status IN (1, 2, 3, 5);

-- name: last_sale_of_held_losses
SELECT MAX(lost_sale) FROM seckill_loss WHERE state = 1;

-- name: campaign_orders_of_lost_sales
SELECT id FROM tb_voucher_order o
WHERE voucher_id > (SELECT MIN(kept_sale) FROM seckill_loss WHERE state = 1) AND campaign_id IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM tb_seckill_voucher s WHERE s.voucher_id = o.voucher_id);

-- name: leave_campaign
UPDATE tb_voucher_order SET campaign_id = NULL WHERE id IN (?);

-- name: accept_losses
UPDATE seckill_loss SET state = 3, accepted_by = ? WHERE state = 1;

-- name: clear_only_in_redis
UPDATE seckill_sale SET only_in_redis = FALSE WHERE only_in_redis;
