package dev.replicheck.runtime.internal.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CachedEntityTest {
    private static final int CLIENTS = 5_000;

    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final CachedEntity entity = new CachedEntity(new Snapshot(
            new Envelope(new EntityId(1), EntityVersion.NONE, 0, null, null), Bytes.NONE, List.of(), 0, List.of()));

    @Test
    void aSpawnAndADespawnCostAsMuchForEachClientHoweverManyThereAre() {
        List<Feed.Holding> clients = Stream.generate(() -> new Feed.Holding(null, entity))
                .limit(CLIENTS)
                .toList();
        long before = threads.getCurrentThreadAllocatedBytes();

        clients.forEach(entity::addHolder);
        Feed.Holding[] all = entity.holders();
        clients.forEach(entity::removeHolder);

        assertThat((threads.getCurrentThreadAllocatedBytes() - before) / CLIENTS)
                .isLessThan(500);
        assertThat(List.of(all)).isEqualTo(clients);
        assertThat(entity.holders()).isEmpty();
    }
}
