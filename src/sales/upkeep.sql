-- name: loss_that_knew_sale
SELECT id FROM seckill_loss WHERE state < 2 AND GREATEST(lost_sale, kept_sale) >= ?;

-- name: loaded_campaigns
SELECT DISTINCT campaign FROM seckill_sale WHERE campaign IN (?) AND generation > 0;

-- name: begin_first_generation
UPDATE seckill_sale SET generation = 1 WHERE voucher_id IN (?);

-- name: other_sale_of_campaign
SELECT voucher_id FROM seckill_sale WHERE campaign = ? AND voucher_id <> ? AND NOT retired LIMIT 1;
