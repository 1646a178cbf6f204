package hmdp;

import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Not in hmdp: lets a test hold orders in the queue without starting another JVM. */
@RestController
class Consumers {
    private final RabbitListenerEndpointRegistry listeners;

    Consumers(RabbitListenerEndpointRegistry listeners) {
        this.listeners = listeners;
    }

    @PostMapping("/consumers/stop")
    Result stop() {
        listeners.stop();
        return Result.ok(null);
    }

    @PostMapping("/consumers/start")
    Result start() {
        listeners.start();
        return Result.ok(null);
    }
}
