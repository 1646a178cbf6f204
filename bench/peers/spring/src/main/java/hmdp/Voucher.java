package hmdp;

import java.time.LocalDateTime;

/** A voucher as JSON. Any field may be absent, and times are wall-clock values. */
record Voucher(
        Long id,
        Long shopId,
        String title,
        String subTitle,
        String rules,
        Long payValue,
        Long actualValue,
        Integer type,
        Integer status,
        Integer stock,
        LocalDateTime beginTime,
        LocalDateTime endTime) {}
