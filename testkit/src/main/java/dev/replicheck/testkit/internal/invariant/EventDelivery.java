package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.RPC_DELIVERY;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.ledger.Copy;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * I8 for reliable RPCs from one entity's authority: in order, at most once, never from before a copy was made, and
 * all of them as long as nothing has crashed or been resynced.
 */
public final class EventDelivery {
    private static final int MOST_KEPT = 256;

    /** An RPC, with the last version that its sender had published before it. */
    private record Sent(long line, long number, String rpc, Version after, Predicate<Copy> isFor) {}

    private static final class Receiver {
        final Version first;
        long line;
        long number;

        Receiver(Version first) {
            this.first = first;
        }

        boolean hasPassed(long otherLine, long otherNumber) {
            return otherLine != line ? otherLine < line : otherNumber <= number;
        }
    }

    private final Subject subject;
    private final BooleanSupplier lossIsAllowed;
    private final Deque<Sent> recent = new ArrayDeque<>(0);
    private final Map<Copy, Receiver> receivers = new HashMap<>();

    public EventDelivery(Subject subject, BooleanSupplier lossIsAllowed) {
        this.subject = subject;
        this.lossIsAllowed = lossIsAllowed;
    }

    public void sent(Version after, long number, String rpc, Predicate<Copy> isFor) {
        // An epoch's first RPCs follow its opening state, which is how those of a spawn's own tick reach anyone.
        Version follows = new Version(after.line(), after.epoch(), Math.max(1, after.sequence()));
        recent.add(new Sent(after.line(), number, rpc, follows, isFor));
        if (recent.size() > MOST_KEPT) {
            recent.remove();
        }
    }

    /** A proxy that was made at version {@code first} runs an RPC. */
    public void ran(Copy copy, Version first, long line, long number, String rpc) {
        Receiver receiver = receivers.computeIfAbsent(copy, unused -> new Receiver(first));
        String what = copy.node() + " ran " + describe(number, rpc);
        if (receiver.hasPassed(line, number)) {
            report(copy, what + (number == receiver.number ? " a second time" : " after number " + receiver.number));
        }
        for (Sent sent : recent) {
            if (sent.line() == line && sent.number() < number) {
                checkNotSkipped(copy, receiver, sent);
            } else if (sent.line() == line
                    && sent.number() == number
                    && sent.after().isBefore(first)) {
                report(copy, what + ", which was sent before it got the entity at " + first);
            }
        }
        receiver.line = line;
        receiver.number = number;
    }

    /** Nothing is in flight any more, so a proxy has had all that it will get. */
    public void settled(Copy copy, Version first) {
        Receiver receiver = receivers.getOrDefault(copy, new Receiver(first));
        recent.forEach(sent -> checkNotSkipped(copy, receiver, sent));
    }

    public void forget(Copy copy) {
        receivers.remove(copy);
    }

    private void checkNotSkipped(Copy copy, Receiver receiver, Sent sent) {
        if (!receiver.hasPassed(sent.line(), sent.number())
                && !sent.after().isBefore(receiver.first)
                && !lossIsAllowed.getAsBoolean()
                && sent.isFor().test(copy)) {
            String rpc = describe(sent.number(), sent.rpc());
            report(copy, copy.node() + " never ran " + rpc + ", though nothing crashed or was resynced");
        }
    }

    private String describe(long number, String rpc) {
        return rpc + " (number " + number + " from " + subject.name() + ")";
    }

    private void report(Copy copy, String problem) {
        subject.report(RPC_DELIVERY, copy.node(), List.of(), problem);
    }
}
