package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.NEED_TO_KNOW;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.CallMessage.Notice;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Envelope;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.StateMessage.Delta;
import dev.replicheck.runtime.internal.wire.StateMessage.Despawn;
import dev.replicheck.runtime.internal.wire.StateMessage.Sample;
import dev.replicheck.runtime.internal.wire.StateMessage.Snapshot;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.internal.ledger.Breach;
import dev.replicheck.testkit.internal.ledger.Change;
import dev.replicheck.testkit.internal.ledger.Copy;
import dev.replicheck.testkit.internal.ledger.Ledger;
import dev.replicheck.testkit.internal.ledger.Subject;
import dev.replicheck.testkit.internal.recording.Dispute;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** I9 for one client's connection: nothing about an entity that it does not hold, and no field that it may not see. */
public final class NeedToKnow {
    /** What the authorities have said, which is not taken from the messages under suspicion. */
    public interface Facts {
        String nameOf(EntityId id);

        String nameOf(EntityId id, int field);

        boolean maySee(String player, EntityId id, EntityVersion version, int field);
    }

    private final Ledger ledger;
    private final Facts facts;
    private final String gateway;
    private final String player;
    private final int protocol;
    private final Set<EntityId> held;

    public NeedToKnow(Ledger ledger, Facts facts, String gateway, String player, int protocol, List<EntityId> held) {
        this.ledger = ledger;
        this.facts = facts;
        this.gateway = gateway;
        this.player = player;
        this.protocol = protocol;
        this.held = new HashSet<>(held);
    }

    /** A client outside a variable's audience holds its default, and not what it was once shown. */
    public static void checkHidden(Copy copy, Object key, Object defaultValue) {
        if (!Change.same(copy.get(key), defaultValue)) {
            Subject subject = copy.subject();
            List<Change> kept = List.of(new Change(key, copy.get(key), defaultValue));
            String problem = copy.node() + " is not in the audience of a variable of " + subject.name() + ":";
            subject.report(
                    NEED_TO_KNOW, copy.node(), kept, problem + Differences.lines(subject, kept, "  ", "should be"));
        }
    }

    public void sent(Message message) {
        if (message instanceof Delta delta) {
            requireHeld(delta.envelope().id(), message);
            requireVisible(delta.envelope(), delta.fields());
        } else if (message instanceof Snapshot snapshot) {
            held.add(snapshot.envelope().id());
            requireVisible(snapshot.envelope(), snapshot.fields());
        } else if (message instanceof Despawn despawn) {
            requireHeld(despawn.id(), message);
            held.remove(despawn.id());
        } else if (message instanceof Sample sample) {
            requireHeld(sample.id(), message);
        } else if (message instanceof Notice notice) {
            requireHeld(notice.id(), message);
        }
    }

    private void requireHeld(EntityId id, Message message) {
        if (!held.contains(id)) {
            report(
                    id,
                    "a " + message.getClass().getSimpleName() + " for " + facts.nameOf(id)
                            + ", which it does not hold");
        }
    }

    private void requireVisible(Envelope envelope, List<FieldData> fields) {
        EntityId id = envelope.id();
        for (FieldData field : fields) {
            boolean tooOld = field.kind() == FieldKind.MAP && protocol < Wire.PROTOCOL;
            if (tooOld || !facts.maySee(player, id, envelope.version(), field.id())) {
                String why = tooOld ? "a map, though it speaks protocol " + protocol : "whose audience it is not in";
                report(
                        id,
                        facts.nameOf(id, field.id()) + " of " + facts.nameOf(id) + " " + envelope.version() + ", "
                                + why);
            }
        }
    }

    private void report(EntityId id, String what) {
        Dispute dispute = new Dispute(facts.nameOf(id), List.of(), List.of(gateway));
        ledger.report(new Breach(NEED_TO_KNOW, gateway + " sent " + player + " " + what, dispute));
    }
}
