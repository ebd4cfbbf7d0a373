package dev.replicheck.runtime.internal.entity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.bus.Bus;
import dev.replicheck.runtime.bus.BusAddress;
import dev.replicheck.runtime.entity.TickHandler;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class NodeContextTest {
    private final AtomicInteger wakeUps = new AtomicInteger();
    private final NodeContext context = new NodeContext(type -> null, wakeUps::incrementAndGet);

    @Test
    void onlyATickHandlerOrAQueuedEventWakesTheNode() {
        BusAddress<Runnable> other = context.buses().on(Bus.of(Runnable.class));
        other.connect(() -> {});
        assertThat(wakeUps).hasValue(0);

        context.buses().on(TickHandler.BUS).connect((tick, delta) -> {}).disconnect();
        assertThat(wakeUps).hasValue(1);

        other.queue(Runnable::run);
        assertThat(wakeUps).hasValue(2);
        assertThat(context.handlerCount()).isOne();
    }
}
