-- name: present_time
SELECT NOW(3);

-- name: update_orders
UPDATE tb_voucher_order FORCE INDEX (PRIMARY) SET ? WHERE id IN (?);
