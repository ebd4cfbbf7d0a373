package dev.replicheck.runtime.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.node.NodeLoop;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Simulated time stands still within an event, so only a clock that is moved by hand can show this. */
@Tag("A7")
class LeaseClockTest {
    private long nanos;

    @Test
    void aLeaseLapsesBetweenEventsAndNeverWithinOne() {
        NodeLoop loop = new NodeLoop((NodeEnvironment) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {NodeEnvironment.class},
                (environment, nanoTime, arguments) -> nanos));
        Lease lease = new Lease(loop, () -> {});
        lease.extendFrom(0);
        List<Boolean> valid = new ArrayList<>();

        loop.event(() -> {
            loop.event(() -> valid.add(lease.isValid()));
            nanos += Lease.LENGTH_NANOS;
            valid.add(lease.isValid());
        });

        assertThat(valid).containsExactly(true, false);
    }
}
