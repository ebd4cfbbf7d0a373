package dev.replicheck.testkit.internal.run;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The chains of calls, such as {@code sim.await().atMost(...)}, that still lack the last call, which runs them. */
public final class UnfinishedChains {
    private static final int HELPER_DEPTH = 2;

    // Each is an exception already, since only now does the stack hold the line that it will have to name.
    private final Map<Object, IllegalStateException> chains = new LinkedHashMap<>();

    /** Notes that a chain has come as far as this builder, which is compared by identity. */
    public void add(Object builder, String problem) {
        chains.computeIfAbsent(builder, it -> new IllegalStateException(problem));
    }

    public void remove(Object builder) {
        chains.remove(builder);
    }

    /** Forgets the waits that a test's fields or its helpers' hold. They are models, which not every method needs. */
    public void excuseWaitsKeptIn(Object test) {
        if (!chains.isEmpty()) {
            excuse(test, HELPER_DEPTH);
        }
    }

    private void excuse(@Nullable Object holder, int depth) {
        if (holder instanceof VirtualAwait) {
            remove(holder);
        } else if (holder != null && depth > 0) {
            for (Class<?> type = holder.getClass(); Failure.isUserClass(type.getName()); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    excuse(valueOf(field, holder), depth - 1);
                }
            }
        }
    }

    private static @Nullable Object valueOf(Field field, Object holder) {
        try {
            return !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible() ? field.get(holder) : null;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Throws if a chain was left unfinished, so that a test does not pass on what it never ran. */
    public void requireNone() {
        if (!chains.isEmpty()) {
            throw chains.values().iterator().next();
        }
    }
}
