-- name: loss_that_knew_sale
SELECT id FROM seckill_loss WHERE state < 2 AND GREATEST(lost_sale, kept_sale) >= ?;

-- name: loaded_sale_of_campaign
SELECT voucher_id FROM seckill_sale WHERE campaign = ? AND generation > 0 LIMIT 1;

-- name: other_sale_of_campaign
SELECT voucher_id FROM seckill_sale WHERE campaign = ? AND voucher_id <> ? AND NOT retired LIMIT 1;
