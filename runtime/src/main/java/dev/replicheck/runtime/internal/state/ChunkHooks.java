package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.internal.probe.CopyProbe;
import org.jspecify.annotations.Nullable;

/** The game code of a behaviour or an explicit chunk. */
public interface ChunkHooks {
    /** Runs a hook, with its argument if it takes one. */
    void run(CopyProbe.Hook hook, @Nullable Object argument);

    boolean isMigratable();
}
