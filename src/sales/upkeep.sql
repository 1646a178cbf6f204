-- name: loss_that_knew_sale
SELECT id FROM seckill_loss WHERE state < 2 AND GREATEST(lost_sale, kept_sale) >= ?;
