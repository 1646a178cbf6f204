"""One small shop at three moments, and a copy of it."""


def leave_a_shop_and_its_backup(shop, save):
    with shop.serve():
        order = shop.sale().buy_when_available(1).stored()
    save("backup", order=order.id)

    with shop.serve():
        order.pay().ok()
        has_journal = shop.redis.exists("seckill:{journal}:entries")
        later_sale = has_journal and shop.sale(stock=5, maxQuantity=3, campaign="after the backup")
    if later_sale:
        save("after_backup", order=order.id, sale=later_sale.id)

    with shop.serve():
        order.redeem().ok()
    save("redeemed")


def leave_a_copy(shop, save, backup):
    backup.load_mysql(shop)
    with shop.serve():
        shop.sale().buy_when_available(1).stored()
    save("copy")
