package dev.replicheck.runtime.internal.state;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.Viewers;
import org.junit.jupiter.api.Test;

class EventLogTest {
    @Test
    void anEventIsRecentForTenSecondsInAllWhateverTheWorkersClocksShow() {
        RpcEvent event = new RpcEvent(1, 1, 1, Viewers.EVERYONE, false, null, Bytes.NONE);
        EventLog first = new EventLog();
        EventLog second = new EventLog();
        first.offer(event);
        first.publish(SECONDS.toNanos(100));

        long frozenAt = SECONDS.toNanos(104);
        second.inherit(first.recent(frozenAt), first.nanosLeft(frozenAt), SECONDS.toNanos(1));

        assertThat(second.recent(SECONDS.toNanos(7))).containsExactly(event);
        assertThat(second.recent(SECONDS.toNanos(7) + 1)).isEmpty();
    }
}
