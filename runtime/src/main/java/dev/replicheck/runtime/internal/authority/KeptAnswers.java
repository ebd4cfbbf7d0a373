package dev.replicheck.runtime.internal.authority;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.record.CallsSection.KeptAnswer;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.DurableMessage.DurableCall;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * The answers that an entity has given to durable calls, for as long as their senders may make those calls again.
 *
 * <p>A sender that has settled is forgotten, though a copy of one of its calls may still be on its way. That copy names a
 * version of this entity from before the settling. So no call runs that names a version from before a settling that has
 * been forgotten, or from an earlier epoch. If it was a new call, its sender repeats it with a newer version.
 */
public final class KeptAnswers {
    private static final int MAX_BYTES = 4 << 20;
    // Remembering these spares new calls that repeat, on an entity where senders settle at every tick.
    private static final int MAX_SETTLED_SENDERS = 1024;

    private record Settlement(long last, EntityVersion at) {}

    private final Map<EntityId, NavigableMap<Long, Answer>> unsettled = new LinkedHashMap<>(0);
    // Oldest first. They are neither saved nor handed over.
    private final Map<EntityId, Settlement> settled = new LinkedHashMap<>(0);
    private EntityVersion forgotten = EntityVersion.NONE;
    private int bytes;

    /** Returns whether the call is to be handled now, by an entity at this version. */
    public boolean isDue(DurableCall call, EntityVersion version) {
        long last = lastFrom(call.from());
        return call.number() > last
                && call.after() <= last
                && call.seen().epoch() == version.epoch()
                && call.seen().isAfter(forgotten)
                && bytes < MAX_BYTES;
    }

    public void keep(EntityId sender, long number, Answer answer) {
        Answer replaced =
                unsettled.computeIfAbsent(sender, absent -> new TreeMap<>()).put(number, answer);
        bytes += answer.weight() - (replaced == null ? 0 : replaced.weight());
    }

    /** Returns one sender's answers by their numbers. */
    public NavigableMap<Long, Answer> to(EntityId sender) {
        return Collections.unmodifiableNavigableMap(unsettled.getOrDefault(sender, Collections.emptyNavigableMap()));
    }

    /** Returns the number of a sender's last call that is remembered, or 0. */
    public long lastFrom(EntityId sender) {
        NavigableMap<Long, Answer> answers = unsettled.get(sender);
        Settlement settlement = settled.get(sender);
        return answers != null ? answers.lastKey() : settlement != null ? settlement.last : 0;
    }

    /** Drops a sender's answers up to a number, and returns whether there were any. */
    public boolean settle(EntityId sender, long upTo, EntityVersion version) {
        NavigableMap<Long, Answer> answers = unsettled.get(sender);
        if (answers == null || answers.firstKey() > upTo) {
            return false;
        }
        long last = answers.lastKey();
        Map<Long, Answer> dropped = answers.headMap(upTo, true);
        dropped.values().forEach(answer -> bytes -= answer.weight());
        dropped.clear();
        if (answers.isEmpty()) {
            unsettled.remove(sender);
            settled.remove(sender);
            settled.put(sender, new Settlement(last, version));
        }
        if (settled.size() > MAX_SETTLED_SENDERS) {
            Iterator<Settlement> oldest = settled.values().iterator();
            forgotten = oldest.next().at;
            oldest.remove();
        }
        return true;
    }

    public Set<EntityId> senders() {
        return Collections.unmodifiableSet(unsettled.keySet());
    }

    List<KeptAnswer> pack() {
        List<KeptAnswer> packed = new ArrayList<>();
        unsettled.forEach((sender, answers) ->
                answers.forEach((number, answer) -> packed.add(new KeptAnswer(sender, number, answer))));
        return packed;
    }
}
