package dev.replicheck.runtime.internal.state;

import org.jspecify.annotations.Nullable;

import dev.replicheck.runtime.internal.probe.CopyProbe;

import dev.replicheck.runtime.OwnerEvent;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import java.time.Duration;

/** The game code of a behaviour or an explicit chunk. */
public interface ChunkHooks {
    /** Runs a hook, with its argument if it takes one. */
    void run(CopyProbe.Hook hook, @Nullable Object argument);

    boolean isMigratable();
}
