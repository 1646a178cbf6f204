-- name: drill_sales
-- The arguments are the range of test buyers. Through the Java app, which knows no drills, a real one may have bought.
SELECT voucher_id FROM seckill_sale x
WHERE drill AND NOT EXISTS (SELECT 1 FROM tb_voucher_order o WHERE o.voucher_id = x.voucher_id AND o.user_id NOT BETWEEN ? AND ?);

-- name: delete_rows_of_sale
DELETE FROM ? WHERE voucher_id = ? LIMIT 5000;
