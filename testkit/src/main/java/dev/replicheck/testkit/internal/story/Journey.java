package dev.replicheck.testkit.internal.story;

import dev.replicheck.simnet.internal.trace.Description;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.check.Version;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One message from its sending to its end. */
public final class Journey {
    /** How a journey ended. */
    public enum Fate {
        DELIVERED,
        DELAYED,
        LOST,
        IN_FLIGHT
    }

    private final TraceEvent.Sent sent;
    private final Description description;
    private final List<Cargo.Item> items = new ArrayList<>();
    private final Set<String> keys = new LinkedHashSet<>();
    private final Set<String> reasons = new LinkedHashSet<>();
    private Fate fate = Fate.IN_FLIGHT;
    private long end;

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

    public Fate fate() {
        return fate;
    }

    public boolean arrived() {
        return fate == Fate.DELIVERED || fate == Fate.DELAYED;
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
        return description.attachment() instanceof Cargo cargo && cargo.background();
    }

    /** Whether it holds state of an entity at a version or a later one. */
    boolean carries(String entity, Version atLeast) {
        return items.stream()
                .anyMatch(it -> it.entity().equals(entity)
                        && it.version() != null
                        && !it.version().isBefore(atLeast));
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
