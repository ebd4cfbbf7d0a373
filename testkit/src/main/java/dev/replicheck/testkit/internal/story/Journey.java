package dev.replicheck.testkit.internal.story;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.replicheck.simnet.internal.trace.Description;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.check.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One message from its sending to its end. */
public final class Journey {
    /** How a journey ended. */
    public enum Fate {
        DELIVERED,
        DELAYED,
        LOST,
        IN_FLIGHT
    }

    private static final int LONGEST_QUOTE = 40;

    private final TraceEvent.Sent sent;
    private final Description description;
    private final List<Cargo.Item> items = new ArrayList<>();
    private final Set<String> keys = new LinkedHashSet<>();
    private final Set<String> reasons = new LinkedHashSet<>();
    private Fate fate = Fate.IN_FLIGHT;
    private long end;
    private boolean retry;

    Journey(TraceEvent.Sent sent, Description description) {
        this.sent = sent;
        this.description = description;
        if (description.attachment() instanceof Cargo cargo) {
            items.addAll(cargo.items());
        }
    }

    public TraceEvent.Sent sent() {
        return sent;
    }

    public Description description() {
        return description;
    }

    /** What its layer calls it, or else its first line if it is text, or else its length. */
    public String name() {
        if (!description.name().equals(sent.bytes().length + " bytes")) {
            return description.name();
        }
        String text = new String(sent.bytes(), 0, Math.min(sent.bytes().length, LONGEST_QUOTE), ISO_8859_1);
        String line = text.lines().findFirst().orElse("");
        if (line.isBlank() || !line.chars().allMatch(character -> character >= ' ' && character <= '~')) {
            return description.name();
        }
        return '"' + line + (sent.bytes().length > line.length() + "\r\n".length() ? "...\"" : "\"");
    }

    public Fate fate() {
        return fate;
    }

    /** When it arrived or was lost. Meaningless while it is in flight. */
    public long end() {
        return end;
    }

    /** Why it was held up or lost, or nothing. */
    public String why() {
        return String.join("; ", reasons);
    }

    /** The entities that it is about. */
    public List<String> entities() {
        return items.stream().map(Cargo.Item::entity).distinct().toList();
    }

    /** The keys that it is known to carry. */
    public List<String> keys() {
        return List.copyOf(keys);
    }

    public boolean isBackground() {
        return retry || (description.attachment() instanceof Cargo cargo && cargo.background());
    }

    void markAsRetry() {
        retry = true;
    }

    /** The latest version of an entity's state that it holds, if any. */
    @Nullable
    Version versionOf(String entity) {
        return items.stream()
                .filter(item -> item.entity().equals(entity))
                .map(Cargo.Item::version)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    /** Whether its layer decoded it, so that its cargo need not be inferred. */
    boolean isDecoded() {
        return description.attachment() instanceof Cargo;
    }

    List<Cargo.Item> items() {
        return items;
    }

    void addKeys(List<String> more) {
        keys.addAll(more);
    }

    void delayed(String reason) {
        if (fate == Fate.IN_FLIGHT) {
            reasons.add(reason);
        }
    }

    void delivered(long time) {
        if (fate == Fate.IN_FLIGHT) {
            fate = reasons.isEmpty() ? Fate.DELIVERED : Fate.DELAYED;
            end = time;
        } else {
            reasons.add("duplicated");
        }
    }

    void lost(long time, String reason) {
        if (fate == Fate.IN_FLIGHT) {
            fate = Fate.LOST;
            end = time;
            reasons.add(reason);
        }
    }
}
