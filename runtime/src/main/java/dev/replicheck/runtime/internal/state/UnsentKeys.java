package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.MapBody;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys of a map that were written since it was last published, each with the value that proxies hold. */
final class UnsentKeys {
    private record Sent(byte @Nullable [] value, boolean resend) {}

    private final Map<Bytes, Sent> keys = new LinkedHashMap<>();

    void changed(Bytes key, byte @Nullable [] before) {
        keys.putIfAbsent(key, new Sent(before, false));
    }

    /** Sends the key even if its bytes turn out the same. */
    void resend(Bytes key) {
        Sent sent = keys.get(key);
        keys.put(key, new Sent(sent == null ? Bytes.NONE : sent.value(), true));
    }

    /** Returns each key whose value now differs from the one sent, with that value. */
    List<MapBody.Change> net(Function<Bytes, byte @Nullable []> current) {
        if (keys.isEmpty()) {
            return List.of();
        }
        List<MapBody.Change> changes = new ArrayList<>();
        keys.forEach((key, sent) -> {
            byte[] value = current.apply(key);
            boolean neverSent = value == null && sent.value() == null;
            if (!neverSent && (sent.resend() || !Arrays.equals(value, sent.value()))) {
                changes.add(new MapBody.Change(key, value));
            }
        });
        return changes;
    }

    void clear() {
        keys.clear();
    }
}
