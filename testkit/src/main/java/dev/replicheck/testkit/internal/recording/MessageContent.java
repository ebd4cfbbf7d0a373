package dev.replicheck.testkit.internal.recording;

import dev.replicheck.testkit.check.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a message carries, attached to its description by a layer that can decode it.
 *
 * @param background whether it is upkeep, such as a heartbeat, that a reader rarely wants to see
 * @param confidential whether its bytes must not be shown, since they hold credentials
 */
public record MessageContent(List<Item> items, boolean background, boolean confidential) {
    public MessageContent(List<Item> items, boolean background) {
        this(items, background, false);
    }

    /** Something about one entity: its state at a version, or with no version a call or a request. */
    public record Item(String entity, @Nullable Version version) {}
}
