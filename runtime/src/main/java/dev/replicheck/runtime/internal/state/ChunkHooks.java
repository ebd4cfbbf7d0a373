package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.OwnerEvent;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import java.time.Duration;

/** The game code of a behaviour or an explicit chunk. */
public interface ChunkHooks {
    default void spawned() {}

    default void despawned() {}

    default void tick(Duration delta) {}

    default void ownerEvent(OwnerEvent event) {}

    void gainedAuthority();

    void lostAuthority();

    void writeHandover(ByteWriter out);

    void readHandover(ByteReader in);

    boolean isMigratable();
}
