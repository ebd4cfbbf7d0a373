package dev.replicheck.runtime.internal.call;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Primaries;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.node.Alarm;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.Ticker;
import dev.replicheck.runtime.internal.probe.Moments;
import dev.replicheck.runtime.internal.record.CallsSection.SentCall;
import dev.replicheck.runtime.internal.state.DurableField;
import dev.replicheck.runtime.internal.state.DurableHost;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.DurableMessage;
import dev.replicheck.runtime.internal.wire.ShapedValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The durable calls of a worker's primaries. Each step changes one entity, and is spoken of only once that is saved, so a
 * crash undoes only what nobody has heard of:
 *
 * <ol>
 *   <li>The sender queues the call beside its writes, and repeats it until it is answered.
 *   <li>The target runs it, keeps the answer beside its writes, and repeats that until it is settled.
 *   <li>The sender drops the call as it hears the outcome, and says that it is settled.
 *   <li>The target forgets the answer. Neither has anything left of the call.
 * </ol>
 *
 * <p>Neither side despawns or unloads before its part is done. So a target that the directory says is gone has not run a
 * call that is still unanswered, or has been lost with all that it did; and a sender that is gone will not call again.
 */
public final class DurableCalls implements DurableHost {
    private static final long RETRY_NANOS = Duration.ofMillis(500).toNanos();

    /** How durable calls reach other entities. */
    public interface Routes {
        @Nullable
        Replica copyOf(EntityId id);

        @Nullable
        Peer toAuthority(EntityId id);

        Subscription keepInView(EntityId id);

        /** Gives {@code action} a copy of an entity, loading it if need be; or null if it is gone now or later. */
        Subscription borrow(EntityId id, Consumer<@Nullable Replica> action);
    }

    private final NodeLoop loop;
    private final Ticker ticker;
    private final Primaries primaries;
    private final Routes routes;
    private final Alarm retry;
    private final Map<Primary, Map<EntityId, DurableContact>> contacts = new LinkedHashMap<>();
    private final Set<DurableContact> due = new LinkedHashSet<>();

    public DurableCalls(NodeLoop loop, Ticker ticker, Primaries primaries, Routes routes) {
        this.loop = loop;
        this.ticker = ticker;
        this.primaries = primaries;
        this.routes = routes;
        retry = new Alarm(loop, this::retryAll);
    }

    @Override
    public boolean offer(Replica sender, DurableField field, EntityId target, ShapedValue argument) {
        Primary primary = primaryOf(sender);
        SentCall call = primary.sentCalls().offer(target, sender.version().epoch(), field.names(), argument);
        if (call != null) {
            loop.probe().moment(Moments.RPC_CALL, sender.name());
            contact(primary, target, false).onSent(call);
        }
        return call != null;
    }

    @Override
    public int countUnderWay(Replica sender, DurableField field) {
        return primaryOf(sender).sentCalls().countMadeWith(field.names());
    }

    /** Returns whether the entity has calls under way, to it or from it. */
    public boolean isBusy(Primary primary) {
        return contacts.containsKey(primary);
    }

    /** Takes up what a primary has inherited in a handover or from its record. */
    public void resume(Primary primary) {
        for (EntityId target : primary.sentCalls().targets()) {
            contact(primary, target, true);
        }
        for (EntityId sender : primary.keptAnswers().senders()) {
            contact(primary, sender, true);
        }
        if (primary.replica().isDespawning()) {
            // An idle contact, whose closing is the despawn's cue if there is no other.
            contact(primary, primary.id(), true);
        }
    }

    public void onLeft(Primary primary) {
        Map<EntityId, DurableContact> ended = contacts.remove(primary);
        if (ended != null) {
            ended.values().forEach(this::close);
        }
    }

    /** Takes a message for a primary here. Any other it drops, since senders repeat. */
    public void onMessage(DurableMessage message) {
        Primary primary = primaries.get(message.id());
        if (primary != null && primary.canWrite()) {
            contact(primary, message.from(), false).onMessage(message);
        }
    }

    /** Lets the contacts speak, and despawns what waited for them. It is for the part of a tick that runs game code. */
    public void runTick() {
        if (due.isEmpty()) {
            return;
        }
        List<DurableContact> speakers = List.copyOf(due);
        List<DurableMessage> out = new ArrayList<>();
        due.clear();
        for (DurableContact contact : speakers) {
            if (contact.primary.canWrite()) {
                contact.speak(out);
            }
        }
        // After the tick, so that an answer follows the writes of its call.
        loop.event(() -> out.forEach(this::post));
        for (DurableContact contact : speakers) {
            if (contact.primary.canWrite() && contact.isIdle()) {
                retire(contact);
            }
        }
    }

    public int contactCount() {
        int count = 0;
        for (Map<EntityId, DurableContact> others : contacts.values()) {
            count += others.size();
        }
        return count;
    }

    public @Nullable String pendingWork() {
        return contacts.isEmpty()
                ? null
                : contacts.values().iterator().next().values().iterator().next().pendingWork();
    }

    private Primary primaryOf(Replica replica) {
        return requireNonNull(primaries.get(replica.id()));
    }

    private DurableContact contact(Primary primary, EntityId other, boolean isInherited) {
        DurableContact contact = contacts.computeIfAbsent(primary, absent -> new LinkedHashMap<>())
                .computeIfAbsent(
                        other, absent -> new DurableContact(loop, routes, this::wake, primary, other, isInherited));
        wake(contact);
        retry.set(RETRY_NANOS);
        return contact;
    }

    private void wake(DurableContact contact) {
        due.add(contact);
        ticker.request();
    }

    private void retire(DurableContact contact) {
        Map<EntityId, DurableContact> others = requireNonNull(contacts.get(contact.primary));
        others.remove(contact.other);
        if (others.isEmpty()) {
            contacts.remove(contact.primary);
        }
        close(contact);
        Replica replica = contact.primary.replica();
        if (others.isEmpty() && replica.isDespawning()) {
            loop.guard("the despawn of '" + replica.name() + "'", replica.entity()::deactivate);
        }
    }

    private void close(DurableContact contact) {
        contact.close();
        due.remove(contact);
        if (contacts.isEmpty()) {
            retry.cancel();
        }
    }

    private void post(DurableMessage message) {
        Peer peer = routes.toAuthority(message.id());
        if (primaries.get(message.id()) != null) {
            onMessage(message);
        } else if (peer != null && !peer.isCongested()) {
            peer.send(message);
        }
    }

    private void retryAll() {
        for (Map<EntityId, DurableContact> ofOnePrimary : contacts.values()) {
            for (DurableContact contact : ofOnePrimary.values()) {
                contact.repeatIfLastBefore(loop.now() - RETRY_NANOS);
                wake(contact);
            }
        }
        if (!contacts.isEmpty()) {
            retry.set(RETRY_NANOS);
        }
    }
}
