package dev.replicheck.simnet.internal.channel;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Buffers were still live after every channel of their host had closed. */
public final class BufferLeak extends AssertionError {
    private static final long serialVersionUID = 1L;

    BufferLeak(String host, int count, CountingAllocator.@Nullable Site site) {
        super(host + " leaked " + count + (count == 1 ? " ByteBuf" : " ByteBufs") + origin(site));
        // As a cause, the site would make a recorded run fail differently from the same run unrecorded.
        if (site != null && site.getStackTrace().length > 0) {
            addSuppressed(site);
        }
    }

    private static String origin(CountingAllocator.@Nullable Site site) {
        if (site == null) {
            return ".";
        }
        String place = Arrays.stream(site.getStackTrace())
                .filter(frame -> !frame.getClassName().startsWith("io.netty.buffer.")
                        && !frame.getClassName().startsWith(CountingAllocator.class.getName()))
                .findFirst()
                .map(frame -> " at " + frame)
                .orElse("");
        return ". The first " + site.getMessage() + place + ".";
    }
}
