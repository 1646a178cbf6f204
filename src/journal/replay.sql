-- name: writable_columns
SELECT column_name, column_key = 'PRI' FROM information_schema.columns
WHERE table_schema = DATABASE() AND table_name = ? AND COALESCE(generation_expression, '') = '';

-- name: update_image
UPDATE ? SET ? WHERE ? AND ?;

-- name: insert_image
INSERT INTO ?1 (?2) SELECT ?3 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM ?1 WHERE ?4);

-- name: order_has_no_payment
payment_id IS NULL AND change_count <= ?;

-- name: order_is_not_ahead
(payment_id IS NULL OR change_count < ?1 OR (change_count = ?1 AND status IN (2, 5)));
