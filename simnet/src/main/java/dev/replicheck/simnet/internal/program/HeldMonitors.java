package dev.replicheck.simnet.internal.program;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The monitors that one thread has entered, innermost last. Those of the JDK's code are really held as well. */
final class HeldMonitors {
    private @Nullable Object[] monitors = new Object[8];
    private boolean[] real = new boolean[8];
    private int depth;
    private int realDepth;

    /** The monitor that the thread waits on, or waits to enter. It does not own that one, whatever the stack says. */
    @Nullable
    Object awaited;

    void push(Object monitor, boolean reallyHeld) {
        if (depth == monitors.length) {
            monitors = Arrays.copyOf(monitors, 2 * depth);
            real = Arrays.copyOf(real, 2 * depth);
        }
        monitors[depth] = monitor;
        real[depth++] = reallyHeld;
        realDepth += reallyHeld ? 1 : 0;
    }

    /** Removes the innermost entry of a monitor, or with null of any. Returns that monitor. */
    @Nullable
    Object pop(@Nullable Object monitor) {
        for (int i = depth - 1; i >= 0; i--) {
            Object found = monitors[i];
            if (monitor == null || found == monitor) {
                realDepth -= real[i] ? 1 : 0;
                for (depth--; i < depth; i++) {
                    monitors[i] = monitors[i + 1];
                    real[i] = real[i + 1];
                }
                monitors[depth] = null;
                return found;
            }
        }
        return null;
    }

    boolean owns(Object monitor) {
        for (int i = 0; i < depth; i++) {
            if (monitors[i] == monitor) {
                return monitor != awaited;
            }
        }
        return false;
    }

    boolean ownsAny() {
        for (int i = 0; i < depth; i++) {
            if (monitors[i] != awaited) {
                return true;
            }
        }
        return false;
    }

    boolean hasRealOne() {
        return realDepth > 0;
    }

    /** The monitors that the calling thread really holds, each once. */
    List<Object> realOnes() {
        if (realDepth == 0 && awaited == null) {
            return List.of();
        }
        List<Object> found = new ArrayList<>(1);
        for (int i = 0; i <= depth; i++) {
            // Code that is not rewritten may have entered the awaited one.
            Object monitor = i < depth ? monitors[i] : awaited;
            if (monitor != null && Thread.holdsLock(monitor) && found.stream().noneMatch(it -> it == monitor)) {
                found.add(monitor);
            }
        }
        return found;
    }
}
