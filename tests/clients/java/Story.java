import java.io.IOException;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

/**
 * Runs a sale through a generated client, and prints what it reads: `Story URL ADMIN_TOKEN`.
 * The two nulls that end most calls are X-Request-Id and traceparent.
 */
public final class Story {
    private final String url;
    private final ApiClient shop;
    private final OrdersApi orders;

    private Story(String url, String adminToken) {
        this.url = url;
        shop = Library.client(url, adminToken);
        orders = new OrdersApi(shop);
    }

    public static void main(String[] arguments) throws ApiException, IOException {
        Story story = new Story(arguments[0], arguments[1]);
        long sale = story.createSale();
        String order = story.buy(sale);
        story.payAndRefund(order);
        story.readTheBooks(sale, order);
    }

    private long createSale() throws ApiException {
        NewSale sale = new NewSale()
                .title(new TextInput("Tea"))
                .payValue(new IntegerInput(3_000_000_000L))
                .actualValue(new IntegerInput(3_000_000_000L))
                .stock(new IntegerInput(3L))
                .maxQuantity(new IntegerInput(3L))
                .mayRebuy(new BooleanInput(false))
                .beginTime(new TimeInput("2020-01-01 00:00"))
                .endTime(new TimeInput("2037-01-01 00:00"));
        return new SalesApi(shop).createSale(sale, null, null, null).getData();
    }

    private String buy(long sale) throws ApiException {
        NewSession session = new NewSession().subject(new TextInput("auth0|ann"));
        String token = new SessionsApi(shop).createSession(session, null, null).getData();
        BuyersApi ann = new BuyersApi(Library.client(url, token));
        Offer offer = ann.getOffer(sale, null, null).getData();
        say("offer", offer.getTitle(), offer.getStock(), offer.getMayRebuy());

        String order = ann.buy(sale, null, null, new Quantity().quantity(new IntegerInput(3L))).getOrderId();
        say("won", order);
        PurchaseOrRefusal again = ann.buy(sale, null, null, new Quantity());
        say("again", again.getSuccess(), again.getCode(), again.getOrderId());

        Order stored;
        do {
            stored = ann.getMyOrder(order, 5, "queued", null, null).getData();
        } while (stored == null || stored.getState().equals("queued"));
        say("stored", stored.getState(), stored.getSubject());
        return order;
    }

    private void payAndRefund(String order) throws ApiException, IOException {
        Payment payment = new Payment().paymentId(new TextInput("first-" + order));
        Order paid = orders.payOrder(order, payment, "pay-7", null).getData();
        say("payment", paid.getState(), paid.getPayValue());
        try {
            orders.payOrder(order, new Payment().paymentId(new TextInput("second-" + order)), null, null);
        } catch (ApiException refused) {
            say("refused", refused.getCode(), Library.failure(refused.getResponseBody()).getCode());
        }

        Refund part = new Refund().quantity(new IntegerInput(1L));
        Order refunded = orders.refundOrder(order, "refund-" + order, null, null, part).getData();
        say("refunded", refunded.getState(), refunded.getRefundedQuantity(), refunded.getRefundedValue());
        say("repeated", orders.refundOrder(order, "refund-" + order, null, null, part).getRepeated());
    }

    private void readTheBooks(long sale, String order) throws ApiException {
        for (FeedEvent event : orders.listEvents(null, 1000, null, null, null).getData()) {
            if (event.getVoucherId() == sale) say("event", event.getCause(), event.getUnits());
        }
        say("request", orders.getOrder(order, null, null).getData().getHistory().get(1).getRequestId());
        say("listed", orders.listSaleOrders(sale, null, null, null, null, null, null).getData().get(0).getOrderId());

        MoneyApi money = new MoneyApi(shop);
        TakingsReport sums = money.getTakings(sale, null, null, null, null, null, null).getData();
        TakingsReport bySale = money.getTakings(sale, null, null, null, "sale", null, null).getData();
        say("takings", sums.getTakings().getNetValue(), bySale.getListTakings().get(0).getNetValue());
        say("pause", new SalesApi(shop).pauseSale(sale, null, null).getData().getSale().getPaused());
    }

    private static void say(String what, Object... values) {
        StringBuilder line = new StringBuilder(what);
        for (Object value : values) line.append(' ').append(value);
        System.out.println(line);
    }
}
