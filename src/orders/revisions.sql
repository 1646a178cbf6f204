-- name: lock_orders
SELECT id, NOW(3) FROM tb_voucher_order FORCE INDEX (PRIMARY) WHERE id IN (?) FOR UPDATE;

-- name: present_time
SELECT NOW(3);

-- name: update_orders
UPDATE tb_voucher_order FORCE INDEX (PRIMARY) SET ? WHERE id IN (?);
