package hmdp;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.springframework.amqp.core.ExchangeTypes;
import org.springframework.amqp.rabbit.annotation.Exchange;
import org.springframework.amqp.rabbit.annotation.Queue;
import org.springframework.amqp.rabbit.annotation.QueueBinding;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.stereotype.Component;

/** One text/plain message an order, without publisher confirms. */
@Component
class OrderQueue {
    private static final String EXCHANGE = "seckillExchange";

    private final RabbitTemplate rabbit;
    private final ObjectMapper json;
    private final Orders orders;

    OrderQueue(RabbitTemplate rabbit, ObjectMapper json, Orders orders) {
        this.rabbit = rabbit;
        this.json = json;
        this.orders = orders;
    }

    void send(Order order) throws JsonProcessingException {
        rabbit.convertAndSend(EXCHANGE, "seckill.message", json.writeValueAsString(order));
    }

    @RabbitListener(
            bindings =
                    @QueueBinding(
                            value = @Queue("seckillQueue"),
                            exchange = @Exchange(name = EXCHANGE, type = ExchangeTypes.TOPIC),
                            key = "seckill.#"))
    void receive(String message) throws JsonProcessingException {
        orders.store(json.readValue(message, Order.class));
    }
}
